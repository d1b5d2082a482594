#include "tests/programs/llvm/fixtures.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

void start_native_target(void) {
    REQUIRE(!LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter());
    REQUIRE(!LLVMInitializeNativeDisassembler());
}

LLVMModuleRef module_in(LLVMContextRef context, const char *name) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context); /* @made */
    LLVMTypeRef integer = LLVMInt32TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(module, name, LLVMFunctionType(integer, NULL, 0, 0));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildRet(builder, LLVMConstInt(integer, ANSWER, 0));
    LLVMDisposeBuilder(builder);
    return module;
}

LLVMMemoryBufferRef text_buffer(const char *text) {
    return LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "text"); /* @made */
}

LLVMMemoryBufferRef bitcode_buffer(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = module_in(context, "answer");
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module); /* @made */
    LLVMContextDispose(context);
    return buffer;
}

LLVMMemoryBufferRef object_buffer(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMTargetMachineRef machine = host_machine();
    LLVMModuleRef module = module_in(context, "answer");
    LLVMMemoryBufferRef buffer;
    char *message;
    REQUIRE(
        !LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer));
    LLVMDisposeTargetMachine(machine);
    LLVMContextDispose(context);
    return buffer;
}

LLVMTargetMachineRef host_machine(void) {
    start_native_target();
    const char *triple = LLVM_HOST_TRIPLE;
    LLVMTargetRef target;
    REQUIRE(!LLVMGetTargetFromTriple(triple, &target, NULL));
    return LLVMCreateTargetMachine(target, triple, "", "", 0, LLVMRelocPIC, 0); /* @made */
}

LLVMExecutionEngineRef engine_for(LLVMModuleRef module) {
    start_native_target();
    LLVMExecutionEngineRef engine;
    char *message;
    REQUIRE(!LLVMCreateMCJITCompilerForModule(&engine, module, NULL, 0, &message)); /* @engine */
    return engine;
}

/* No case compiles with this manager, so it has nothing to allocate. */
static void never_called(void) {
    abort();
}

static void forget(void *state) {
    (void)state;
}

LLVMMCJITMemoryManagerRef memory_manager(void) {
    LLVMMemoryManagerAllocateCodeSectionCallback code = (__typeof__(code))never_called;
    LLVMMemoryManagerAllocateDataSectionCallback data = (__typeof__(data))never_called;
    LLVMMemoryManagerFinalizeMemoryCallback finish = (__typeof__(finish))never_called;
    return LLVMCreateSimpleMCJITMemoryManager(NULL, code, data, finish, forget); /* @made */
}

static void drop_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *state) {
    (void)state;
    LLVMDisposeMessage(LLVMGetDiagInfoDescription(diagnostic));
}

LLVMContextRef quiet_context(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, drop_diagnostic, NULL);
    return context;
}
