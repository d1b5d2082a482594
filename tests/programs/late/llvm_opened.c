/* `llvm_opened CASE LIBRARY`. An opened library's static destructors run before the program's. */
#include "tests/programs/late/last.h"
#include "tests/support/cases.h"

#include <llvm-c/Core.h>

static void *library;
static LLVMContextRef context;

__attribute__((destructor)) static void dispose_context(void) {
    if (context)
        FROM(library, LLVMContextDispose)(context); /* @disposed */
    context = NULL;
}

static void dispose(void) {
    library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    context = FROM(library, LLVMContextCreate)();
    if (fixed)
        dispose_context();
}

MAIN(CASE(dispose))
