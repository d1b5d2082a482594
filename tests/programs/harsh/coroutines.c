/* Coroutines that are suspended inside a hooked call. pocl runs a buffer's destructor callback
 * inside clReleaseMemObject. Each case ends by leaking an event, unless fixed. */
#define CL_TARGET_OPENCL_VERSION 300
#include "tests/support/cases.h"

#include <CL/cl.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK = 256 * 1024, COROUTINES = 3 };

struct coroutine {
    ucontext_t own, caller;
    char *stack;
    bool has_ended;
};

static cl_context context;
static struct coroutine *starting;

static void use_runtime(void) {
    cl_event event = clCreateUserEvent(context, NULL);
    CHECK(clRetainEvent(event) == CL_SUCCESS && clReleaseEvent(event) == CL_SUCCESS);
    CHECK(clReleaseEvent(event) == CL_SUCCESS);
}

static void suspend(cl_mem buffer, void *data) {
    (void)buffer;
    struct coroutine *coroutine = data;
    use_runtime();
    swapcontext(&coroutine->own, &coroutine->caller);
    use_runtime();
}

static void body(void) {
    struct coroutine *coroutine = starting;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    CHECK(clSetMemObjectDestructorCallback(buffer, suspend, coroutine) == CL_SUCCESS);
    CHECK(clReleaseMemObject(buffer) == CL_SUCCESS);
    use_runtime();
    coroutine->has_ended = true;
    setcontext(&coroutine->caller);
}

static char *new_stack(void) {
    char *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(stack != MAP_FAILED);
    return stack;
}

static void start(struct coroutine *coroutine, char *stack, void (*function)(void)) {
    *coroutine = (struct coroutine){0};
    getcontext(&coroutine->own);
    coroutine->own.uc_stack = (stack_t){.ss_sp = coroutine->stack = stack, .ss_size = STACK};
    makecontext(&coroutine->own, function, 0);
    starting = coroutine;
    swapcontext(&coroutine->caller, &coroutine->own);
    CHECK(!coroutine->has_ended);
}

static void *finish(void *data) {
    struct coroutine *coroutine = data;
    swapcontext(&coroutine->caller, &coroutine->own);
    CHECK(coroutine->has_ended && munmap(coroutine->stack, STACK) == 0);
    return NULL;
}

static void *begin(void *data) {
    start(data, new_stack(), body);
    return NULL;
}

static void in_a_new_thread(void *(*function)(void *), struct coroutine *coroutine) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, coroutine) == 0);
    pthread_join(thread, NULL);
}

static void set_up(void) {
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    CHECK(context);
}

static void tear_down(void) {
    cl_event event = clCreateUserEvent(context, NULL); /* @created */
    if (fixed)
        clReleaseEvent(event);
    clReleaseContext(context);
}

/* In every order of ending, on stacks that are freed and come back. */
static void interleaved(void) {
    set_up();
    for (int round = 0; round < 2 * COROUTINES; round++) {
        static struct coroutine all[COROUTINES];
        for (int i = 0; i < COROUTINES; i++)
            begin(&all[i]);
        for (int i = 0; i < COROUTINES; i++) {
            finish(&all[(round + (round < COROUTINES ? i : COROUTINES - i)) % COROUTINES]);
            use_runtime();
        }
    }
    tear_down();
}

/* To a thread that has never called a hook, and from one that has ended. */
static void migrating(void) {
    set_up();
    static struct coroutine coroutine;
    begin(&coroutine);
    in_a_new_thread(finish, &coroutine);
    use_runtime();
    in_a_new_thread(begin, &coroutine);
    finish(&coroutine);
    tear_down();
}

/* The call never returns. Its stack is used again, and then is gone. */
static void abandoned(void) {
    set_up();
    static struct coroutine coroutine;
    begin(&coroutine);
    start(&coroutine, coroutine.stack, body);
    CHECK(munmap(coroutine.stack, STACK) == 0);
    use_runtime();
    tear_down();
}

static struct coroutine *parsing;
static LLVMContextRef llvm_context;
static LLVMMemoryBufferRef rubbish;

static void suspend_parsing(LLVMDiagnosticInfoRef diagnostic, void *unused) {
    (void)diagnostic, (void)unused;
    swapcontext(&parsing->own, &parsing->caller);
}

static void parse_rubbish(void) {
    LLVMModuleRef module;
    CHECK(LLVMParseBitcodeInContext2(llvm_context, rubbish, &module) != 0);
    parsing->has_ended = true;
    setcontext(&parsing->caller);
}

/* No hook sees this callback, and the new thread does nothing but return from the call. */
static void migrating_unseen(void) {
    set_up();
    llvm_context = LLVMContextCreate();
    rubbish = LLVMCreateMemoryBufferWithMemoryRange("rubbish!", 8, "", false);
    LLVMContextSetDiagnosticHandler(llvm_context, suspend_parsing, NULL);
    static struct coroutine coroutine;
    start(parsing = &coroutine, new_stack(), parse_rubbish);
    in_a_new_thread(finish, &coroutine);
    LLVMDisposeMemoryBuffer(rubbish);
    LLVMContextDispose(llvm_context);
    tear_down();
}

MAIN(CASE(interleaved), CASE(migrating), CASE(migrating_unseen), CASE(abandoned))
