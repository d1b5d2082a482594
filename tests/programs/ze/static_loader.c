/* A model of a loader that is linked into the program, which no distribution ships. It has the real
 * one's entry point, reads one of its variables, and calls the driver through a table. */
#include <level_zero/ze_ddi.h>
#include <stdlib.h>

static ze_driver_dditable_t drivers;
static ze_context_dditable_t contexts;

ze_result_t zeLoaderInit(void) {
    if (getenv("ZE_ENABLE_LOADER_INTERCEPT"))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    ze_result_t result = zeGetDriverProcAddrTable(ZE_API_VERSION_CURRENT, &drivers);
    return result ? result : zeGetContextProcAddrTable(ZE_API_VERSION_CURRENT, &contexts);
}

ze_result_t zeInit(ze_init_flags_t flags) {
    return flags ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE : zeLoaderInit();
}

ze_result_t zeDriverGet(uint32_t *pCount, ze_driver_handle_t *phDrivers) {
    return drivers.pfnGet(pCount, phDrivers);
}

ze_result_t zeContextCreate(ze_driver_handle_t hDriver, const ze_context_desc_t *desc,
                            ze_context_handle_t *phContext) {
    return contexts.pfnCreate(hDriver, desc, phContext);
}
