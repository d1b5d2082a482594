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
    bool was_young; /* plain.c has taken it out of its origin's count already */
};

/* The hooked call that a thread is in. `frame` is its hs_call, unless longjmp has left that. */
struct hs_inside {
    struct hs_binding *binding;
    uintptr_t frame;
    struct hs_binding *alias; /* whose name the lower layer's counting goes by */
    struct hs_site *top_site; /* of the program's own call, if that has been needed */
    bool is_internal, is_callback, has_misused;
    bool is_front; /* see hs_act_as_front */
};

/* What a failure says, beyond that the call did nothing. */
enum hs_failure {
    HS_JUST_FAILED,
    HS_BAD_HANDLE, /* proves a misuse that the call was suspected of */
    HS_UNLOADING,  /* the call came too late: a warning, and its handle is no leak as well */
    HS_BROKEN,     /* nothing works any more, so what it tried to release is no leak */
};

enum { HS_MAX_PENDING = 3 };

/* A hooked call in progress, on its wrapper's stack. The members are the shim's. */
struct hs_call {
    struct hs_tracker *tracker; /* NULL if the call is not tracked */
    const struct hs_call *self; /* while it is in progress */
    struct hs_binding *binding;
    struct hs_binding *name; /* what its site is called: `binding`, or an alias of it */
    /* For most calls, all from here to `first_below` begins as zero. */
    struct hs_site *site;
    struct hs_handle checked; /* by an effect already, so that its use need not be */
    struct hs_handle subject; /* the first that a late call is given */
    struct hs_inside outer;
    ledger_id outer_name;
    bool is_internal; /* a runtime makes it, for a call at a higher layer */
    bool is_alias;
    bool is_late;        /* its runtime has stopped, or is winding down */
    bool may_be_refused; /* set by the wrapper: teardown could explain this result's failure */
    bool is_winding_down;
    bool has_suspicion;
    bool awaits_outcome; /* it is late, but only a failure would make that an error */
    bool is_stopping;
    bool is_plain;   /* it is its thread's only call, and all is as usual: see plain.c */
    bool is_muted;   /* a runtime makes it, and its handles are not looked at */
    uint8_t failure; /* set by the wrapper: enum hs_failure */
    uint8_t pending_count;
    uint8_t leftovers;    /* enum hs_leftovers */
    uint32_t first_below; /* where the thread's log of lower handles stood when it began */
    uint32_t starts;      /* of the runtime, when this call began to stop it */
    struct hs_pending pending[HS_MAX_PENDING];
};

/* The wrapper's frame: enter, effects, the real call, returned, effects, leave. Effects may be
 * told only while the last of hs_enter and hs_returned said true. hs_leave must always run, also
 * when an exception passes. */
bool hs_enter(struct hs_call *call, struct hs_binding *binding);
void hs_check_late(struct hs_call *call); /* last before the real call, if `is_late` */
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
/* hs_create, unless the program owns the handle already: then hs_retain. */
void hs_acquire(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth);
/* The program has met a handle that is not its own. One that it knew already stays as it is. */
void hs_borrow(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth);
/* The handle is now `owner`'s and ends with it. With no owner it is the runtime's, and may end
 * unseen at any time. */
void hs_transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle owner);
/* The handle's owner has given it back to the program. */
void hs_reclaim(struct hs_call *call, struct hs_handle handle);

/* Ends what DIES_WITH `parent`, which itself lives on. */
void hs_reset(struct hs_call *call, struct hs_handle parent);

/* The parent that the handle was made in, or no handle. */
struct hs_handle hs_parent_of(struct hs_call *call, struct hs_handle handle);

/* Before the call that frees it: `parent` must be the one that the handle was made in. */
void hs_check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent);

/* --- Layers. What a lower layer creates or retains inside a hooked call belongs to the handle that
 * this call then creates or retains, with no effect written. */

/* After creating `handle` around a handle of a lower layer. If it takes the program's reference to
 * that, `owns` is true. */
