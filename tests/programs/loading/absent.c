/* Probes for LLVM, which it does not have, as a program with an optional back end does. */
#include <dlfcn.h>
#include <stdio.h>

struct LLVMOpaqueContext *LLVMContextCreate(void) __attribute__((weak));

int main(void) {
    printf("weak %d\n", LLVMContextCreate != NULL);
    printf("default %d\n", dlsym(RTLD_DEFAULT, "LLVMContextCreate") != NULL);
    printf("next %d\n", dlsym(RTLD_NEXT, "LLVMContextCreate") != NULL);
    printf("self %d\n", dlsym(dlopen(NULL, RTLD_NOW), "LLVMContextCreate") != NULL);
    return 0;
}
