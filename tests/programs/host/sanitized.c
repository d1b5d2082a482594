/* Built with AddressSanitizer, which must go on working. */
#include "tests/support/cases.h"

#include <llvm-c/Core.h>

static LLVMContextRef reachable;

static void kept(void) {
    reachable = LLVMContextCreate(); /* @created */
    if (fixed)
        LLVMContextDispose(reachable);
    puts("done");
}

static void overflow(void) {
    LLVMContextDispose(LLVMContextCreate());
    char *block = malloc(strlen(self));
    CHECK(block);
    memcpy(block, self, strlen(self) + 1);
    puts(block);
    free(block);
}

MAIN(CASE(kept), CASE(overflow))
