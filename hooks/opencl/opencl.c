/* OpenCL: its handle types, and the words of its rows. */
#include "hooks/opencl/abi.h"
#include "hooks/opencl/callbacks.h"
#include "hooks/opencl/refusals.h"

#define OBJECT (HS_COUNTED | HS_LOST_IN_FORK)

#define HS_API opencl_api
#define HS_TYPES(X)                                                                                \
    X(cl_device_id, OBJECT)                                                                        \
    X(cl_context, OBJECT | HS_WORKSPACE)                                                           \
    X(cl_command_queue, OBJECT | HS_CACHED)                                                        \
    X(cl_mem, OBJECT)                                                                              \
    X(cl_sampler, OBJECT)                                                                          \
    X(cl_program, OBJECT | HS_CACHED)                                                              \
    X(cl_kernel, OBJECT | HS_CACHED)                                                               \
    X(cl_event, OBJECT)                                                                            \
    X(cl_command_buffer_khr, OBJECT)                                                               \
    X(cl_semaphore_khr, OBJECT)                                                                    \
    X(cl_accelerator_intel, OBJECT)
#include "hooks/types.h"

#include "hooks/effect_words.h"

enum {
#define CONSTANT(name, value) name = (value),
#define QUERY(name, value, type)
#include "hooks/opencl/constants.def"
#undef CONSTANT
#undef QUERY
};

/* --- Memory */

#define MEMORY_TYPE(variable, type_name)                                                           \
    static struct hs_type variable = {                                                             \
        .name = (type_name), .flags = HS_LOST_IN_FORK, .api = &opencl_api, .family = &host_memory}
MEMORY_TYPE(host_memory, "host memory");
MEMORY_TYPE(device_memory, "device memory");
MEMORY_TYPE(shared_memory, "shared memory");

#define HOST_MEMORY(pointer) AS(host_memory, pointer)
#define DEVICE_MEMORY(pointer) AS(device_memory, pointer)
#define SHARED_MEMORY(pointer) AS(shared_memory, pointer)
#define MEMORY(pointer) HOST_MEMORY(pointer) /* of any kind */

/* The shim undoes only the first few frees of a call that fails. */
static void take_back_rest(struct hs_call *call, void *const *pointers, size_t count) {
    size_t undone = 0;
    for (size_t i = 0; pointers && i < count; i++) {
        if (pointers[i] && ++undone > HS_MAX_PENDING)
            hs_reclaim(call, MEMORY(pointers[i]));
    }
}
#define ALLOCATION(pointers, count) pointers, count
#define FREES_EACH(allocations, context)                                                           \
    (FREES_EACH_OF(context, allocations), ON_FAILURE(take_back_rest(call, allocations)))
#define FREES_EACH_OF(context, pointers, count)                                                    \
    FOR_EACH(pointers, count, FREES(MEMORY(ITEM), context))

#define MEM_OBJECT_IN(description) ((description) ? HANDLE((description)->mem_object) : NO_HANDLE)
#define BUFFER_OR_CONTEXT(description, context)                                                    \
    (MEM_OBJECT_IN(description).value ? MEM_OBJECT_IN(description) : HANDLE(context))

/* A kernel argument is only bytes. It is known to be a handle when the runtime says so. */
static void use_refused(struct hs_call *call, cl_int error, size_t size, const void *value) {
    struct hs_type *type = error == CL_INVALID_MEM_OBJECT ? &type_cl_mem
                           : error == CL_INVALID_SAMPLER  ? &type_cl_sampler
                                                          : NULL;
    if (type && value && size == sizeof(cl_mem))
        hs_use(call, hs_handle_from(type, value, size));
}
#define MEM_OR_SAMPLER(size, value) size, value
#define USES_REFUSED(argument) ON_FAILURE(use_refused(call, result, argument))

/* --- Devices. A root device has no count. A sub-device is told from one by having a parent. */

static struct hs_handle if_sub_device(struct hs_call *call, struct hs_handle device) {
    return hs_parent_of(call, device).value ? device : NO_HANDLE;
}
#define SUB_DEVICE(device) if_sub_device(call, HANDLE(device))

