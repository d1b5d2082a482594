/* Calls that take a handle from the program, lend it one, or look as if they did. */
#include "tests/programs/llvm/fixtures.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Error.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Object.h>

static LLVMModuleRef global_module(const char *name) {
    return module_in(LLVMGetGlobalContext(), name);
}

CASE(module_after_engine) {
    LLVMModuleRef module = global_module("answer");
    LLVMExecutionEngineRef engine = engine_for(module);
    REQUIRE(((int (*)(void))LLVMGetFunctionAddress(engine, "answer"))() == ANSWER);
    REQUIRE(LLVMGetNamedFunction(module, "answer"));
    LLVMDisposeExecutionEngine(engine); /* @ended */
    if (!fixed)
        LLVMDisposeModule(module); /* @again */
}

CASE(context_before_engine) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMExecutionEngineRef engine = engine_for(module_in(context, "answer"));
    if (!fixed)
        LLVMContextDispose(context);    /* @ended */
    LLVMDisposeExecutionEngine(engine); /* @again */
    if (fixed)
        LLVMContextDispose(context);
}

CASE(module_before_engine) {
    LLVMModuleRef module = global_module("answer");
    LLVMExecutionEngineRef engine;
    char *message;
    REQUIRE(!LLVMCreateInterpreterForModule(&engine, module, &message)); /* @ended */
    if (!fixed)
        LLVMDisposeModule(module); /* @again */
    LLVMDisposeExecutionEngine(engine);
}

/* With no target started, no compiler can be made. */
CASE(module_after_failed_engine) {
    LLVMModuleRef module = global_module("answer");
    LLVMExecutionEngineRef engine;
    char *message;
    REQUIRE(LLVMCreateJITCompilerForModule(&engine, module, 0, &message)); /* @ended */
    LLVMDisposeMessage(message);
    if (!fixed)
        LLVMDisposeModule(module); /* @again */
}

CASE(module_after_refused_options) {
    LLVMModuleRef module = global_module("answer");
    struct LLVMMCJITCompilerOptions options[2] = {0};
    LLVMExecutionEngineRef engine;
    char *message;
    REQUIRE(LLVMCreateMCJITCompilerForModule(&engine, module, options, sizeof options, &message));
    LLVMDisposeMessage(message);
    if (fixed)
        LLVMDisposeModule(module);
}

static void give_manager_to_engine(bool succeeds) {
    struct LLVMMCJITCompilerOptions with = {.MCJMM = memory_manager()};
    LLVMModuleRef m = global_module("answer");
    LLVMExecutionEngineRef engine;
    char *why;
    bool failed = LLVMCreateMCJITCompilerForModule(&engine, m, &with, sizeof with, &why); // @ended
    REQUIRE(failed != succeeds);
    if (!fixed)
        LLVMDisposeMCJITMemoryManager(with.MCJMM); /* @again */
    if (failed)
        LLVMDisposeMessage(why);
    else
        LLVMDisposeExecutionEngine(engine);
}

CASE(manager_of_engine) {
    start_native_target();
    give_manager_to_engine(true);
}

CASE(manager_after_failed_engine) {
    give_manager_to_engine(false);
}

CASE(added_module) {
    LLVMExecutionEngineRef engine = engine_for(global_module("answer"));
    LLVMModuleRef module = global_module("other");
    LLVMAddModule(engine, module); /* @ended */
    if (!fixed)
        LLVMDisposeModule(module); /* @again */
    LLVMDisposeExecutionEngine(engine);
}

CASE(removed_module) {
    LLVMModuleRef module = global_module("answer");
    LLVMExecutionEngineRef engine = engine_for(module);
    REQUIRE(!LLVMRemoveModule(engine, module, &module, NULL));
    LLVMDisposeExecutionEngine(engine);
    if (fixed)
        LLVMDisposeModule(module);
}

CASE(machine_of_engine) {
    LLVMExecutionEngineRef engine = engine_for(global_module("answer"));
    LLVMTargetMachineRef machine = LLVMGetExecutionEngineTargetMachine(engine); /* @ended */
    LLVMByteOrder(LLVMGetExecutionEngineTargetData(engine));
    if (!fixed)
        LLVMDisposeTargetMachine(machine); /* @again */
    LLVMDisposeExecutionEngine(engine);
}

