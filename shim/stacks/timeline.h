/* The teardown timeline: when runtimes started and stopped, libraries came and went, and whose
 * destructors ran. It keeps the latest LEDGER_MAX_EVENTS. Call these inside an update, with no lock
 * held. */
#ifndef HANDLESAN_TIMELINE_H
#define HANDLESAN_TIMELINE_H

#include "shim/modules/runtime.h"
#include "shim/stacks/site.h"

struct hs_timeline {
    struct hs_sites *sites;
    struct hs_lock lock; /* guards the rest */
    uint32_t count;      /* of all events so far */
    bool has_lost_steps;
    struct ledger_event last_repeated; /* the latest step that replaced a copy of itself */
    ledger_id events[LEDGER_MAX_EVENTS];
};

/* Initialises a zeroed timeline, and adds the earlier events that are still known: the loaded
 * libraries, and an exit that has begun. */
void hs_begin_timeline(struct hs_timeline *timeline, struct hs_sites *sites);

/* `runtime`, `module` and `site` may be NULL. */
void hs_add_event(struct hs_timeline *timeline, enum ledger_event_kind kind,
                  const struct hs_runtime *runtime, struct hs_module *module,
                  const struct hs_site *site);

/* Records that a destructor of `module` has begun. Consecutive destructors of one module are one
 * event. */
void hs_add_destructor_event(struct hs_timeline *timeline, struct hs_moment moment,
                             ledger_id module);

/* Names for the sites of events. These functions are not hooked by any API, so they have no row. */
extern const struct hs_function hs_dlopen_name, hs_dlclose_name, hs_exit_name;

#endif
