/* What OpenCL adds to hooks/common/queue_words.h, and how its drivers are asked about work. Include
 * it once, after hooks/common/memory_words.h. */
#define QUEUE_TYPE type_cl_command_queue
#include "hooks/common/queue_words.h"

/* --- Arguments */

/* The bytes may be a buffer, a sampler or a number. Most programs have no sampler, and a type gets
 * its id with its first handle. */
static void set_from_bytes(struct hs_call *call, struct hs_handle kernel, cl_uint index,
                           const char *value) {
    if (!value)
        hs_set_argument(call, kernel, index, NO_HANDLE);
    else if (!hs_set_argument(call, kernel, index,
                              hs_handle_from(&type_cl_mem, value, sizeof(cl_mem))) &&
             type_cl_sampler.cached_id)
        hs_set_argument(call, kernel, index,
                        hs_handle_from(&type_cl_sampler, value, sizeof(cl_sampler)));
}
#define HANDLE_IN_BYTES(type, value)                                                               \
    ((value) ? hs_handle_from(&(type), value, sizeof(cl_mem)) : NO_HANDLE)
#define SETS_ARGUMENT_FROM_BYTES(kernel, index, size, value)                                       \
    WHEN((size) == sizeof(cl_mem), REQUIRES_OWN(HANDLE_IN_BYTES(type_cl_mem, value)),              \
         REQUIRES_OWN(HANDLE_IN_BYTES(type_cl_sampler, value)),                                    \
         ON_SUCCESS(set_from_bytes(call, HANDLE(kernel), index, value)))
#define COPIES_ARGUMENTS_OF(kernel, clone)                                                         \
    ON_SUCCESS(hs_copy_arguments(call, HANDLE(clone), HANDLE(kernel)))

/* --- Commands */

#define QUEUE_GIVEN_OR_RECORDED(queues, buffer) ((queues) ? OUT(queues) : PARENT_OF(buffer))

/* The slice pitch is 0 for an image that has no slices. */
#define MAPPED_IMAGE_BYTES(region, row_pitch, slice_pitch)                                         \
    ((slice_pitch) && *(slice_pitch) ? *(slice_pitch) * (region)[2] : *(row_pitch) * (region)[1])

/* --- Progress. A status can lag: Intel's CPU driver runs a buffer's destructor callback while the
 * buffer's last command still looks unfinished. So only "finished" is believed. */

static enum hs_progress progress_of(struct hs_call *call, struct hs_handle witness) {
    typedef cl_int query(cl_event, cl_event_info, size_t, void *, size_t *);
    static struct hs_function_cache cache;
    query *get_info = (query *)hs_real_function(call, "clGetEventInfo", &cache);
    cl_int status;
    if (!get_info || get_info((cl_event)(uintptr_t)witness.value, CL_EVENT_COMMAND_EXECUTION_STATUS,
                              sizeof status, &status, NULL))
        return HS_PROGRESS_UNKNOWN;
    return status > CL_COMPLETE ? HS_PROGRESS_UNKNOWN : HS_FINISHED;
}
