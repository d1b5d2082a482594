/* Reaches LLVM through the linker. It is built once for each way of binding. */
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <llvm-c/Core.h>

struct context_calls {
    LLVMContextRef (*create)(void);
    void (*dispose)(LLVMContextRef);
};

static struct context_calls writable = {LLVMContextCreate, LLVMContextDispose};
static const struct context_calls read_only = {LLVMContextCreate, LLVMContextDispose};

/* Twice, since a lazy slot changes at its first call. */
static void direct(void) {
    for (int i = 0; i < 2; i++) {
        LLVMContextRef context = LLVMContextCreate(); /* @direct */
        if (fixed)
            LLVMContextDispose(context);
    }
}

static void call_through(const struct context_calls *calls) {
    LLVMContextRef context = calls->create(); /* @indirect */
    if (fixed)
        calls->dispose(context);
}

static void address(void) {
    struct context_calls taken = {LLVMContextCreate, LLVMContextDispose};
    call_through(&taken);
}

static void table(void) {
    call_through(&writable);
}

static void constant_table(void) {
    call_through(&read_only);
}

/* C promises that a function has one address, however it was obtained. */
static void identity(void) {
    LLVMContextRef (*volatile taken)(void) = LLVMContextCreate;
    printf("table %d\n", taken == writable.create);
    printf("dlsym %d\n", (void *)taken == dlsym(RTLD_DEFAULT, "LLVMContextCreate"));
    LLVMContextDispose(taken());
}

static void error_state(void) {
    CHECK(!dlopen("libabsent.so", RTLD_NOW));
    errno = EDOM;
    LLVMContextRef context = LLVMContextCreate();
    printf("errno after create: %d\n", errno);
    errno = ERANGE;
    LLVMContextDispose(context);
    printf("errno after dispose: %d\n", errno);
    const char *pending = dlerror();
    printf("pending: %s\n", pending ? pending : "nothing");
}

MAIN(CASE(direct), CASE(address), CASE(table), CASE(constant_table), CASE(identity),
     CASE(error_state))