CASE(use_of_argument) {
    LLVMModuleRef module = global_module("answer");
    LLVMExecutionEngineRef engine;
    char *message;
    REQUIRE(!LLVMCreateInterpreterForModule(&engine, module, &message));
    LLVMValueRef function = LLVMGetFirstFunction(module);
    LLVMGenericValueRef value = LLVMRunFunction(engine, function, 0, NULL);
    LLVMDisposeGenericValue(value); /* @ended */
    if (!fixed)
        LLVMRunFunction(engine, function, 1, &value); /* @again */
    LLVMDisposeExecutionEngine(engine);
}

/* Two definitions of one name make the link fail. */
static void link_with(const char *name, bool succeeds) {
    LLVMContextRef context = quiet_context();
    LLVMModuleRef target = module_in(context, "answer"), source = module_in(context, name);
    REQUIRE(LLVMLinkModules2(target, source) != succeeds); /* @ended */
    if (!fixed)
        LLVMDisposeModule(source); /* @again */
    LLVMDisposeModule(target);
    LLVMContextDispose(context);
}

CASE(linked_module) {
    link_with("other", true);
}

CASE(module_after_failed_link) {
    link_with("answer", false);
}

static void parse(const char *text, bool succeeds) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer = text_buffer(text);
    LLVMModuleRef module;
    char *message = NULL;
    REQUIRE(LLVMParseIRInContext(context, buffer, &module, &message) != succeeds); /* @ended */
    if (!fixed)
        LLVMDisposeMemoryBuffer(buffer); /* @again */
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
}

CASE(parsed_buffer) {
    parse("declare void @f()", true);
}

CASE(buffer_after_failed_parse) {
    parse("nonsense", false);
}

CASE(lazily_read_buffer) {
    LLVMContextRef context = quiet_context();
    LLVMMemoryBufferRef buffer = bitcode_buffer();
    LLVMModuleRef module;
    REQUIRE(!LLVMGetBitcodeModuleInContext2(context, buffer, &module)); /* @ended */
    if (!fixed)
        LLVMDisposeMemoryBuffer(buffer); /* @again */
    LLVMContextDispose(context);
}

CASE(buffer_after_failed_lazy_read) {
    LLVMContextRef context = quiet_context();
    LLVMMemoryBufferRef buffer = text_buffer("nonsense");
    LLVMModuleRef module;
    REQUIRE(LLVMGetBitcodeModuleInContext2(context, buffer, &module));
    if (fixed)
        LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(context);
}

CASE(buffer_after_eager_read) {
    LLVMMemoryBufferRef buffer = bitcode_buffer();
    LLVMModuleRef module;
    REQUIRE(!LLVMParseBitcode2(buffer, &module));
    LLVMDisposeModule(module);
    if (fixed)
        LLVMDisposeMemoryBuffer(buffer);
}

static void open_object(LLVMMemoryBufferRef buffer, bool succeeds) {
    LLVMObjectFileRef file = LLVMCreateObjectFile(buffer); /* @ended */
    REQUIRE((file != NULL) == succeeds);
    if (!fixed)
        LLVMDisposeMemoryBuffer(buffer); /* @again */
    LLVMDisposeObjectFile(file);
}

CASE(buffer_of_object_file) {
    open_object(object_buffer(), true);
}

CASE(buffer_after_failed_object_file) {
    open_object(text_buffer("nonsense"), false);
}

CASE(module_after_provider) {
    LLVMModuleRef module = global_module("answer");
    LLVMModuleProviderRef provider = LLVMCreateModuleProviderForExistingModule(module);
    LLVMDisposePassManager(LLVMCreateFunctionPassManager(provider));
    LLVMDisposeModuleProvider(provider); /* @ended */
    if (!fixed)
        LLVMDisposeModule(module); /* @again */
}

CASE(error_after_its_message) {
    LLVMErrorRef error = LLVMCreateStringError("wrong");
    LLVMDisposeErrorMessage(LLVMGetErrorMessage(error)); /* @ended */
    if (!fixed)
        LLVMConsumeError(error); /* @again */
}

CASE(message_twice) {
    char *message = LLVMGetDefaultTargetTriple();
    LLVMDisposeMessage(message); /* @ended */
    if (!fixed)
        LLVMDisposeMessage(message); /* @again */
}

CASE(messages_given_to_free) {
    LLVMModuleRef module = global_module("answer");
    for (int i = 0; i < 20; i++) {
        char *message;
        REQUIRE(!LLVMVerifyModule(module, LLVMReturnStatusAction, &message));
        (i % 2 ? free : (void (*)(void *))LLVMDisposeMessage)(message);
    }
    LLVMDisposeModule(module);
}
