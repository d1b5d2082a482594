/* HIP's header, and those functions of later releases that the tests use and ROCm 5.2 lacks. */
#ifndef TESTS_HIP_NEWER_H
#define TESTS_HIP_NEWER_H

#include <hip/hip_runtime_api.h>

typedef struct ihipLibrary_t *hipLibrary_t;
typedef struct ihipKernel_t *hipKernel_t;
typedef struct hipUserObject *hipUserObject_t;
enum { PER_THREAD_DEFAULT_STREAM = 2, FUTURE_FLAG = 64 };

hipError_t hipGetProcAddress(const char *symbol, void **pfn, int version, uint64_t flags,
                             unsigned *status);
hipError_t hipGetDriverEntryPoint(const char *symbol, void **pfn, unsigned long long flags,
                                  unsigned *status);
hipError_t hipLibraryLoadData(hipLibrary_t *library, const void *code, hipJitOption *options,
                              void **values, unsigned count, unsigned *library_options,
                              void **library_values, unsigned library_count);
hipError_t hipLibraryUnload(hipLibrary_t library);
hipError_t hipLibraryGetKernel(hipKernel_t *kernel, hipLibrary_t library, const char *name);
hipError_t hipUserObjectCreate(hipUserObject_t *object, void *data, hipHostFn_t destroy,
                               unsigned references, unsigned flags);
hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned count);
hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count,
                                    unsigned flags);
hipError_t hipStreamEndCapture_spt(hipStream_t stream, hipGraph_t *graph);
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *surface, const hipResourceDesc *resource);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface);

/* What the compiler calls from a module's constructor and destructor. */
void **__hipRegisterFatBinary(const void *data);
void __hipUnregisterFatBinary(void **binary);

#endif
