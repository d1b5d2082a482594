#include "shim/scopes.h"

#include "shim/binding.h"
#include "shim/census.h"
#include "shim/misuse.h"
#include "shim/publish.h"
#include "shim/shard.h"
#include "shim/thread.h"

#include <errno.h>

/* A scope makes no tracker, and outlives a fork, so its memory is no tracker's. */
static struct hs_arena arena;

struct hs_scope {
    struct hs_scope *outer;
    const struct hs_tracker *tracker; /* that `name_id` and `made` belong to */
    ledger_id name_id;
    struct hs_life_ref *made;
    size_t count, capacity, size, pauses;
    char name[];
};

/* Scopes that got no memory are only counted, so that the ends still match. */
static __thread size_t lost_depth;

static void *allocate(size_t size) {
    bool was_updating = hs_lock_bindings();
    void *memory = hs_allocate(&arena, size);
    hs_unlock_bindings(was_updating);
    return memory;
}

static void give_back(void *memory, size_t size) {
    bool was_updating = hs_lock_bindings();
    hs_free(&arena, memory, size);
    hs_unlock_bindings(was_updating);
}

void hs_begin_scope(const char *name) {
    size_t length = slice_of(name).length, size = sizeof(struct hs_scope) + length + 1;
    struct hs_scope *scope = lost_depth || hs_thread.is_updating ? NULL : allocate(size);
    if (!scope) {
        lost_depth++;
        return;
    }
    memcpy(scope->name, name ? name : "", length);
    scope->size = size;
    scope->outer = hs_thread.scope;
    hs_thread.scope = scope;
}

void hs_pause_scope(void) {
    if (hs_thread.scope)
        hs_thread.scope->pauses++;
}

void hs_resume_scope(void) {
    if (hs_thread.scope && hs_thread.scope->pauses)
        hs_thread.scope->pauses--;
}

static bool is_still_owned(struct hs_life_ref ref) {
    struct hs_life *life = hs_lock_life(ref);
    bool is_owned = life && (life->standing || life->record->state == LEDGER_OWNED);
    if (life)
        hs_unlock_life(life);
    return is_owned;
}

static bool make_room(struct hs_scope *scope) {
    size_t kept = 0;
    for (size_t i = 0; i < scope->count; i++) {
        if (is_still_owned(scope->made[i]))
            scope->made[kept++] = scope->made[i];
    }
    scope->count = kept;
    if (kept < scope->capacity / 2)
        return true;
    size_t capacity = scope->capacity ? scope->capacity * 2 : 16;
    struct hs_life_ref *larger = allocate(capacity * sizeof *larger);
    if (!larger)
        return false;
    for (size_t i = 0; i < kept; i++)
        larger[i] = scope->made[i];
    give_back(scope->made, scope->capacity * sizeof *larger);
    scope->made = larger;
    scope->capacity = capacity;
    return true;
}

static void remember(struct hs_tracker *tracker, struct hs_scope *scope, struct hs_life_ref ref) {
    if (scope->tracker != tracker) {
        scope->tracker = tracker;
        scope->name_id = hs_text_id(tracker, slice_of(scope->name));
        scope->count = 0;
    }
    if (scope->count < scope->capacity || make_room(scope))
        scope->made[scope->count++] = ref;
    else
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
}

void hs_add_to_scope(struct hs_tracker *tracker, struct hs_life_ref ref) {
    if (hs_thread.scope->pauses)
        return;
    remember(tracker, hs_thread.scope, ref);
    struct hs_life *life = hs_lock_life(ref);
    if (life) {
        life->record->scope = hs_thread.scope->name_id;
        hs_unlock_life(life);
    }
}

/* Whether it is alive only because another handle from this scope is. */
static bool is_held_within(struct hs_tracker *tracker, struct hs_handle parent, ledger_id scope) {
    struct hs_life *life = hs_lock_life(hs_ref_of(tracker, parent));
    bool is_held = life && life->record->state == LEDGER_OWNED && life->record->scope == scope;
    if (life)
        hs_unlock_life(life);
    return is_held;
}

/* Whether the handle has outlived the scope. It is reported for the first that it outlives. */
static bool judge(struct hs_tracker *tracker, const struct hs_scope *scope,
                  struct hs_life_ref ref) {
    struct hs_life *life = hs_lock_life(ref);
    if (!life)
        return false;
    hs_weed(tracker, life);
    struct ledger_handle *record = life->record;
    bool has_outlived = record->generation == ref.generation && record->state == LEDGER_OWNED &&
                        !(record->flags & LEDGER_HANDLE_IGNORED);
    bool is_proven = has_outlived && hs_is_proven_alive(life);
    bool is_news = has_outlived && !(record->flags & LEDGER_HANDLE_OUTLIVED);
    struct hs_doubt finding = {.incident = {.kind = LEDGER_OUTLIVES_SCOPE,
                                            .severity = is_proven ? LEDGER_WARNING : LEDGER_NOTE,
                                            .type = record->type,
                                            .site = record->created,
                                            .scope = scope->name_id},
                               .threads.site = record->thread};
    /* What a higher runtime makes for its caches is not the scope's to release. */
    bool is_cached = (record->flags & LEDGER_HANDLE_MANAGED) && (life->type->flags & HS_CACHED);
    struct hs_handle parent =
        record->relation == LEDGER_DIES_WITH ? life->parent : (struct hs_handle){0};
    uint64_t bytes = record->bytes;
    if (is_news)
        record->flags |= LEDGER_HANDLE_OUTLIVED;
    hs_unlock_life(life);
    if (is_news && !is_cached && !is_held_within(tracker, parent, scope->name_id))
        hs_record_misuse(tracker, &finding, bytes);
    return is_proven && !is_cached;
}

static void pop(struct hs_scope *scope) {
    hs_thread.scope = scope->outer;
    give_back(scope->made, scope->capacity * sizeof *scope->made);
    give_back(scope, scope->size);
}

size_t hs_end_scope(void) {
    struct hs_scope *scope = hs_thread.scope;
    if (lost_depth || !scope || hs_thread.is_updating) {
        lost_depth -= lost_depth > 0;
        return 0;
    }
    size_t alive = 0;
    struct hs_tracker *tracker =
        scope->tracker && scope->tracker == hs_current_tracker() ? hs_begin_update() : NULL;
    for (size_t i = 0; tracker && i < scope->count; i++) {
        alive += judge(tracker, scope, scope->made[i]);
        if (scope->outer && !scope->outer->pauses && is_still_owned(scope->made[i]))
            remember(tracker, scope->outer, scope->made[i]);
    }
    if (tracker)
        hs_end_update();
    pop(scope);
    return alive;
}

void hs_abandon_scopes(void) {
    while (hs_thread.scope)
        pop(hs_thread.scope);
}
