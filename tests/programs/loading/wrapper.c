/* Another tool's interposer, which stands between the program and LLVM. */
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <stdio.h>

LLVMContextRef LLVMContextCreate(void) {
    LLVMContextRef (*next)(void) = dlsym(RTLD_NEXT, "LLVMContextCreate");
    puts("create");
    return next();
}

void LLVMContextDispose(LLVMContextRef context) {
    void (*next)(LLVMContextRef) = dlsym(RTLD_NEXT, "LLVMContextDispose");
    next(context);
}
