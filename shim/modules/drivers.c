#include "shim/modules/drivers.h"

#include "common/file_pattern.h"
#include "shim/interface/drivers.h"
#include "shim/modules/modules.h"
#include "shim/modules/registry.h"
#include "shim/modules/runtime.h"

#include <limits.h>

/* The patterns of each API, by its index. */
static struct {
    const char *_Atomic drivers, *_Atomic other_clients;
} claims[sizeof(hs_api_set) * CHAR_BIT];
static _Atomic hs_api_set claimants;

void hs_mark_if_claimed_driver(struct hs_module *module) {
    for (hs_api_set apis = claimants; apis && !module->api; apis &= apis - 1) {
        int index = __builtin_ctzll(apis);
        if (file_name_matches(module->path, claims[index].drivers)) {
            module->is_driver = true;
            module->api = hs_api_numbered((size_t)index);
            module->cached_id = 0; /* a record that it has in the ledger is out of date */
        }
    }
}

bool hs_is_other_client(const struct hs_module *module, const struct hs_module *driver) {
    return file_name_matches(module->path, claims[hs_number_of(driver->api)].other_clients);
}

void hs_claim_drivers(struct hs_call *call, const char *patterns, const char *other_clients) {
    const struct hs_api *api = call->binding->runtime->api;
    if (claimants & api->bit)
        return;
    claims[hs_number_of(api)].drivers = patterns;
    claims[hs_number_of(api)].other_clients = other_clients;
    claimants |= api->bit;
    unsigned load_order = 0;
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));)
        hs_mark_if_claimed_driver(module);
}
