/* Calls LLVM after LLVMShutdown. The twins shut it down last. */
#include "tests/support/cases.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/IRReader.h>

static void shut_down_if(bool now) {
    if (now)
        LLVMShutdown(); /* @shut_down */
}

static void dispose(void) {
    LLVMContextRef context = LLVMContextCreate();
    shut_down_if(!fixed);
    LLVMContextDispose(context); /* @disposed */
    shut_down_if(fixed);
}

static void shut_down_twice(void) {
    LLVMContextDispose(LLVMContextCreate());
    LLVMShutdown();
    LLVMShutdown();
}

/* Each of these returns true, as it would have before the shutdown. */
static void answers(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy("not IR", 6, "text");
    LLVMModuleRef module;
    char *message;
    shut_down_if(!fixed);
    CHECK(LLVMContextShouldDiscardValueNames(context)); /* @predicate */
    CHECK(LLVMParseIRInContext(context, buffer, &module, &message));
    LLVMDisposeMessage(message);
    CHECK(LLVMCreateMemoryBufferWithContentsOfFile("missing", &buffer, &message));
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
    shut_down_if(fixed);
}

/* No target is registered, so this fails either way. */
static void no_engine(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("empty", context);
    LLVMExecutionEngineRef engine;
    char *message;
    shut_down_if(!fixed);
    CHECK(LLVMCreateJITCompilerForModule(&engine, module, 0, &message)); /* @failed */
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
    shut_down_if(fixed);
}

/* LLVM 14 frees the global context in LLVMShutdown. */
static void global_context(void) {
    LLVMContextDispose(LLVMContextCreate());
    LLVMContextRef context = LLVMGetGlobalContext();
    shut_down_if(!fixed);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("late", context); /* @crashed */
    LLVMDisposeModule(module);
    shut_down_if(fixed);
}

MAIN(CASE(dispose), CASE(shut_down_twice), CASE(answers), CASE(no_engine), CASE(global_context))
