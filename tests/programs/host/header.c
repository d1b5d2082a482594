/* Uses the public header, with no link flag. It is compiled as C and as C++. */
#include "tests/support/cases.h"

#include <handlesan.h>
#include <llvm-c/Core.h>
#include <pthread.h>

static void *one_context(void *unused) {
    LLVMContextRef context = LLVMContextCreate(); /* @created */
    if (fixed)
        LLVMContextDispose(context);
    return unused;
}

static void ignoring(void) {
    handlesan_ignore(LLVMContextCreate());
    handlesan_ignore(NULL);
    handlesan_ignore(&fixed);
    one_context(NULL);
}

static void disabling(void) {
    handlesan_disable();
    handlesan_disable();
    LLVMContextCreate();
    handlesan_enable();
    LLVMContextCreate();
    handlesan_enable();
    one_context(NULL);
}

static void disabling_one_thread(void) {
    handlesan_disable();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, one_context, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    handlesan_enable();
}

MAIN(CASE(ignoring), CASE(disabling), CASE(disabling_one_thread))
