#include "shim/dependents.h"

#include <errno.h>

enum { FIRST_CAPACITY = 5, MAX_HOLDING_DEPTH = 16 };

/* The kernel gives no address of more than 48 bits unless it is asked for one. */
struct entry {
    uint64_t life : 48, listing : 16;
};

struct hs_dependents {
    uint32_t count, capacity;
    struct entry keeper; /* the last that was found to keep it alive, to be asked first */
    uint64_t has_bound;  /* some entry has been more than a keeper */
    struct entry entries[];
};

static size_t size_for(size_t capacity) {
    return sizeof(struct hs_dependents) + capacity * sizeof(struct entry);
}

static struct hs_life *life_of(struct entry entry) {
    return (struct hs_life *)(uintptr_t)entry.life;
}

static bool is_gone(struct entry entry) {
    return life_of(entry)->listing != entry.listing;
}

static void compact(struct hs_dependents *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!is_gone(list->entries[i]))
            list->entries[kept++] = list->entries[i];
    }
    list->count = (uint32_t)kept;
}

static bool is_dead(const struct hs_life *life) {
    return __atomic_load_n(&life->record->state, __ATOMIC_ACQUIRE) == LEDGER_DEAD &&
           !life->is_ending;
}

/* A dead dependent stays listed only for the sake of the next life at its address. */
static bool unlist_if_dead(const struct hs_life *locked, struct hs_life *dependent) {
    struct hs_lock *lock = dependent->shard == locked->shard ? NULL : &hs_shard_of(dependent)->lock;
    if (!is_dead(dependent) || (lock && !hs_try_lock(lock)))
        return false;
    bool is_still_dead = is_dead(dependent);
    if (is_still_dead)
        hs_unlist(dependent);
    if (lock)
        hs_unlock(lock);
    return is_still_dead;
}

bool hs_may_have_dependents(struct hs_life *life) {
    struct hs_dependents *list = life->extra->dependents;
    for (; list && list->count; list->count--) {
        struct entry last = list->entries[list->count - 1];
        if (!is_gone(last) && (hs_is_alive(life) || !unlist_if_dead(life, life_of(last))))
            return true;
    }
    return false;
}

bool hs_may_bind_dependents(struct hs_life *life) {
    const struct hs_dependents *list = life->extra->dependents;
    return list && list->has_bound && hs_may_have_dependents(life);
}

void hs_drop_dependents(struct hs_life *life) {
    struct hs_dependents *list = life->extra->dependents;
    if (list) {
        hs_free(&hs_shard_of(life)->arena, list, size_for(list->capacity));
        hs_extra_of(life)->dependents = NULL;
    }
}

/* The life's list with room for one more, or NULL. */
static struct hs_dependents *make_room(struct hs_life *life) {
    struct hs_dependents *list = life->extra->dependents;
    if (list && list->count < list->capacity)
        return list;
    /* Compacting would move entries under a thread that is going through them. */
    if (list && !life->is_ending)
        compact(list);
    if (list && list->count <= list->capacity / 2)
        return list;
    size_t capacity = list ? list->capacity * 2 + 3 : FIRST_CAPACITY;
    struct hs_dependents *larger = hs_allocate(&hs_shard_of(life)->arena, size_for(capacity));
    if (!larger)
        return NULL;
    larger->capacity = (uint32_t)capacity;
    larger->has_bound = list && list->has_bound;
    for (; list && larger->count < list->count; larger->count++)
        larger->entries[larger->count] = list->entries[larger->count];
    hs_drop_dependents(life);
    return hs_extra_of(life)->dependents = larger;
}

void hs_add_dependent(struct hs_tracker *tracker, struct hs_life *life, struct hs_life *dependent,
                      bool only_keeps_alive) {
    struct hs_dependents *list = hs_may_have_dependents(life) ? life->extra->dependents : NULL;
    bool is_listed = list && life_of(list->entries[list->count - 1]) == dependent;
    if (!is_listed && !(list = make_room(life))) {
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
        return;
    }
    if (!is_listed)
        list->entries[list->count++] = (struct entry){(uintptr_t)dependent, dependent->listing};
    list->has_bound |= !only_keeps_alive;
}

static struct hs_life *lock_entry(struct entry entry) {
    struct hs_life *life = life_of(entry);
    hs_lock(&hs_shard_of(life)->lock);
    if (!is_gone(entry))
        return life;
    hs_unlock_life(life);
    return NULL;
}

struct hs_life *hs_lock_next_dependent(struct hs_life_ref ref, size_t *cursor) {
    for (struct hs_life *life; (life = hs_lock_life(ref));) {
        const struct hs_dependents *list = life->extra->dependents;
        struct entry entry = {0};
        while (!entry.life && list && *cursor < list->count) {
            struct entry next = list->entries[(*cursor)++];
            if (!is_gone(next) && hs_is_alive(life_of(next)))
                entry = next;
        }
        hs_unlock_life(life);
        if (!entry.life)
            break;
        struct hs_life *dependent = lock_entry(entry);
        if (dependent && hs_is_alive(dependent))
            return dependent;
        if (dependent)
            hs_unlock_life(dependent);
    }
    return NULL;
}

/* The entry's life, if that is one that keeps `ref` alive. A new life has no link for a moment. */
static struct hs_life_ref keeper_of(struct hs_life_ref ref, struct entry entry) {
    struct hs_life *life = lock_entry(entry);
    if (!life)
        return (struct hs_life_ref){0};
    struct ledger_link parent = life->record->parent;
    bool keeps = life->record->relation == LEDGER_KEEPS_ALIVE &&
                 (!parent.handle || hs_links_to(parent, ref));
    struct hs_life_ref keeper = keeps ? hs_ref(life) : (struct hs_life_ref){0};
    hs_unlock_life(life);
    return keeper;
}

static void remember_keeper(struct hs_life_ref ref, struct entry keeper) {
    struct hs_life *life = hs_lock_life(ref);
    if (life && life->extra->dependents)
        life->extra->dependents->keeper = keeper;
    if (life)
        hs_unlock_life(life);
}

/* Goes from the newest entry down: compaction only moves entries down, so none is missed. */
static bool is_kept(struct hs_life_ref ref, unsigned depth) { /* NOLINT(misc-no-recursion) */
    size_t cursor = SIZE_MAX;
    for (struct hs_life *life; (life = hs_lock_life(ref));) {
        bool is_released = life->record->state == LEDGER_RELEASED;
        bool is_alive =
            hs_is_alive(life) || (depth && life->is_ending) || (is_released && life->extra->holds);
        const struct hs_dependents *list =
            is_released && hs_may_have_dependents(life) ? life->extra->dependents : NULL;
        struct entry entry = list && cursor == SIZE_MAX ? list->keeper : (struct entry){0};
        cursor = !list ? 0 : cursor < list->count ? cursor : list->count;
        if (list && cursor && !entry.life)
            entry = list->entries[--cursor];
        hs_unlock_life(life);
        if (is_alive || !entry.life)
            return is_alive;
        if (depth < MAX_HOLDING_DEPTH && is_kept(keeper_of(ref, entry), depth + 1)) {
            remember_keeper(ref, entry);
            return true;
        }
    }
    return false;
}

bool hs_is_held(struct hs_life_ref ref) {
    return is_kept(ref, 0);
}
