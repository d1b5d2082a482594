/* The teardown timeline. It holds the latest events, up to a bound. None of these makes a tracker:
 * a process that calls no runtime has no timeline. */
#ifndef HANDLESAN_TIMELINE_H
#define HANDLESAN_TIMELINE_H

#include "shim/modules.h"
#include "shim/site.h"
#include "shim/tracker.h"

/* Inside an update, with no lock held. `runtime`, `module` and `site` may be NULL. */
void hs_add_event(struct hs_tracker *tracker, enum ledger_event_kind kind,
                  const struct hs_runtime *runtime, struct hs_module *module,
                  const struct hs_site *site);
/* Adds what happened before the tracker was made, as far as that is still known. */
void hs_begin_timeline(struct hs_tracker *tracker);

/* Begins an update, if there is a tracker. */
struct hs_tracker *hs_begin_update_if_tracking(void);

/* These begin their own update. */

/* The present stack, as a call of `name` in `library`; or NULL. */
struct hs_site *hs_timeline_site(const struct hs_function *name, struct hs_module *library);
void hs_timeline_event(enum ledger_event_kind kind, struct hs_module *module,
                       const struct hs_site *site);
/* This thread has begun the destructor that hs_moment names. */
void hs_timeline_destructor(void);

/* The names of what is no hooked function. */
extern const struct hs_function hs_dlopen_name, hs_dlclose_name, hs_exit_name;

#endif
