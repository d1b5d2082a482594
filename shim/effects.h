/* What a hook can tell the shim. This and api.h are all that hooks/ may use.
 *
 * Every function is thread-safe, keeps errno, and does nothing for a NULL type or a zero value.
 * Releases are told before the real call and undone if it fails; creations are told after it. */
#ifndef HANDLESAN_EFFECTS_H
#define HANDLESAN_EFFECTS_H

#include "shim/api.h"

#include <stdbool.h>

/* One life of an address. It may since have been recycled, which `generation` shows. */
struct hs_life_ref {
    struct hs_life *life;
    uint32_t generation;
};

/* A release that waits for the real call's result, and what the life was before it. */
struct hs_pending {
    struct hs_life_ref ref;
    ledger_id ended;
    uint32_t given_up; /* references */
    uint8_t state, cause;
    bool is_final;
};

/* The hooked call that a thread is in. `frame` is its hs_call, unless longjmp has left that. */
struct hs_inside {
    struct hs_binding *binding;
    uintptr_t frame;
    bool has_misused;
};

enum { HS_MAX_PENDING = 3 };

/* A hooked call in progress, on its wrapper's stack. The members are the shim's. */
struct hs_call {
    struct hs_tracker *tracker; /* NULL if the call is not tracked */
    const struct hs_call *self; /* while it is in progress */
    struct hs_binding *binding;
    struct hs_site *site;
    struct hs_handle checked; /* by an effect already, so that its use need not be */
    struct hs_inside outer;
    ledger_id outer_name;
    bool is_internal; /* a runtime makes it, for a call at a higher layer */
    bool has_suspicion;
    uint8_t pending_count;
    struct hs_pending pending[HS_MAX_PENDING];
};

/* The wrapper's frame: enter, effects, the real call, returned, effects, leave. Effects may be
 * told only while the last of hs_enter and hs_returned said true. hs_leave must always run, also
 * when an exception passes. */
bool hs_enter(struct hs_call *call, struct hs_binding *binding);
bool hs_returned(struct hs_call *call, bool succeeded);
void hs_leave(struct hs_call *call);

struct hs_birth {
    struct hs_handle parent;
    enum ledger_relation relation;
    uint64_t bytes;
};

/* Before the real call. */
void hs_use(struct hs_call *call, struct hs_handle handle);
void hs_release(struct hs_call *call, struct hs_handle handle); /* gives up one reference */
void hs_destroy(struct hs_call *call, struct hs_handle handle); /* ends it, whatever its count */
/* Ends it as a side effect, which no failure undoes. This one may also follow the call. */
void hs_consume(struct hs_call *call, struct hs_handle handle);
/* Checks that the program has the handle to give; hs_transfer follows the call. */
void hs_offer(struct hs_call *call, struct hs_handle handle);

/* After it. */
void hs_create(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth);
void hs_retain(struct hs_call *call, struct hs_handle handle);
/* The program has met a handle that is not its own. One that it knew already stays as it is. */
void hs_borrow(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth);
/* The handle is now `owner`'s and ends with it. With no owner it is the runtime's, and may end
 * unseen at any time. */
void hs_transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle owner);
/* The handle's owner has given it back to the program. */
void hs_reclaim(struct hs_call *call, struct hs_handle handle);

/* The parent that the handle was made in, or no handle. */
struct hs_handle hs_parent_of(struct hs_call *call, struct hs_handle handle);

#endif
