// Calls from awkward stacks. Each case leaks one handle, whose stack the test reads, unless fixed.
#include "tests/programs/core/toy.h"
#include "tests/support/cases.h"

#include <alloca.h>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <pthread.h>
#include <ucontext.h>

#define FRAME __attribute__((noinline))
#define NOT_A_TAIL_CALL() __asm__ volatile("")

static toy fresh() {
    static uintptr_t last;
    return reinterpret_cast<toy>(last += 16);
}

FRAME static void leak() {
    toy handle = toyCreate(fresh()); // @leak
    if (fixed)
        toyDestroy(handle, TOY_DONE);
}

FRAME static void variable_frame(size_t size) {
    char *volatile room = static_cast<char *>(alloca(size));
    (void)room;
    leak();
    NOT_A_TAIL_CALL();
}

FRAME static void aligned_frame(size_t size) {
    alignas(256) volatile char room[256];
    room[0] = *static_cast<volatile char *>(memset(alloca(size), 0, size));
    variable_frame(size + room[0]);
    NOT_A_TAIL_CALL();
}

FRAME static void odd_frames() {
    for (volatile size_t size = 16; size < 100000; size = size * 4)
        aligned_frame(size);
}

FRAME static void interrupted() {
    signal(SIGUSR1, [](int) { leak(); });
    raise(SIGUSR1);
    NOT_A_TAIL_CALL();
}

static void coroutine() {
    static char stack[16384];
    ucontext_t outer, inner;
    getcontext(&inner);
    inner.uc_stack = {stack, 0, sizeof stack};
    inner.uc_link = &outer;
    makecontext(&inner, leak, 0);
    swapcontext(&outer, &inner);
}

static void small_stack() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    pthread_t thread;
    CHECK(pthread_create(
              &thread, &attributes, [](void *) -> void * { return leak(), nullptr; }, nullptr) ==
          0);
    pthread_join(thread, nullptr);
}

struct leaker {
    ~leaker() {
        leak();
    }
};

template <class Leaker> static void unwind_past() {
    try {
        Leaker local;
        throw 1;
    } catch (int) {
    }
}

template <class Leaker> static void end_thread_with() {
    pthread_t thread;
    pthread_create(
        &thread, nullptr,
        [](void *) -> void * {
            thread_local Leaker local;
            return nullptr;
        },
        nullptr);
    pthread_join(thread, nullptr);
}

static void at_exit() {
    static leaker local;
}

FRAME static toy create_below(int frames) { // NOLINT(misc-no-recursion)
    toy handle = frames ? create_below(frames - 1) : toyCreate(fresh()); // @deep
    NOT_A_TAIL_CALL();
    return handle;
}

// Its stack is cut off before its caller. So once that is cached, only the phase tells the
// destructor's call from the constructor's.
struct deep_leaker {
    enum { FRAMES = 40 };
    deep_leaker() {
        for (int i = 0; i < 5; i++)
            toyDestroy(create_below(FRAMES), TOY_DONE);
    }
    ~deep_leaker() {
        toy handle = create_below(FRAMES);
        if (fixed)
            toyDestroy(handle, TOY_DONE);
    }
};

static void unwinding() {
    unwind_past<leaker>();
}

static void cached_unwinding() {
    unwind_past<deep_leaker>();
}

static void thread_exit() {
    end_thread_with<leaker>();
}

static void cached_thread_exit() {
    end_thread_with<deep_leaker>();
}

// The destroy never happened, so the handle is still the program's.
static void thrown_through() {
    toy handle = toyCreate(fresh()); // @thrown
    try {
        toyDestroyAfter(handle, [] { throw 1; });
    } catch (int) {
        puts("caught");
    }
    if (fixed)
        toyDestroy(handle, TOY_DONE);
}

static void jumped_out() {
    static jmp_buf back;
    if (!setjmp(back))                                                 // NOLINT(cert-err52-cpp)
        toyDestroyAfter(toyCreate(fresh()), [] { longjmp(back, 1); }); // NOLINT(cert-err52-cpp)
    leak();
}

// Every address is new, so only forgetting keeps the ledger small.
static void churn() {
    toy parent = toyCreate(fresh());
    for (long left = strtol(arguments[0], nullptr, 10); left; left--) {
        toy handle = toyCreateHolding(fresh(), parent);
        toyRetain(handle);
        toyRelease(handle, TOY_DONE);
        toyRelease(handle, TOY_DONE);
    }
    toyRelease(parent, TOY_DONE);
}

MAIN(CASE(odd_frames), CASE(interrupted), CASE(coroutine), CASE(small_stack), CASE(unwinding),
     CASE(cached_unwinding), CASE(thread_exit), CASE(cached_thread_exit), CASE(at_exit),
     CASE(thrown_through), CASE(jumped_out), CASE(churn))
