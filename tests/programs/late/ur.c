/* Starts and stops the real UR loader. */
#include "tests/support/cases.h"

#include <ur_api.h>

#define OK(call) CHECK((call) == 0)

static void use_adapter(void) {
    ur_adapter_handle_t adapter;
    uint32_t count = 0;
    if (urAdapterGet(1, &adapter, &count) == 0 && count) /* @used */
        OK(urAdapterRelease(adapter));
}

static void nested(void) {
    OK(urLoaderInit(0, NULL));
    if (fixed)
        OK(urLoaderInit(0, NULL));
    OK(urLoaderTearDown()); /* @torn_down */
    use_adapter();
    if (fixed)
        OK(urLoaderTearDown());
}

static void restarted(void) {
    for (int i = 0; i < 2; i++) {
        OK(urLoaderInit(0, NULL));
        use_adapter();
        OK(urLoaderTearDown()); /* @each_time */
    }
    if (!fixed)
        use_adapter();
}

static void torn_down_twice(void) {
    OK(urLoaderInit(0, NULL));
    OK(urLoaderTearDown());
    if (!fixed)
        urLoaderTearDown(); /* @surplus */
}

static void configured_between(void) {
    OK(urLoaderInit(0, NULL));
    OK(urLoaderTearDown());
    ur_loader_config_handle_t config;
    OK(urLoaderConfigCreate(&config));
    OK(urLoaderInit(0, config));
    OK(urLoaderTearDown());
    OK(urLoaderConfigRelease(config));
}

MAIN(CASE(nested), CASE(restarted), CASE(torn_down_twice), CASE(configured_between))
