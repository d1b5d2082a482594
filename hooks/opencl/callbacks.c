#include "hooks/opencl/callbacks.h"

#include "shim/interface/work.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define RUN_ONCE(type, record, ...)                                                                \
    do {                                                                                           \
        struct hs_callback *callback = (record);                                                   \
        struct hs_frame entered = hs_enter_callback();                                             \
        ((type *)callback->function)(__VA_ARGS__, callback->data);                                 \
        hs_leave_callback(entered);                                                                \
        hs_drop_callback(callback);                                                                \
    } while (0)

extern struct hs_api opencl_api;

/* An object is deleted only once its commands have finished, so its destructor callback is a wait.
 * The specification has programs free a buffer's host memory there. */
void opencl_on_context(cl_context context, void *data) {
    hs_wait_in_callback(&opencl_api);
    RUN_ONCE(opencl_context_callback, data, context);
}

void opencl_on_mem(cl_mem mem, void *data) {
    hs_wait_in_callback(&opencl_api);
    RUN_ONCE(opencl_mem_callback, data, mem);
}

void opencl_on_program(cl_program program, void *data) {
    RUN_ONCE(opencl_program_callback, data, program);
}

void opencl_on_event(cl_event event, cl_int status, void *data) {
    RUN_ONCE(opencl_event_callback, data, event, status);
}

void opencl_on_free(cl_command_queue queue, cl_uint count, void **pointers, void *data) {
    RUN_ONCE(opencl_free_callback, data, queue, count, pointers);
}

/* malloc and free, keeping errno. They are acceptable here because links and native kernels are
 * rare, and the runtime allocates far more in them. */
static void *allocate(size_t size) {
    int saved = errno;
    void *memory = malloc(size);
    errno = saved;
    return memory;
}

static void deallocate(void *memory) {
    int saved = errno;
    free(memory);
    errno = saved;
}

enum link_state { LINKING, RECORDING, RETURNED, CALLED_BY_CALLER, CALLED_BY_OTHER };

struct link {
    _Atomic enum link_state state;
    atomic_int users; /* the call and the callback */
    opencl_program_callback *function;
    void *data;
    struct hs_call *call; /* while LINKING, and only for `caller` */
    pthread_t caller;
    struct hs_type *program_type;
    struct hs_handle context;
    struct hs_callback *hold; /* once RETURNED */
};

static void create_program(struct hs_call *call, struct hs_handle program,
                           struct hs_handle context) {
    hs_create(call, program, &(struct hs_creation){context, .relation = LEDGER_KEEPS_ALIVE});
}

static void leave_link(struct link *link) {
    if (--link->users > 0)
        return;
    if (link->hold)
        hs_drop_callback(link->hold);
    deallocate(link);
}

static void on_link(cl_program program, void *data) {
    struct link *link = data;
    bool is_caller = pthread_equal(link->caller, pthread_self());
    enum link_state state = LINKING;
    if (!atomic_compare_exchange_strong(&link->state, &state,
                                        is_caller ? CALLED_BY_CALLER : CALLED_BY_OTHER)) {
        while (link->state == RECORDING)
            sched_yield();
    } else if (is_caller) {
        struct hs_handle handle = {link->program_type, (uintptr_t)program};
        create_program(link->call, handle, link->context);
        link->hold = hs_make_callback(link->call, handle, NULL, NULL);
    } else {
        /* Only the caller's thread can record the program. This thread must not wait for it, since
         * the caller may be waiting for this callback. */
        link->program_type->flags |= HS_UNSEEN;
    }
    struct hs_frame entered = hs_enter_callback();
    link->function(program, link->data);
    hs_leave_callback(entered);
    leave_link(link);
}

void opencl_begin_link(struct hs_call *call, struct hs_type *program_type, struct hs_handle context,
                       opencl_program_callback **function, void **data) {
    struct link *link = *function ? allocate(sizeof *link) : NULL;
    if (!link)
        return;
    *link = (struct link){.state = LINKING,
                          .users = 2,
                          .function = *function,
                          .data = *data,
                          .call = call,
                          .caller = pthread_self(),
                          .program_type = program_type,
                          .context = context};
    *function = on_link;
    *data = link;
}

void opencl_end_link(struct hs_call *call, struct hs_handle program, struct hs_handle context,
                     opencl_program_callback *function, void *data) {
    if (function != on_link) {
        create_program(call, program, context);
        return;
    }
    struct link *link = data;
    enum link_state state = LINKING;
    if (atomic_compare_exchange_strong(&link->state, &state, RECORDING)) {
        create_program(call, program, context);
        link->hold = hs_make_callback(call, program, NULL, NULL);
        link->state = RETURNED;
    }
    leave_link(link);
}

struct native_header {
    opencl_native_kernel *function;
    bool has_arguments;
};

/* The size of OpenCL's largest type, so that the arguments keep their alignment. */
enum { NATIVE_HEADER_SIZE = 128 };

static void on_native_kernel(void *block) {
    struct native_header header;
    memcpy(&header, block, sizeof header);
    struct hs_frame entered = hs_enter_callback();
    header.function(header.has_arguments ? (char *)block + NATIVE_HEADER_SIZE : NULL);
    hs_leave_callback(entered);
}

/* Invalid arguments are passed on unchanged, so that the runtime still returns its error. */
static bool is_valid_native_kernel(const void *block, size_t size, cl_uint place_count,
                                   const void *const *places) {
    if (!block != !size || !places != !place_count || size > SIZE_MAX / 2)
        return false;
    for (cl_uint i = 0; i < place_count; i++) {
        if ((uintptr_t)places[i] - (uintptr_t)block >= size)
            return false;
    }
    return true;
}

void opencl_begin_native_kernel(opencl_native_kernel **function, void **block, size_t *size,
                                cl_uint place_count, const void ***places) {
    if (!*function || !is_valid_native_kernel(*block, *size, place_count, *places))
        return;
    size_t places_at = NATIVE_HEADER_SIZE + ((*size + sizeof(void *) - 1) & -sizeof(void *));
    char *copy = allocate(places_at + place_count * sizeof(void *));
    if (!copy)
        return;
    memset(copy, 0, NATIVE_HEADER_SIZE);
    memcpy(copy, &(struct native_header){*function, *block != NULL}, sizeof(struct native_header));
    if (*block)
        memcpy(copy + NATIVE_HEADER_SIZE, *block, *size);
    const void **moved = (const void **)(copy + places_at);
    for (cl_uint i = 0; i < place_count; i++)
        moved[i] = copy + NATIVE_HEADER_SIZE + ((uintptr_t)(*places)[i] - (uintptr_t)*block);
    *function = on_native_kernel;
    *block = copy;
    *size += NATIVE_HEADER_SIZE;
    *places = place_count ? moved : NULL;
}

void opencl_end_native_kernel(opencl_native_kernel *function, void *block) {
    if (function == on_native_kernel) /* the runtime has its own copy by now */
        deallocate(block);
}
