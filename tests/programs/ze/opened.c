/* Reaches the loader by dlopen and dlsym, as language bindings do. */
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <level_zero/ze_api.h>

#define CALL(name, ...)                                                                            \
    CHECK(((__typeof__(name) *)dlsym(loader, #name))(__VA_ARGS__) == ZE_RESULT_SUCCESS)

static void kept(void) {
    void *loader = dlopen(arguments[0], RTLD_NOW | RTLD_LOCAL);
    CHECK(loader);
    ze_driver_handle_t driver;
    ze_context_handle_t context;
    ze_context_desc_t description = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    CALL(zeInit, 0);
    CALL(zeDriverGet, &(uint32_t){1}, &driver);
    CALL(zeContextCreate, driver, &description, &context); /* @made */
    if (fixed)
        CALL(zeContextDestroy, context);
}

MAIN(CASE(kept))
