/* Exits that do not finish, with no misuse. */
#include "tests/support/cases.h"
#include "toy.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <semaphore.h>
#include <signal.h>
#include <thread>
#include <unistd.h>

static sem_t is_inside;

static void crash() {
    if (!fixed)
        raise(SIGSEGV);
}

static void crashes() {
    static Deferred victim;
    victim.deed = crash;
    handlesan_runtime_started("toy");
    atexit([] { handlesan_runtime_stopped("toy"); });
}

static void crashes_in_main() {
    handlesan_runtime_started("toy");
    crash();
}

/* LLVM reports the bad bitcode to the handler, inside the hooked call. */
static void wait_inside_llvm() {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(
        context,
        [](LLVMDiagnosticInfoRef, void *) {
            sem_post(&is_inside);
            if (gettid() == getpid()) {
                puts("stuck");
                fflush(stdout);
            }
            for (;;)
                pause();
        },
        nullptr);
    LLVMModuleRef module;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy("junk", 4, "junk");
    LLVMParseBitcodeInContext2(context, buffer, &module); /* @waiting */
}

static void hangs() {
    sem_init(&is_inside, 0, 0);
    std::thread(wait_inside_llvm).detach();
    sem_wait(&is_inside);
    atexit(wait_inside_llvm);
}

MAIN(CASE(crashes), CASE(crashes_in_main), CASE(hangs))
