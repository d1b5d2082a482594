/* SYCL's unified shared memory, in DPC++.
 *
 * Queues, contexts and events are shared pointers whose destructors are inline, so no hook sees
 * them end. They show one layer down. So does the context of an allocation, which is why no row
 * here names a parent. */
#include "hooks/sycl/abi.h"

#define HS_API sycl_api
#define HS_TYPES(X)
#include "hooks/types.h"

#define MEMORY_TYPE(type_name)                                                                     \
    { .name = (type_name), .flags = HS_LOST_IN_FORK, .api = &sycl_api, .family = memory_types }
static struct hs_type memory_types[] = {
    [USM_HOST] = MEMORY_TYPE("host memory"),
    [USM_DEVICE] = MEMORY_TYPE("device memory"),
    [USM_SHARED] = MEMORY_TYPE("shared memory"),
};

static struct hs_handle memory_of_kind(const void *pointer, enum usm_kind kind) {
    return kind <= USM_SHARED ? (struct hs_handle){&memory_types[kind], (uintptr_t)pointer}
                              : NO_HANDLE;
}
#define HOST_MEMORY(pointer) memory_of_kind(pointer, USM_HOST)
#define DEVICE_MEMORY(pointer) memory_of_kind(pointer, USM_DEVICE)
#define SHARED_MEMORY(pointer) memory_of_kind(pointer, USM_SHARED)
#define MEMORY_OF_THE_GIVEN_KIND(pointer, kind) memory_of_kind(pointer, kind)
/* Of any kind: they are one family. */
#define MEMORY(pointer) HOST_MEMORY(pointer)

/* A failed allocation gives NULL or throws, and a failed free throws. */
#define HS_ROWS "hooks/sycl/rows.def"
#define HS_SUCCEEDED(r) ((r) != NULL)
#include "hooks/table.h"

const struct hs_api sycl_api = {
    .name = "sycl",
    .prefixes = "_ZN2cl4sycl _ZN4sycl3_V1",
    .layer = HS_LANGUAGE,
    .traits = {.libraries = "libsycl.so* libsycl-*.so* libsycl_*.so* libxptifw.so*",
               .namespaces = "sycl sycl::_V1 cl::sycl"},
    HS_FUNCTIONS,
};
HS_REGISTER_API(sycl_api);
