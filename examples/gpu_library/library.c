/* The context is never released, on purpose: another library's destructor may still use it. */
#include "library.h"

#ifdef WITH_HANDLESAN
#include <handlesan.h>
#endif

static cl_context shared_context;

cl_context gpu_context(void) {
    if (!shared_context) {
        shared_context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
#ifdef WITH_HANDLESAN
        handlesan_ignore(shared_context);
#endif
    }
    return shared_context;
}
