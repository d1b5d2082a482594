/* A function for a Lua script to call. It leaks a context. */
#include <llvm-c/Core.h>

int leak_context(void);

int leak_context(void) {
    LLVMContextCreate();
    return 0;
}
