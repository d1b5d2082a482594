/* Gives an API the libraries that it has claimed: see shim/interface/drivers.h. */
#ifndef HANDLESAN_DRIVERS_H
#define HANDLESAN_DRIVERS_H

#include <stdbool.h>

struct hs_module;

/* Sets the `api` of a loaded module that has none, if it is a claimed driver. Needs no lock. */
void hs_judge_driver(struct hs_module *module);

/* Whether the module uses this claimed driver for another API, as libGLX does. */
bool hs_is_other_client(const struct hs_module *module, const struct hs_module *driver);

#endif
