#include "tests/programs/host/keeper.h"

#include <llvm-c/Core.h>
#include <stdio.h>

static LLVMContextRef context;
static bool disposes;

void keeper_start(bool dispose) {
    context = LLVMContextCreate(); /* @keeper */
    disposes = dispose;
}

__attribute__((destructor(101))) static void keeper_stop(void) {
    if (!context)
        return;
    if (disposes)
        LLVMContextDispose(context);
    fputs("last destructor\n", stderr);
    puts("buffered in a destructor");
}
