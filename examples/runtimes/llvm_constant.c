/* Builds `int next(int x) { return x + 1; }` in a context of its own, but takes the constant from
 * the global context, unless the argument is "fixed". */
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

int main(int argc, char **argv) {
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("counter", context);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
    LLVMValueRef next = LLVMAddFunction(module, "next", LLVMFunctionType(i32, &i32, 1, false));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, next, "entry"));

    LLVMValueRef one = LLVMConstInt(fixed ? i32 : LLVMInt32Type(), 1, false);
    LLVMValueRef sum = LLVMBuildAdd(builder, LLVMGetParam(next, 0), one, "sum");
    LLVMBuildRet(builder, sum);

    LLVMDisposeBuilder(builder);
    LLVMContextDispose(context);
    return 0;
}
