/* `ze CASE LOADER`. Calls the Level Zero loader as it goes away. */
#include "tests/programs/late/last.h"
#include "tests/support/cases.h"

#include <level_zero/ze_api.h>

#define OK(call) CHECK((call) == ZE_RESULT_SUCCESS)

void zelLoaderContextTeardown(void);

static void *loader;
static ze_context_handle_t context;
static ze_event_pool_handle_t pool;
static ze_event_handle_t event;

static void start(void) {
    loader = dlopen(arguments[0], RTLD_NOW);
    CHECK(loader);
    ze_driver_handle_t driver;
    ze_context_desc_t description = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    OK(FROM(loader, zeInit)(0));
    OK(FROM(loader, zeDriverGet)(&(uint32_t){1}, &driver));
    OK(FROM(loader, zeContextCreate)(driver, &description, &context));
}

static void destroy_context(void) {
    printf("%#x\n", FROM(loader, zeContextDestroy)(context)); /* @destroyed */
}

static void in_destructor(void) {
    start();
    if (fixed)
        destroy_context();
    else
        run_last(destroy_context);
}

/* In the shared loader this does nothing. */
static void after_context_teardown(void) {
    start();
    FROM(loader, zelLoaderContextTeardown)();
    destroy_context();
}

static void poll_event(void) {
    printf("%#x\n", FROM(loader, zeEventQueryStatus)(event)); /* @polled */
    OK(FROM(loader, zeEventDestroy)(event));
    OK(FROM(loader, zeEventPoolDestroy)(pool));
    OK(FROM(loader, zeContextDestroy)(context));
}

static void not_ready(void) {
    start();
    ze_event_pool_desc_t one = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .count = 1};
    ze_event_desc_t first = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    OK(FROM(loader, zeEventPoolCreate)(context, &one, 0, NULL, &pool));
    OK(FROM(loader, zeEventCreate)(pool, &first, &event));
    if (fixed)
        poll_event();
    else
        run_last(poll_event);
}

MAIN(CASE(in_destructor), CASE(after_context_teardown), CASE(not_ready))
