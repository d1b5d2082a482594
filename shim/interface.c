/* The shim's side of include/handlesan.h. */
#include "include/handlesan.h"
#include "shim/life.h"
#include "shim/thread.h"

static void ignore(const void *address) {
    struct hs_tracker *tracker = hs_current_tracker() ? hs_begin_update() : NULL;
    if (!tracker)
        return;
    /* The caller does not say which type, and a pointer can be a handle at several layers. */
    for (const struct hs_seen_type *seen = tracker->types; seen; seen = seen->next) {
        struct hs_handle handle = {seen->type, (uintptr_t)address};
        struct hs_shard *shard = hs_lock_shard(tracker, handle);
        struct hs_life *life = hs_find_life(shard, handle);
        if (life && hs_is_alive(life))
            life->record->flags |= LEDGER_HANDLE_IGNORED;
        hs_unlock(&shard->lock);
    }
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
};
