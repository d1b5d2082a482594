/* Leaks a context, through a loader that is linked in. */
#include <level_zero/ze_api.h>
#include <stdio.h>

int main(void) {
    ze_driver_handle_t driver;
    ze_context_handle_t context;
    ze_context_desc_t description = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    if (zeInit(0) || zeDriverGet(&(uint32_t){1}, &driver) ||
        zeContextCreate(driver, &description, &context))
        return 1;
    puts("made");
}
