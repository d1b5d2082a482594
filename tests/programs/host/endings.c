/* One process, and each way in which it can end. */
#include "tests/programs/host/keeper.h"
#include "tests/support/cases.h"

#include <llvm-c/Core.h>
#include <signal.h>
#include <unistd.h>

static LLVMContextRef contexts[3];
static bool dispose_in_destructor;

static void create_all(void) {
    for (int i = 0; i < 3; i++)
        contexts[i] = LLVMContextCreate(); /* @created */
}

static void dispose_all(void) {
    for (int i = 0; i < 3; i++)
        LLVMContextDispose(contexts[i]);
}

static void kept(void) {
    create_all();
    if (fixed)
        dispose_all();
}

__attribute__((destructor(101))) static void late(void) {
    if (dispose_in_destructor)
        dispose_all();
}

static void in_destructor(void) {
    create_all();
    dispose_in_destructor = fixed;
}

static void in_atexit(void) {
    create_all();
    if (fixed)
        atexit(dispose_all);
}

static void in_library_destructor(void) {
    keeper_start(fixed);
}

static void unflushed(void) {
    FILE *file = fopen("unflushed.txt", "w");
    CHECK(file);
    fputs("to a file", file);
    fputs("to stdout", stdout);
    kept();
}

static void failing(void) {
    kept();
    exit(7);
}

static void crashing(void) {
    create_all();
    raise(SIGSEGV);
}

static void killed(void) {
    create_all();
    raise(SIGKILL);
}

static void immediate_exit(void) {
    create_all();
    _exit(0);
}

static void replaced(void) {
    create_all();
    execlp("true", "true", NULL);
    exit(STATUS_BROKEN_TEST);
}

static void waiting(void) {
    create_all();
    puts("ready");
    fflush(stdout);
    pause();
}

/* The global context is only borrowed. LLVM 14 survives losing it, so the program goes on. */
static void misuse(void) {
    LLVMContextRef context = fixed ? LLVMContextCreate() : LLVMGetGlobalContext();
    LLVMContextDispose(context); /* @misuse */
    puts("went on");
    fflush(stdout);
}

static void misuse_then_killed(void) {
    misuse();
    raise(SIGKILL);
}

static void misuse_then_immediate_exit(void) {
    misuse();
    _exit(0);
}

static void descend(int levels) { // NOLINT(misc-no-recursion): a deep stack is the point
    if (levels)
        descend(levels - 1);
    else
        kept();
}

static void deep(void) {
    descend(100);
}

MAIN(CASE(kept), CASE(in_destructor), CASE(in_atexit), CASE(in_library_destructor), CASE(unflushed),
     CASE(failing), CASE(crashing), CASE(killed), CASE(immediate_exit), CASE(replaced),
     CASE(waiting), CASE(misuse), CASE(misuse_then_killed), CASE(misuse_then_immediate_exit),
     CASE(deep))