/* A root device that starts late may get the address of a released sub-device. */
static void borrow_root(struct hs_call *call, struct hs_handle device) {
    if (if_sub_device(call, device).value) {
        hs_create(call, device, HS_BIRTH());
        hs_transfer(call, device, NO_HANDLE);
    }
}
#define BORROWS_ROOT(device) ON_SUCCESS(borrow_root(call, HANDLE(device)))

/* A context holds all its sub-devices, but a handle has one parent. With more, that a sub-device
 * was released is no longer proof that it is gone. */
static struct hs_handle sub_device_in(struct hs_call *call, const cl_device_id *devices,
                                      size_t count) {
    struct hs_handle first = NO_HANDLE;
    for (size_t i = 0; devices && i < count; i++) {
        struct hs_handle device = SUB_DEVICE(devices[i]);
        if (!first.value)
            first = device;
        else if (device.value)
            type_cl_device_id.flags |= HS_ALWAYS_OPEN;
    }
    return first;
}
#define SUB_DEVICE_IN(devices, count) sub_device_in(call, devices, count)

/* --- Queues */

static bool asks_for_default_queue(const cl_queue_properties *properties) {
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_QUEUE_PROPERTIES)
            return properties[1] & CL_QUEUE_ON_DEVICE_DEFAULT;
    }
    return false;
}

/* A device has one default queue in a context, and to ask for it again retains it. */
#define RETAINS_A(condition) (condition)
#define DEFAULT_QUEUE(properties) asks_for_default_queue(properties)
#define CREATES_OR_RETAINS(queue, may_exist, ...)                                                  \
    ON_SUCCESS(((may_exist) ? hs_acquire : hs_create)(call, HANDLE(queue), HS_BIRTH(__VA_ARGS__)))

/* --- Calls that fill an array, and say how much of it only if they are given a place to. */

static __thread cl_uint spare_count;
static __thread size_t spare_size;

#define RESULTS(array, count) array, count
#define COUNTS(results) NEEDS_COUNT(results)
#define NEEDS_COUNT(array, count) BEFORE((array) && !(count) ? (count) = &spare_count : NULL)
#define FILLED(capacity, count)                                                                    \
    ((int)hs_stage != HS_AFTER || !ok ? 0 : *(count) < (capacity) ? *(count) : (capacity))

/* The type of the handles in the answer to a query, or NULL. No two queries share a number. */
static struct hs_type *type_lent_by(cl_uint query) {
    static const struct {
        cl_uint query;
        struct hs_type *type;
    } lenders[] = {
#define CONSTANT(name, value)
#define QUERY(name, value, type) {(value), &type_##type},
#include "hooks/opencl/constants.def"
    };
    for (size_t i = 0; i < sizeof lenders / sizeof *lenders; i++) {
        if (lenders[i].query == query)
            return lenders[i].type;
    }
    return NULL;
}

static void ask_for_size(cl_uint query, size_t capacity, const void *answer, size_t **size) {
    if (answer && capacity && !*size && type_lent_by(query)) {
        spare_size = 0;
        *size = &spare_size;
    }
}

static void lend(struct hs_call *call, cl_uint query, size_t capacity, const char *answer,
                 size_t *const *size) {
    struct hs_type *type = answer && *size ? type_lent_by(query) : NULL;
    for (size_t end = sizeof(void *); type && end <= **size && end <= capacity;
         end += sizeof(void *)) {
        struct hs_handle handle =
            hs_handle_from(type, answer + end - sizeof(void *), sizeof(void *));
        hs_borrow(call, type == &type_cl_device_id ? if_sub_device(call, handle) : handle,
                  HS_BIRTH());
    }
}
#define ANY_HANDLES_ANSWERED(query, capacity, answer, size) query, capacity, answer, &(size)
#define LENDS(answer) (BEFORE(ask_for_size(answer)), ON_SUCCESS(lend(call, answer)))

/* --- Callbacks */

#define STAND_IN_FOR(function)                                                                     \
    _Generic((function), opencl_context_callback *                                                 \
             : opencl_on_context, opencl_mem_callback *                                            \
             : opencl_on_mem, opencl_program_callback *                                            \
             : opencl_on_program, opencl_event_callback *                                          \
             : opencl_on_event, opencl_free_callback *                                             \
             : opencl_on_free)
