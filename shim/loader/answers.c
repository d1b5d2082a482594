#include "shim/loader/answers.h"

#include "shim/base/system.h"

#define LOAD(member) atomic_load_explicit(&(member), memory_order_acquire)

enum { ANSWERS = 128, NAME_ROOM = 88 };

static struct answer {
    _Atomic uint64_t version; /* odd during a change */
    _Atomic uint64_t times_forgotten;
    _Atomic uintptr_t handle, caller, wrapper;
    _Atomic char name[NAME_ROOM];
} answers[ANSWERS];

static _Atomic uint64_t times_forgotten;

void hs_forget_answers(void) {
    times_forgotten++;
}

/* NULL for a lookup that is never remembered. */
static struct answer *place_for(const struct hs_lookup *lookup) {
    uint64_t hash = lookup->caller ^ (uintptr_t)lookup->handle;
    size_t length = 0;
    for (; lookup->name[length]; length++)
        hash = hash * 33 + (uint8_t)lookup->name[length];
    return lookup->version || length >= NAME_ROOM ? NULL : &answers[hs_mix(0, hash) % ANSWERS];
}

static bool has_name(const struct answer *answer, const char *name) {
    size_t at = 0;
    while (name[at] && LOAD(answer->name[at]) == name[at])
        at++;
    return LOAD(answer->name[at]) == name[at];
}

bool hs_recall_answer(struct hs_lookup *lookup) {
    const struct answer *answer = place_for(lookup);
    if (!answer)
        return false;
    uint64_t version = LOAD(answer->version) & ~UINT64_C(1);
    uintptr_t wrapper = LOAD(answer->wrapper);
    if (LOAD(answer->times_forgotten) != LOAD(times_forgotten) ||
        LOAD(answer->caller) != lookup->caller ||
        LOAD(answer->handle) != (uintptr_t)lookup->handle || !has_name(answer, lookup->name) ||
        LOAD(answer->version) != version)
        return false;
    lookup->wrapper = wrapper;
    return true;
}

void hs_remember_answer(const struct hs_lookup *lookup) {
    struct answer *answer = place_for(lookup);
    if (!answer)
        return;
    uint64_t version = LOAD(answer->version) | 1;
    HS_STORE(answer->version, version);
    HS_STORE(answer->times_forgotten, LOAD(times_forgotten));
    HS_STORE(answer->handle, (uintptr_t)lookup->handle);
    HS_STORE(answer->caller, lookup->caller);
    HS_STORE(answer->wrapper, lookup->wrapper);
    for (size_t at = 0; !at || lookup->name[at - 1]; at++)
        HS_STORE(answer->name[at], lookup->name[at]);
    HS_STORE(answer->version, version + 1);
}
