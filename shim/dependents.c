#include "shim/dependents.h"

#include <errno.h>

enum { FIRST_CAPACITY = 3, MAX_HOLDING_DEPTH = 16 };

struct hs_dependents {
    size_t count, capacity;
    struct hs_dependent entries[];
};

static size_t size_for(size_t capacity) {
    return sizeof(struct hs_dependents) + capacity * sizeof(struct hs_dependent);
}

/* Looks at a life in another shard without its lock. That can only err towards "not gone". */
static bool is_gone(struct hs_dependent entry) {
    const struct ledger_handle *record = entry.life->record;
    uint8_t state = __atomic_load_n(&record->state, __ATOMIC_ACQUIRE);
    if (__atomic_load_n(&record->generation, __ATOMIC_RELAXED) != entry.generation)
        return true;
    return state == LEDGER_DEAD && !entry.life->is_ending;
}

static void compact(struct hs_dependents *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!is_gone(list->entries[i]))
            list->entries[kept++] = list->entries[i];
    }
    list->count = kept;
}

bool hs_may_have_dependents(struct hs_life *life) {
    struct hs_dependents *list = life->dependents;
    while (list && list->count && is_gone(list->entries[list->count - 1]))
        list->count--;
    return list && list->count;
}

void hs_drop_dependents(struct hs_life *life) {
    if (life->dependents)
        hs_free(&life->shard->arena, life->dependents, size_for(life->dependents->capacity));
    life->dependents = NULL;
}

static bool make_room(struct hs_life *life) {
    struct hs_dependents *list = life->dependents;
    if (list && list->count < list->capacity)
        return true;
    /* Compacting would move entries under a thread that is going through them. */
    if (list && !life->is_ending)
        compact(list);
    if (list && list->count <= list->capacity / 2)
        return true;
    size_t capacity = list ? list->capacity * 2 + 1 : FIRST_CAPACITY;
    struct hs_dependents *larger = hs_allocate(&life->shard->arena, size_for(capacity));
    if (!larger)
        return false;
    larger->capacity = capacity;
    for (; list && larger->count < list->count; larger->count++)
        larger->entries[larger->count] = list->entries[larger->count];
    hs_drop_dependents(life);
    life->dependents = larger;
    return true;
}

void hs_add_dependent(struct hs_tracker *tracker, struct hs_life *life,
                      struct hs_life_ref dependent, bool keeps_alive) {
    if (hs_may_have_dependents(life)) {
        const struct hs_dependent *last = &life->dependents->entries[life->dependents->count - 1];
        if (last->life == dependent.life && last->generation == dependent.generation &&
            last->keeps_alive == keeps_alive)
            return;
    }
    if (make_room(life))
        life->dependents->entries[life->dependents->count++] =
            (struct hs_dependent){dependent.life, dependent.generation, keeps_alive};
    else
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
}

static struct hs_life_ref ref_of(struct hs_dependent entry) {
    return (struct hs_life_ref){entry.life, entry.generation};
}

struct hs_life *hs_lock_next_dependent(struct hs_life_ref ref, size_t *cursor) {
    for (struct hs_life *life; (life = hs_lock_life(ref));) {
        bool has_more = life->dependents && *cursor < life->dependents->count;
        struct hs_dependent entry =
            has_more ? life->dependents->entries[(*cursor)++] : (struct hs_dependent){0};
        hs_unlock_life(life);
        if (!has_more)
            break;
        struct hs_life *dependent = hs_lock_life(ref_of(entry));
        if (dependent && hs_is_alive(dependent))
            return dependent;
        if (dependent)
            hs_unlock_life(dependent);
    }
    return NULL;
}

/* Goes from the newest entry down: compaction only moves entries down, so none is missed. */
static bool is_kept(struct hs_life_ref ref, unsigned depth) { /* NOLINT(misc-no-recursion) */
    size_t cursor = SIZE_MAX;
    for (struct hs_life *life; (life = hs_lock_life(ref));) {
        bool is_alive = hs_is_alive(life) || (depth && life->is_ending) ||
                        (life->record->state == LEDGER_RELEASED && life->holds);
        size_t count = life->record->state == LEDGER_RELEASED && hs_may_have_dependents(life)
                           ? life->dependents->count
                           : 0;
        cursor = cursor < count ? cursor : count;
        struct hs_dependent entry =
            cursor ? life->dependents->entries[--cursor] : (struct hs_dependent){0};
        hs_unlock_life(life);
        if (is_alive || !entry.life)
            return is_alive;
        if (entry.keeps_alive && depth < MAX_HOLDING_DEPTH && is_kept(ref_of(entry), depth + 1))
            return true;
    }
    return false;
}

bool hs_is_held(struct hs_life_ref ref) {
    return is_kept(ref, 0);
}
