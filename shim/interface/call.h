/* A hooked call in progress: how a wrapper enters and leaves one, and who made it. */
#ifndef HANDLESAN_INTERFACE_CALL_H
#define HANDLESAN_INTERFACE_CALL_H

#include "shim/interface/api.h"

/* Who made a call. The program must release what the first two kinds of caller create. */
enum hs_caller {
    HS_PROGRAM,
    /* A higher runtime's library, on behalf of a program's object that has no hooks. libsycl
     * creates a cl_command_queue for a sycl::queue in this way. */
    HS_RUNTIME_FOR_PROGRAM,
    /* A runtime, inside one of its own hooked calls or for its own caches. */
    HS_RUNTIME_ITSELF,
    /* Code between the program and the runtime, which passes on a call that is recorded already or
     * does its own housekeeping, as CUDA's runtime API does over the driver API. The shim ignores
     * the call's handles. */
    HS_GO_BETWEEN,
};

/* What a call's result means. If a call fails in any way, the shim undoes its releases. */
enum hs_outcome {
    HS_OK,
    HS_FAILED,
    /* The runtime's teardown could explain the failure, if that has begun. */
    HS_MAYBE_TOO_LATE,
    /* The runtime says that it is shutting down. The call gets a warning. */
    HS_TOO_LATE,
    /* The runtime rejected a handle, which proves a misuse that the call was suspected of. */
    HS_BAD_HANDLE,
    /* The runtime rejected a context, which proves a wrong-context that the call was suspected of.
     * Its teardown could explain that too. */
    HS_BAD_CONTEXT,
    /* The runtime does not say why the call failed, so any misuse that the call was suspected of
     * explains that. So could its teardown. */
    HS_REFUSED,
    /* Every call fails from here on, as after a kernel fault in CUDA. A handle that the call failed
     * to free is not a leak. */
    HS_BROKEN,
};

/* --- Hooks do not change the structures below. They are defined here because they live on a
 * wrapper's stack. */

/* A reference to a handle record. Records are recycled, so it is valid only while the record has
 * this generation. */
struct hs_ref {
    struct hs_record *record;
    uint32_t generation;
};

/* A release that was recorded before the real call, with what is needed to undo it if that call
 * fails. */
struct hs_release {
    struct hs_ref ref;
    ledger_id type, ended;
    uint32_t references; /* how many were given up */
    uint8_t state, cause, counted;
    bool is_last; /* it ends the handle */
};

/* The hooked call or the callback that a thread is inside. Each call keeps a copy of the frame
 * around it, and not a pointer, because longjmp can leave a call without telling the shim. */
struct hs_frame {
    struct hs_binding *binding;   /* NULL in a callback, and outside every call */
    uintptr_t address;            /* of the struct hs_call, or in the callback's stack; or 0 */
    struct hs_site *program_site; /* of the program's own call, once that has been looked up */
    ledger_id name;               /* of the innermost hooked function */
    uint8_t caller;               /* enum hs_caller, as far as the nesting of calls tells */
    bool is_nested;               /* in another hooked call */
    bool is_under_higher_call;
    bool has_error;
};

/* What a call has to do with its runtime's teardown. */
enum hs_teardown_role {
    HS_NO_ROLE,
    HS_MAY_BE_LATE,      /* the runtime has stopped or is winding down; hs_check_late decides */
    HS_LATE_IF_IT_FAILS, /* the library's destructors have run, which it may survive */
    HS_WINDS_DOWN,
    HS_STOPS,
    HS_UNTRACKED, /* the shim only passes the call on */
};

/* The members from `outer` up to `traits` start as zero, and are cleared together. */
struct hs_call {
    struct hs_tracker *tracker; /* NULL if the call is not tracked */
    const struct hs_call *self; /* while the call is in progress */
    struct hs_binding *binding;
    struct hs_binding *name; /* the function that reports name: see shim/rules/rule.h */
    struct hs_frame outer;
    struct hs_site *site;     /* NULL until a rule needs the stack */
    uint64_t scope;           /* see hs_within */
    struct hs_handle checked; /* an effect has checked it, so hs_use skips it */
    struct hs_handle subject; /* the first handle that the call is given */
    union {
        struct {
            uint8_t caller; /* enum hs_caller */
            uint8_t role;   /* enum hs_teardown_role */
            /* The program itself makes the call, outside any other, on a runtime that is not
             * `is_special`, and no misuse has been found or suspected in it. The rules skip the
             * steps that then cannot apply. */
            bool is_simple;
            bool has_suspicion : 1;
            bool may_checkpoint : 1;
            uint32_t first_nested; /* the length of the thread's list of nested handles */
        };
        uint64_t traits; /* all of those, to be set or compared at once */
    };
    uint64_t submitted_at;     /* from hs_begin_submission on */
    uint32_t starts;           /* the runtime's count of starts, for HS_STOPS */
    uint8_t leftovers;         /* enum hs_leftovers, for HS_STOPS */
    struct hs_release release; /* the first; `ref.record` is NULL if there is none */
    struct hs_further_release *further_releases; /* valid only if there is a first */
};

/* --- A wrapper runs, in order: hs_enter, effects, hs_check_late, the real call, hs_returned,
 * effects and hs_leave. Each group of effects runs only if the hs_enter or hs_returned before it
 * returned true. hs_leave must always run, even when an exception passes through. */

bool hs_enter(struct hs_call *call, struct hs_binding *binding);
void hs_check_late(struct hs_call *call); /* only if the role is HS_MAY_BE_LATE */
bool hs_returned(struct hs_call *call, enum hs_outcome outcome);
void hs_leave(struct hs_call *call);

/* --- Who made the call */

/* Returns who made the call. This unwinds the stack if no rule has done so yet. */
enum hs_caller hs_caller_of(struct hs_call *call);

/* Marks the caller as HS_GO_BETWEEN. Call it before every other effect. */
void hs_pass_over(struct hs_call *call);

/* The name of the function of the same API that this call is directly inside, or NULL. */
const char *hs_outer_function(const struct hs_call *call);

/* A folder of hooks can mark the modules that call its API, for instance those that have part of
 * the runtime linked in. Each API has a mark of its own. */
void hs_mark_calling_module(struct hs_call *call);
bool hs_is_calling_module_marked(struct hs_call *call);

/* --- The process */

bool hs_is_forked_child(const struct hs_call *call);
bool hs_is_exiting(void);

/* Records the module that defines the function as untracked, with a reason for the report. */
void hs_cannot_track(struct hs_call *call, const char *reason);

/* Records that the process has reached this limit, which the report mentions. Safe at any time. */
void hs_note_limit(enum ledger_limit limit);

/* Whether the word at this address can be read. It costs a system call. */
bool hs_readable(uintptr_t address);

#endif
