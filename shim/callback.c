/* The program's callbacks, as hooks pass them to a runtime. */
#include "shim/life.h"
#include "shim/rule.h"

/* The memory outlives a fork, as the runtime's pointer to it does, so it is no tracker's. */
static struct hs_arena arena;

struct hs_callback *hs_make_callback(struct hs_call *call, struct hs_handle handle,
                                     hs_code function, void *data) {
    if (!hs_begin_update())
        return NULL;
    hs_lock(&hs_binding_lock);
    struct hs_callback *callback = hs_allocate(&arena, sizeof *callback);
    hs_unlock(&hs_binding_lock);
    if (callback) {
        *callback =
            (struct hs_callback){function, data, call->tracker, hs_ref_of(call->tracker, handle)};
        struct hs_life *life = hs_lock_life(callback->held);
        if (life) {
            hs_extra_of(life)->holds++;
            hs_unlock_life(life);
        }
    }
    hs_end_update();
    return callback;
}

void hs_drop_callback(struct hs_callback *callback) {
    if (!callback || !hs_begin_update())
        return;
    struct hs_life *life =
        callback->tracker == hs_current_tracker() ? hs_lock_life(callback->held) : NULL;
    if (life) {
        hs_extra_of(life)->holds--;
        hs_unlock_life(life);
    }
    hs_lock(&hs_binding_lock);
    hs_free(&arena, callback, sizeof *callback);
    hs_unlock(&hs_binding_lock);
    hs_end_update();
}

struct hs_inside hs_enter_callback(void) {
    struct hs_inside before = hs_thread.inside;
    hs_thread.inside =
        (struct hs_inside){.frame = (uintptr_t)__builtin_frame_address(0), .is_callback = true};
    return before;
}

void hs_leave_callback(struct hs_inside entered) {
    hs_thread.inside = entered;
}
