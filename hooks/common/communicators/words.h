/* The types and effect words of NCCL, which RCCL shares. Include it once, after defining HS_API and
 * HS_STREAM_NAME, and before hooks/common/table.h. */
#include "hooks/common/communicators/abi.h"

#define HS_TYPES(X) X(ncclComm_t, HS_LOST_IN_FORK) X(ncclWindow_t, 0)
#include "hooks/common/types.h"

#include "hooks/common/library_words.h"
#include "hooks/common/named_types.h"

/* It needs the words above. */
#include "hooks/common/communicators/deferred.h"

/* --- A communicator works in its device's primary context, whichever context is current. */

static struct hs_handle current_device(struct hs_call *call) {
    struct hs_handle scope = hs_lower_scope(call), device = hs_parent_of(call, scope);
    return device.type ? device : scope;
}
#define CURRENT_DEVICE() current_device(call)
#define DEVICE(ordinal) HS_LOWER("device", (ordinal) + 1)
/* Inside FOR_EACH over the communicators. With no list, the devices are the first ones. */
#define ITS_DEVICE(communicators, list)                                                            \
    DEVICE((list) ? (list)[&ITEM - (communicators)] : &ITEM - (communicators))
/* This has no HS_FACT, so that no leak is advised to abort. */
#define DESTROYS_UNFINISHED(communicator) BEFORE(hs_destroy(call, HANDLE(communicator)))
#define NO_COLOR (-1)
#define MAY_CREATE_UNSEEN_ON_FAILURE() ON_FAILURE(type_ncclComm_t.flags |= HS_CREATED_UNSEEN)

/* --- What has no C type of its own */

/* Buffers on the same pages share one registration. */
NAMED_TYPE(registration, "buffer registration", HS_COUNTED);
#define REGISTRATION(handle) AS(registration, handle)
#define REGISTRATION_IN(out) AS_OUT(registration, out)

NAMED_TYPE(device_memory, "device memory", HS_LOST_IN_FORK | HS_RANGE, .family = &device_memory);
#define DEVICE_MEMORY(address) AS(device_memory, address)
#define DEVICE_MEMORY_IN(out) AS_OUT(device_memory, out)
#define SIZED_CALLS "ncclMemAlloc"

/* Each communicator numbers its own operators. ncclSum and its kin are no handles. */
NAMED_TYPE(reduction, "ncclRedOp_t", HS_NUMBERED_PER_PARENT);
#define OPERATOR(number, communicator)                                                             \
    (hs_within(call, HANDLE(communicator)), AS(reduction, (number) < ncclNumOps ? 0 : (number)))
#define REDUCES(number, communicator, stream)                                                      \
    (USES(OPERATOR(number, communicator)), USES(STREAM(stream)), MAY_ALLOCATE_FOR(communicator))

#define HS_STATUS ncclResult_t
#define HS_SUCCEEDED(r) ((r) == ncclSuccess || (r) == ncclInProgress)
#define HS_FAILURE(r) ((r) == ncclInvalidArgument ? HS_BAD_HANDLE : HS_MAYBE_TOO_LATE)
