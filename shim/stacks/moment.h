/* A moment is when a call is made: the thread's phase, such as start-up, exit or a dlclose, and the
 * destructor that it is running. Calls from one stack at different moments are different sites. */
#ifndef HANDLESAN_MOMENT_H
#define HANDLESAN_MOMENT_H

#include "shim/base/system.h"
#include "shim/modules/modules.h"
#include "shim/stacks/thread_state.h"

struct hs_destructor {
    enum ledger_destructor kind;
    bool is_entry; /* `address` is the function itself, and not just somewhere in its module */
    uintptr_t address;
};

struct hs_moment {
    enum ledger_phase phase;
    struct hs_destructor destructor; /* the last that this thread began, in this phase */
};

/* The calling thread's current moment. Call it with no lock held, since it may call the C++
 * runtime. */
struct hs_moment hs_moment(void);

/* Packs a moment into a number. Different moments get different numbers. */
static inline uint64_t hs_key_of(struct hs_moment moment) {
    return moment.destructor.address << 8 | moment.destructor.kind << 5 |
           moment.destructor.is_entry << 4 | moment.phase;
}
enum { HS_UNWINDING_KEY = 1 << 3 };

/* These keep the thread's struct hs_moment_summary up to date. */
extern _Atomic uint64_t hs_phase_changes __attribute__((visibility("hidden")));
__attribute__((cold)) void hs_summarise_moment(void);

/* Whether an exception is in flight. The summary must be valid. */
static inline bool hs_is_unwinding(void) {
    return HS_UNLIKELY(*hs_stack_state.moment.uncaught_count);
}

/* A key for the current moment, from the summary. As for hs_moment, no lock may be held. */
static inline uint64_t hs_moment_key(void) {
    if (hs_stack_state.moment.changes != hs_phase_changes)
        hs_summarise_moment();
    return hs_stack_state.moment.key | (hs_is_unwinding() ? HS_UNWINDING_KEY : 0);
}

/* The fast test for the common case: the main phase, with no destructor running and no exception in
 * flight. It returns false while the summary is stale. */
static inline bool hs_is_ordinary_moment(void) {
    return HS_LIKELY(hs_stack_state.moment.changes == hs_phase_changes) &&
           HS_LIKELY(hs_stack_state.moment.key == LEDGER_MAIN) && !hs_is_unwinding();
}

static inline bool hs_is_teardown_phase(enum ledger_phase phase) {
    return phase == LEDGER_EXIT || phase == LEDGER_DLCLOSE;
}

extern _Atomic(enum ledger_phase) hs_phase_of_process __attribute__((visibility("hidden")));

static inline enum ledger_phase hs_process_phase(void) {
    return hs_phase_of_process;
}

bool hs_is_exiting_thread(void);
bool hs_is_main_thread(void);

/* These change the calling thread's moment. hs_enter_main and hs_enter_exit, in
 * shim/process/events.h, call the first two and also update the ledger. */
void hs_set_main_phase(void);
void hs_set_exit_phase(void);
void hs_enter_thread_exit(void);
void hs_enter_destructor(struct hs_destructor destructor);
/* Returns what to pass to hs_leave_dlclose. */
struct hs_moment hs_enter_dlclose(void);
void hs_leave_dlclose(struct hs_moment before);

/* These keep track of the C++ runtime, which knows whether an exception is unwinding the stack. */
void hs_phase_module_loaded(struct hs_module *module);
void hs_phase_module_unloaded(struct hs_module *module);

#endif