#define CALLBACK(...) __VA_ARGS__
#define REPLACE_CALLBACK(handle, function, data)                                                   \
    BEFORE(({                                                                                      \
        struct hs_callback *record =                                                               \
            (function) ? hs_make_callback(call, HANDLE(handle), (hs_code)(function), data) : NULL; \
        if (record) {                                                                              \
            (function) = STAND_IN_FOR(function);                                                   \
            (data) = record;                                                                       \
        }                                                                                          \
    }))
#define DROP_CALLBACK(function, data)                                                              \
    ON_FAILURE((function) == STAND_IN_FOR(function) ? hs_drop_callback(data) : (void)0)

#define UNTIL(...) __VA_ARGS__
#define HOLDS(handle, callback) (REPLACE_CALLBACK(handle, callback), DROP_CALLBACK(callback))
/* A build that fails may have called back already, or may yet. */
#define HOLDS_BUILDING(handle, callback) REPLACE_CALLBACK(handle, callback)

/* A link that fails returns a program too, for the sake of its log. */
#define BEFORE_ITS(...) __VA_ARGS__
#define CREATES_LINKED(program, callback) LINKS(program, callback)
#define LINKS(program, context, function, data)                                                    \
    (BEFORE(opencl_begin_link(call, &type_cl_program, HANDLE(context), &(function), &(data))),     \
     AFTER(opencl_end_link(call, HANDLE(program), HANDLE(context), function, data)))

#define RUNS_NATIVE_KERNEL()                                                                       \
    (BEFORE(opencl_begin_native_kernel(&a2, &a3, &a4, a5, &a7)),                                   \
     AFTER(opencl_end_native_kernel(a2, a3)))

/* --- Functions fetched by address */

static bool has_row(const char *name) {
    for (size_t i = 0; i < opencl_api.function_count; i++) {
        if (strcmp(opencl_api.functions[i].name, name) == 0)
            return true;
    }
    return false;
}

/* An extension that has no rows may make handles at the addresses of released ones. Its function's
 * name tells of which types. */
static void open_types_for(const char *name) {
    if (strstr(name, "Enqueue"))
        type_cl_event.flags |= HS_ALWAYS_OPEN;
    if (strstr(name, "Alloc") && !strstr(name, "Info"))
        host_memory.flags |= HS_ALWAYS_OPEN;
    if (strstr(name, "Create") || strstr(name, "Import") || strstr(name, "Retain")) {
#define OPEN_TYPE(type, type_flags) type_##type.flags |= HS_ALWAYS_OPEN;
        HS_TYPES(OPEN_TYPE)
    }
}

static void *wrap(struct hs_call *call, const char *name, void *function) {
    if (!has_row(name))
        open_types_for(name);
    return (void *)hs_wrap_function(call, name, (hs_code)function);
}
#define FUNCTION(name) name
#define WRAPS(name) ON_SUCCESS(result = (name) ? wrap(call, name, result) : result)

#define HS_ROWS "hooks/opencl/rows.def"
#define HS_SUCCEEDED(r) _Generic((r), cl_int : !(r), default : !!(r))
#define HS_REFUSED(r) opencl_is_refusal((intptr_t)(r))
#include "hooks/table.h"

const struct hs_api opencl_api = {
    .name = "opencl",
    .prefixes = "cl",
    .layer = HS_DRIVER,
    .traits = {.libraries = "libOpenCL.so* libpocl*.so* "
                            /* Intel's CPU and GPU runtimes */
                            "libintelocl*.so* libOclCpuBackEnd*.so* libcpu_device*.so* "
                            "libtask_executor*.so* libcl_logger*.so* libclang_compiler*.so* "
                            "libcommon_clang.so* libigdrcl*.so* libigc.so* libigdfcl.so* "
                            "libopencl-clang*.so* "
                            /* NVIDIA's, AMD's and Mesa's */
                            "libnvidia-opencl.so* libnvidia-compiler.so* libamdocl*.so* "
                            "libMesaOpenCL.so* libRusticlOpenCL.so*",
               /* Drivers and layers define cl* functions too, so these are the loader's own. */
               .static_symbol = "khrIcdVendorAdd",
               .static_text = "attempting to add vendor %s"},
    HS_FUNCTIONS,
};
HS_REGISTER_API(opencl_api);
