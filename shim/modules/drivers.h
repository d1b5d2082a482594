/* Gives an API the libraries that it has claimed: see shim/interface/drivers.h. */
#ifndef HANDLESAN_DRIVERS_H
#define HANDLESAN_DRIVERS_H

#include <stdbool.h>

struct hs_module;

/* If an API has claimed this module as its driver, and it belongs to no other, sets its `api` and
 * `is_driver`. Needs no lock. */
void hs_mark_if_claimed_driver(struct hs_module *module);

/* Whether the module uses this claimed driver for another API, as libGLX does. */
bool hs_is_other_client(const struct hs_module *module, const struct hs_module *driver);

#endif
