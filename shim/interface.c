/* The shim's side of include/handlesan.h. */
#include "include/handlesan.h"
#include "shim/annotations.h"
#include "shim/life.h"
#include "shim/thread.h"

static void ignore(const void *address) {
    struct hs_tracker *tracker = hs_current_tracker() ? hs_begin_update() : NULL;
    if (!tracker)
        return;
    hs_ignore_address(tracker, (uintptr_t)address);
    hs_end_update();
}

static void disable(void) {
    hs_thread.disabled++;
}

static void enable(void) {
    hs_thread.disabled -= hs_thread.disabled > 0;
}

HS_EXPORT const struct handlesan_interface handlesan_interface_1 = {
    .size = sizeof(struct handlesan_interface),
    .ignore = ignore,
    .disable = disable,
    .enable = enable,
    .annotate = hs_annotate,
};
