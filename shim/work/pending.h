/* Notes on each handle the work that needs it, and judges that work when the handle is freed. */
#ifndef HANDLESAN_WORK_PENDING_H
#define HANDLESAN_WORK_PENDING_H

#include "shim/handles/usage.h"
#include "shim/interface/work.h"

/* --- Call these inside an update, with no lock held. */

/* hs_need for these records, each of which may be none. Returns a bit for each that it has noted,
 * which it does if the program owns the handle and the work can be followed. */
uint64_t hs_note_needs(struct hs_call *call, struct hs_submission *submission,
                       const struct hs_ref *needed, size_t count);

/* A runtime retains a counted handle for the work. The handle's type is not NULL. */
static inline bool hs_may_be_needed(struct hs_handle handle) {
    return (handle.type->flags & (HS_COUNTED | HS_RANGE)) != HS_COUNTED;
}

/* For a pointer that a copy is given, and that was not noted: it is the program's own memory. A
 * kernel's argument could also be a number, or an address that is never followed. */
void hs_need_host_memory(struct hs_call *call, struct hs_submission *submission,
                         struct hs_handle pointer);

struct hs_verdict {
    enum ledger_fault fault; /* LEDGER_NO_FAULT if the work is no obstacle to the free */
    enum ledger_severity severity;
};

/* Whether the call may free what this work needs. It may ask the runtime. `ordering_queue` is no
 * handle unless the free happens in the order of a queue. `sees_all_waits` is false once the
 * program has a function of the API that has no row. */
struct hs_verdict hs_judge_work(struct hs_call *call, const struct hs_work *work,
                                struct hs_handle ordering_queue, bool sees_all_waits);

/* --- This takes no lock, and asks no runtime. */

/* False once hs_judge_work can no longer find fault with this work of `api`. */
bool hs_may_be_pending(const struct hs_tracker *tracker, const struct hs_api *api,
                       const struct hs_work *work);

#endif
