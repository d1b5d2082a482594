/* The driver's functions, reached by name, version and flags. */
#include "fixtures.h"
#include "stand_in/future.h"

#include <cudaTypedefs.h>
#include <dlfcn.h>

static void *by_version(const char *name, int version, cuuint64_t flags) {
    void *function;
    CUdriverProcAddressQueryResult status;
    CU_OK(cuGetProcAddress(name, &function, version, flags, &status));
    CHECK(status == CU_GET_PROC_ADDRESS_SUCCESS);
    return function;
}

static void use_event(PFN_cuEventCreate_v2000 create, PFN_cuEventDestroy_v4000 destroy) {
    OK(cudaFree(NULL));
    CUevent event;
    CU_OK(create(&event, 0)); /* @event */
    if (fixed)
        CU_OK(destroy(event));
}

static void first_versions(void) {
    use_event(by_version("cuEventCreate", 2000, 0), by_version("cuEventDestroy", 2000, 0));
}

static void headers_version(void) {
    use_event(by_version("cuEventCreate", 12000, 0), by_version("cuEventDestroy", 12000, 0));
}

/* The lookup of release 11.3 has no status. */
static void old_lookup(void) {
    CUresult (*look_up)(const char *, void **, int, cuuint64_t) =
        by_version("cuGetProcAddress", 11030, 0);
    void *create, *destroy;
    CU_OK(look_up("cuEventCreate", &create, 11030, 0));
    CU_OK(look_up("cuEventDestroy", &destroy, 11030, 0));
    use_event(create, destroy);
}

static void through_runtime(void) {
    void *create, *destroy;
    OK(cudaGetDriverEntryPointByVersion("cuEventCreate", &create, 12000, cudaEnableDefault, NULL));
    OK(cudaGetDriverEntryPointByVersion("cuEventDestroy", &destroy, 12000, cudaEnableDefault,
                                        NULL));
    use_event(create, destroy);
}

static void by_dlsym(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    CHECK(driver);
    use_event(dlsym(driver, "cuEventCreate"), dlsym(driver, "cuEventDestroy_v2"));
}

static void per_thread(void) {
    OK(cudaFree(NULL));
    cuuint64_t flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    PFN_cuMemAllocAsync_v11020_ptsz allocate = by_version("cuMemAllocAsync", 11020, flags);
    PFN_cuMemFreeAsync_v11020_ptsz release = by_version("cuMemFreeAsync", 11020, flags);
    CUdeviceptr memory;
    CU_OK(allocate(&memory, 900, NULL)); /* @per_thread */
    if (fixed)
        CU_OK(release(memory, NULL));
    CU_OK(cuCtxSynchronize());
}

/* One name with two signatures. */
static void two_signatures(void) {
    CU_OK(cuInit(0));
    CUresult (*plain)(CUcontext *, unsigned, CUdevice) = by_version("cuCtxCreate", 3020, 0);
    CUresult (*with_affinity)(CUcontext *, CUexecAffinityParam *, int, unsigned, CUdevice) =
        by_version("cuCtxCreate", 11040, 0);
    CUcontext first, second;
    CU_OK(plain(&first, 0, 0));                   /* @plain */
    CU_OK(with_affinity(&second, NULL, 0, 0, 0)); /* @with_affinity */
    if (fixed) {
        CU_OK(cuCtxDestroy(second));
        CU_OK(cuCtxDestroy(first));
    }
}

static void missing(void) {
    enter_primary();
    void *function = &function;
    CUdriverProcAddressQueryResult status;
    WRONGLY(cuGetProcAddress("cuNoSuchThing", &function, 12000, 0, &status));
    CHECK(!function && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    WRONGLY(cuGetProcAddress("cuMemAllocAsync", &function, 11000, 0, &status));
    CHECK(!function && status == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    leave_primary();
}

/* The rest is correct, and needs the stand-in as a driver of a later release. */

static void future_create(void) {
    enter_primary();
    __typeof__(cuEventCreate_v9) *create = by_version("cuEventCreate", FUTURE_VERSION, 0);
    CUevent event;
    CU_OK(cuEventCreate(&event, 0));
    CU_OK(cuEventDestroy(event));
    CU_OK(create(1, 2, 3, &event)); /* at the same address */
    CU_OK(cuEventSynchronize(event));
    CU_OK(cuEventDestroy(event));
    leave_primary();
}

static void future_destroy(void) {
    OK(cudaFree(NULL));
    __typeof__(cuStreamDestroy_v9) *destroy = by_version("cuStreamDestroy", FUTURE_VERSION, 0);
    CUstream stream;
    CU_OK(cuStreamCreate(&stream, 0));
    CU_OK(destroy(1, stream));
}

MAIN(CASE(first_versions), CASE(headers_version), CASE(old_lookup), CASE(through_runtime),
     CASE(by_dlsym), CASE(per_thread), CASE(two_signatures), CASE(missing), CASE(future_create),
     CASE(future_destroy))