void hs_wrap_native(struct hs_call *call, struct hs_handle handle, uint64_t native, bool owns);

/* Before every other effect: this call's counted handles are the very objects of the API `lower`,
 * with one count between them. If that API is tracked it does the counting, under this call's
 * name, and what this call creates is reported as this API's type. */
void hs_alias(struct hs_call *call, const char *lower);

/* --- An API with two interfaces to the same handles, of which the front one calls the other. */

/* Before every other effect: this call is recorded, and the calls of its own API that it makes are
 * muted. */
void hs_act_as_front(struct hs_call *call);
/* The module that makes this call has the front interface linked into it. */
void hs_note_front_in_caller(struct hs_call *call);
/* Before every other effect: mutes the call if a runtime makes it, or with `or_front_in_caller`, a
 * module that has the front interface linked in. */
void hs_mute_if_runtimes(struct hs_call *call, bool or_front_in_caller);
/* After a call that found the runtime not started. In a forked child, a linked front interface then
 * gives up before it passes on any handle, so its module is named as untracked. */
void hs_note_front_refused(struct hs_call *call);

/* --- The runtime itself. Once it has stopped, a call on it, or on a handle from before, is a
 * use-after-teardown. `count` is an HS_COUNTED type named "runtime" if starts and stops must pair
 * up, else NULL. */

enum hs_leftovers {
    HS_LEFTOVERS_LEAK,     /* handles that are alive at the stop are leaks */
    HS_LEFTOVERS_GO_STALE, /* they are leaks, and a new start does not make them usable again */
    HS_LEFTOVERS_END,      /* the stop ends them, with a teardown-order warning */
};

void hs_start_runtime(struct hs_call *call, struct hs_type *count); /* after the call */
void hs_stop_runtime(struct hs_call *call, struct hs_type *count, enum hs_leftovers leftovers);
/* After a shutdown call that forbids nothing. A later call is a note, unless it fails or crashes.
 */
void hs_wind_down_runtime(struct hs_call *call);
/* Before a call that is allowed while the runtime is stopped. */
void hs_allow_stopped(struct hs_call *call);

/* --- Functions that reach the program by other ways than the loader. */

/* Whether this call's API has a row of that name. */
bool hs_has_row(const struct hs_call *call, const char *name);

/* What to hand out in place of `real`, which is the function `name` of this call's API: a wrapper,
 * or `real` if there is no such row. */
hs_code hs_wrap_function(struct hs_call *call, const char *name, hs_code real);

/* The wrapper for `real`, if that is what its module exports as `name` or is a wrapper already.
 * Otherwise NULL. */
hs_code hs_wrap_export(const char *name, hs_code real);

/* A function of this call's API as a loaded library defines it, for a hook to ask a question with.
 * NULL if there is none. `*memo` saves the search, and starts as zero. */
struct hs_memo {
    _Atomic(const struct hs_runtime *) runtime;
    _Atomic uintptr_t offset;
};
hs_code hs_real_function(const struct hs_call *call, const char *name, struct hs_memo *memo);

/* The file of the module that defines the function being called. */
const char *hs_callee_path(const struct hs_call *call);

/* Names that module in the report as untracked. */
void hs_cannot_track(struct hs_call *call, const char *reason);

/* --- Callbacks. A hook passes the runtime a function of its own, with one of these as the user
 * data. The program's callback then counts as the program's code, whatever call it runs inside. */

struct hs_callback {
    hs_code function; /* the program's */
    void *data;
    struct hs_tracker *tracker;
    struct hs_life_ref held;
};

/* Before the call. `handle`, which may be none, is held until the callback is dropped. NULL if
 * there is no memory: then leave the arguments as they are. */
struct hs_callback *hs_make_callback(struct hs_call *call, struct hs_handle handle,
                                     hs_code function, void *data);
/* These may be called at any time, on any thread. Drop a callback once it can no longer run. */
struct hs_inside hs_enter_callback(void);
void hs_leave_callback(struct hs_inside entered);
void hs_drop_callback(struct hs_callback *callback);

#endif
