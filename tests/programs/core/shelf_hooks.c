/* Linked with shim/ and the other stand-ins' hooks into a library of the tests' own. */
#include "tests/programs/core/shelf.h"

#include "shim/interface/lookups.h"

#define HS_API shelf_api
#define HS_TYPES(X) X(shelf_queue, 0) X(shelf_event, 0) X(shelf_kernel, 0)
#include "hooks/common/types.h"

#define HS_MEMORY_FLAGS 0
#define HS_ANY_MEMORY host_memory
#include "hooks/common/memory_words.h"
#include "hooks/common/work_words.h"

NAMED_TYPE(reservation, "reservation", HS_RANGE, .family = &reservation);
#define RESERVATION(address) AS(reservation, address)
NAMED_TYPE(opened_memory, "opened memory", HS_COUNTED | HS_RANGE, .family = &host_memory);
#define OPENED(address) AS(opened_memory, address)

#define HS_ROWS "tests/programs/core/shelf_rows.def"
#define HS_SUCCEEDED(r) true
#include "hooks/common/table.h"

static enum hs_progress progress_of(struct hs_call *call, struct hs_handle event) {
    static struct hs_function_cache cache;
    __auto_type has_finished =
        (__typeof__(has_event_finished) *)hs_real_function(call, "has_event_finished", &cache);
    return has_finished((shelf_event)(uintptr_t)event.value) ? HS_FINISHED : HS_UNFINISHED;
}

HS_DEFINE_API("shelf", HS_PREFIXES("shelf"), HS_LIBRARIES("libshelf.so"),
              .progress_of = progress_of, .has_exact_progress = true, HS_FUNCTIONS);
