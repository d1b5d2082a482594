/* OpenCL: its handle types, and the words of its rows. */
#include "hooks/common/opencl_refusals.h"
#include "hooks/opencl/abi.h"

#define OBJECT (HS_COUNTED | HS_LOST_IN_FORK)

#define HS_API opencl_api
#define HS_TYPES(X)                                                                                \
    X(cl_device_id, OBJECT)                                                                        \
    X(cl_context, OBJECT | HS_WORKSPACE | HS_CONTEXT)                                              \
    X(cl_command_queue, OBJECT | HS_CACHED)                                                        \
    X(cl_mem, OBJECT)                                                                              \
    X(cl_sampler, OBJECT | HS_CACHED)                                                              \
    X(cl_program, OBJECT | HS_CACHED)                                                              \
    X(cl_kernel, OBJECT | HS_CACHED)                                                               \
    X(cl_event, OBJECT)                                                                            \
    X(cl_command_buffer_khr, OBJECT)                                                               \
    X(cl_semaphore_khr, OBJECT)                                                                    \
    X(cl_accelerator_intel, OBJECT)
#include "hooks/common/types.h"

#include "hooks/common/effect_words.h"
#include "hooks/common/egl_words.h"
#include "hooks/opencl/callback_words.h"
#include "hooks/opencl/devices.h"
#include "hooks/opencl/queries.h"

enum {
#define CONSTANT(name, value) name = (value),
#define QUERY(name, value, type) CONSTANT(name, value)
#include "hooks/opencl/constants.def"
#undef CONSTANT
#undef QUERY
};

#include "hooks/opencl/forks.h"

/* --- Memory */

#define HS_MEMORY_FLAGS HS_LOST_IN_FORK
#define HS_ANY_MEMORY host_memory
#include "hooks/common/memory_words.h"

#include "hooks/common/mapping_words.h"
#include "hooks/opencl/work.h"

/* SVM and USM each have their own functions to free them, though reports call SVM and shared USM by
 * one name. */
NAMED_TYPE(svm, "shared memory", HS_MEMORY_FLAGS | HS_RANGE, .family = &HS_ANY_MEMORY);
#define SVM(address) AS(svm, address)
#define CANNOT_FREE_UNIFIED_MEMORY(address)                                                        \
    (CANNOT_FREE(HOST_MEMORY(address)), CANNOT_FREE(DEVICE_MEMORY(address)),                       \
     CANNOT_FREE(SHARED_MEMORY(address)))

#define ALLOCATION(pointers, count) pointers, count
#define FREES_EACH(allocations, context) FREES_EACH_OF(context, allocations)
#define FREES_EACH_OF(context, pointers, count)                                                    \
    FOR_EACH(pointers, count, CANNOT_FREE_UNIFIED_MEMORY(ITEM), FREES(MEMORY(ITEM), context))

#define MEM_OBJECT_IN(description) ((description) ? HANDLE((description)->mem_object) : NO_HANDLE)
#define BUFFER_OR_CONTEXT(description, context)                                                    \
    (MEM_OBJECT_IN(description).value ? MEM_OBJECT_IN(description) : HANDLE(context))

/* clSetKernelArg takes untyped bytes. They are known to be a handle only when the runtime rejects
 * them as one. */
static void use_refused(struct hs_call *call, cl_int error, size_t size, const void *value) {
    struct hs_type *type = error == CL_INVALID_MEM_OBJECT ? &type_cl_mem
                           : error == CL_INVALID_SAMPLER  ? &type_cl_sampler
                                                          : NULL;
    if (type && value && size == sizeof(cl_mem))
        hs_use(call, hs_handle_from(type, value, size));
}
#define MEM_OR_SAMPLER(size, value) size, value
#define USES_REFUSED(argument) ON_FAILURE(use_refused(call, result, argument))

/* --- Queues */

static cl_queue_properties flags_in(const cl_queue_properties *properties) {
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_QUEUE_PROPERTIES)
            return properties[1];
    }
    return 0;
}
#define FLAGS_IN(properties) flags_in(properties)

/* A device has one default queue in each context. Creating it again returns the same queue,
 * retained. */
#define RETAINS_A(condition) (condition)
#define DEFAULT_QUEUE(properties) (flags_in(properties) & CL_QUEUE_ON_DEVICE_DEFAULT)
#define CREATES_OR_RETAINS(queue, may_exist, ...)                                                  \
    ON_SUCCESS(                                                                                    \
        ((may_exist) ? hs_acquire : hs_create)(call, HANDLE(queue), HS_CREATION(__VA_ARGS__)))

/* --- Functions fetched by address */

#include "hooks/opencl/unknown_extensions.h"

static void *wrap(struct hs_call *call, const char *name, void *function) {
    if (!hs_has_row(call, name)) {
        mark_what_it_may_create(name);
        mark_what_it_may_end(name);
    }
    return (void *)hs_wrap_function(call, name, (hs_code)function);
}
#define FUNCTION(name) name
#define WRAPS(name) ON_SUCCESS(result = (name) ? wrap(call, name, result) : result)

#define HS_CONTEXT_TYPE type_cl_context
#define HS_ROWS "hooks/opencl/rows.def"
#define HS_SUCCEEDED(r) _Generic((r), cl_int : !(r), default : !!(r))
#define HS_FAILURE(r) opencl_failure((intptr_t)(r))
#include "hooks/common/table.h"

HS_DEFINE_API("opencl", HS_PREFIXES("cl"),
              HS_LIBRARIES("libOpenCL.so* libpocl*.so* "
                           /* Intel's CPU and GPU runtimes */
                           "libintelocl*.so* libOclCpuBackEnd*.so* libcpu_device*.so* "
                           "libtask_executor*.so* libcl_logger*.so* libclang_compiler*.so* "
                           "libcommon_clang.so* libigdrcl*.so* libigc.so* libigdfcl.so* "
                           "libopencl-clang*.so* "
                           /* NVIDIA's, AMD's and Mesa's */
                           "libnvidia-opencl.so* libnvidia-compiler.so* libamdocl*.so* "
                           "libMesaOpenCL.so* libRusticlOpenCL.so*"),
              .runs_on = "hsa llvm",
              /* AMD's driver starts HSA inside the loader's first call, makes queues on threads of
               * its own, and keeps all that. */
              .library_calls = HS_FOR_THEMSELVES,
              .traits = {.cxx_headers = "*/opencl.hpp */cl2.hpp */cl.hpp",
                         .cxx_functions = "cl::*",
                         /* Drivers and layers define cl* functions too, so these are marks that
                          * only the ICD loader has. */
                         .static_symbol = "khrIcdVendorAdd",
                         .static_text = "attempting to add vendor %s"},
              .progress_of = progress_of, HS_FUNCTIONS);
