/* Leaks memory buffers from 1,000 stacks that pass through libLLVM. They are made in the callback
 * by which its JIT linker asks for room.
 *
 *   llvm_leaks BUFFERS_PER_STACK */
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Target.h>
#include <stdalign.h>
#include <stdlib.h>

enum { ROOM = 4096 };

static size_t buffers_per_stack;
/* The code is never run. */
static alignas(ROOM) uint8_t code[ROOM], data[ROOM];

static uint8_t *place_code(void *owner, uintptr_t size, unsigned alignment, unsigned id,
                           const char *name) {
    (void)owner, (void)alignment, (void)id;
    for (size_t i = 0; i < buffers_per_stack; i++)
        LLVMCreateMemoryBufferWithMemoryRange("", 0, name, false);
    return size <= ROOM ? code : NULL;
}

static uint8_t *place_data(void *owner, uintptr_t size, unsigned alignment, unsigned id,
                           const char *name, LLVMBool is_read_only) {
    (void)owner, (void)alignment, (void)id, (void)name, (void)is_read_only;
    return size <= ROOM ? data : NULL;
}

static LLVMBool finalise(void *owner, char **error) {
    (void)owner, (void)error;
    return false;
}

static void destroy(void *owner) {
    (void)owner;
}

static FRAME void compile(struct descent *descent) {
    (void)descent;
    LLVMModuleRef module = LLVMModuleCreateWithName("empty");
    LLVMValueRef function =
        LLVMAddFunction(module, "nothing", LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetGlobalContext(),
                                                    LLVMGetEnumAttributeKindForName("nounwind", 8),
                                                    0));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);

    struct LLVMMCJITCompilerOptions options;
    LLVMInitializeMCJITCompilerOptions(&options, sizeof options);
    options.MCJMM =
        LLVMCreateSimpleMCJITMemoryManager(NULL, place_code, place_data, finalise, destroy);
    LLVMExecutionEngineRef engine;
    char *error;
    REQUIRE(!LLVMCreateMCJITCompilerForModule(&engine, module, &options, sizeof options, &error) &&
                LLVMGetFunctionAddress(engine, "nothing"),
            "compile a function");
    LLVMDisposeExecutionEngine(engine);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "run without BUFFERS_PER_STACK");
    buffers_per_stack = count_from(argv[1]);
    LLVMLinkInMCJIT();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    for (unsigned path = 0; path < PATHS; path++)
        descend_path(&(struct descent){.arrive = compile, .path = path, .is_short = true});
    return EXIT_SUCCESS;
}
