/* A toy shader compiler with a bug that real ones have had: each compile makes an LLVM context,
 * and the cache that keeps it is never emptied. Every context stays reachable, so LeakSanitizer
 * sees nothing wrong. With the argument "fixed", the program empties the cache. */
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

enum { SHADERS = 3 };

static LLVMContextRef cache[SHADERS];

/* Builds `float shade(float x) { return x * gain; }`. The context owns the module. */
static LLVMContextRef compile_shader(const char *name, double gain) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
    LLVMTypeRef real = LLVMFloatTypeInContext(context);
    LLVMValueRef shade = LLVMAddFunction(module, "shade", LLVMFunctionType(real, &real, 1, 0));

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, shade, "entry"));
    LLVMValueRef x = LLVMGetParam(shade, 0);
    LLVMBuildRet(builder, LLVMBuildFMul(builder, x, LLVMConstReal(real, gain), "scaled"));
    LLVMDisposeBuilder(builder);

    printf("compiled %s\n", name);
    return context;
}

static void load_scene(void) {
    static const char *const names[SHADERS] = {"sky", "water", "terrain"};
    for (int i = 0; i < SHADERS; i++)
        cache[i] = compile_shader(names[i], 0.5 * (i + 1));
}

static void unload_scene(void) {
    for (int i = 0; i < SHADERS; i++)
        LLVMContextDispose(cache[i]);
}

int main(int argc, char **argv) {
    load_scene();
    if (argc > 1 && strcmp(argv[1], "fixed") == 0)
        unload_scene();
    return 0;
}
