/* Calls LLVM from its constructor: inside dlopen, or before any of the shim's code has run. */
#include "tests/programs/loading/plugin.h"

static LLVMContextRef context;

__attribute__((constructor)) static void early_start(void) {
    context = LLVMContextCreate(); /* @created */
}

void early_finish(void) {
    LLVMContextDispose(context);
}
