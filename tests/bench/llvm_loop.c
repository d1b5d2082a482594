/* A shader compiler's life: each round compiles a function in a context, disposes of everything,
 * and keeps one block for its cache. LLVM remembers each odd integer type that it has met in a
 * static set, by its address, which differs for each context.
 *
 *   llvm_loop ROUNDS [checkpoints] [fixed]        `fixed` keeps one context for all the rounds */
#include <handlesan.h>
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NARROWEST = 17, WIDEST = 30, CACHED_BYTES = 4096 };

static LLVMModuleRef build_module(LLVMContextRef context) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("shader", context);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(module, "shade", LLVMFunctionType(word, &word, 1, 0));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef value = LLVMGetParam(function, 0);
    for (unsigned width = NARROWEST; width <= WIDEST; width++) {
        LLVMValueRef narrow =
            LLVMBuildTrunc(builder, value, LLVMIntTypeInContext(context, width), "");
        value = LLVMBuildZExt(builder, LLVMBuildMul(builder, narrow, narrow, ""), word, "");
    }
    LLVMBuildRet(builder, value);
    LLVMDisposeBuilder(builder);
    return module;
}

static bool compile_and_run(LLVMContextRef context) {
    LLVMExecutionEngineRef engine;
    char *error = NULL;
    if (LLVMCreateMCJITCompilerForModule(&engine, build_module(context), NULL, 0, &error)) {
        (void)fprintf(stderr, "%s\n", error);
        return false;
    }
    uint32_t (*shade)(uint32_t) = (uint32_t(*)(uint32_t))LLVMGetFunctionAddress(engine, "shade");
    bool is_right = shade && shade(1) == 1;
    LLVMDisposeExecutionEngine(engine);
    return is_right;
}

static char *cache_shader(void) {
    return calloc(1, CACHED_BYTES);
}

int main(int argc, char **argv) {
    size_t rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, done = 0;
    if (!rounds) {
        (void)fprintf(stderr, "usage: %s ROUNDS [checkpoints] [fixed]\n", argv[0]);
        return EXIT_FAILURE;
    }
    bool has_checkpoints = argc > 2 && strcmp(argv[2], "checkpoints") == 0;
    LLVMLinkInMCJIT();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMContextRef pooled = strcmp(argv[argc - 1], "fixed") == 0 ? LLVMContextCreate() : NULL;
    char **cache = calloc(rounds, sizeof *cache);
    for (bool is_right = cache; is_right && done < rounds; done += is_right) {
        LLVMContextRef context = pooled ? pooled : LLVMContextCreate();
        is_right = compile_and_run(context);
        if (!pooled)
            LLVMContextDispose(context);
        cache[done] = is_right ? cache_shader() : NULL;
        if (has_checkpoints)
            handlesan_checkpoint("round");
    }
    for (size_t i = 0; i < done; i++)
        free(cache[i]);
    free(cache);
    if (pooled)
        LLVMContextDispose(pooled);
    LLVMShutdown();
    return done == rounds ? EXIT_SUCCESS : EXIT_FAILURE;
}
