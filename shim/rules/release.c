#include "shim/rules/release.h"

#include "shim/handles/lingering.h"
#include "shim/handles/questions.h"
#include "shim/handles/recycling.h"
#include "shim/handles/repeats.h"
#include "shim/handles/tally.h"
#include "shim/handles/unseen.h"
#include "shim/rules/bad_free.h"
#include "shim/rules/ending.h"
#include "shim/rules/inherited.h"
#include "shim/rules/misuse.h"
#include "shim/rules/order.h"
#include "shim/rules/rule.h"
#include "shim/rules/use.h"

enum hs_ending { HS_RELEASE, HS_DESTROY, HS_CONSUME };

/* A release after a call's first, as when one call frees an array of blocks. Its memory is from the
 * stripe of its record. */
struct hs_further_release {
    struct hs_release release;
    struct hs_further_release *earlier;
};

/* --- After the real call */

__attribute__((noinline)) static void finish_with_lock(const struct hs_call *call,
                                                       const struct hs_release *release) {
    struct hs_record *record = hs_lock_record(release->ref);
    if (!record)
        return;
    if (release->counted)
        hs_count_ended(call->tracker, record);
    hs_finish_ending(call->tracker, record, !hs_is_internal(call));
}

/* With no extra a handle has no dependent, owner or tally, so its end needs no lock to finish.
 * `is_ending` keeps the record from being recycled meanwhile. Only another thread that retains and
 * releases the handle during the real call can clear that early, hence the second test. */
static inline bool needs_lock(const struct hs_release *release) {
    return HS_UNLIKELY(__atomic_load_n(&release->ref.record->extra, __ATOMIC_RELAXED) !=
                       &hs_no_extra) ||
           HS_UNLIKELY(hs_is_recycled(release->ref));
}

static inline void confirm(const struct hs_call *call, const struct hs_release *release) {
    struct hs_record *record = release->ref.record;
    if (HS_UNLIKELY(!release->is_last))
        return;
    if (HS_UNLIKELY(needs_lock(release))) {
        finish_with_lock(call, release);
        return;
    }
    HS_STORE(record->is_ending, false);
    if (HS_LIKELY(release->counted))
        hs_count_type_destroyed(call->tracker, release->type);
}

static void undo(const struct hs_call *call, const struct hs_release *release) {
    struct hs_record *record = hs_lock_record(release->ref);
    if (!record)
        return;
    struct ledger_handle *stored = record->stored;
    if (release->is_last) {
        HS_STORE(record->is_ending, false);
        record->cause = release->cause;
        stored->ended = release->ended;
        if (release->counted)
            hs_return_to_origin(record, release->counted);
    }
    /* The release was reported as too late, so the handle is no leak as well. */
    if (hs_thread.frame.has_error && hs_is_gone(call->binding))
        stored->flags |= LEDGER_HANDLE_IGNORED;
    /* Meanwhile another thread may have ended the handle, or been given its address. */
    if (record->is_indexed && (release->is_last || hs_is_alive(record))) {
        hs_untally(call, record);
        stored->references += release->references;
        hs_set_state(record, stored->references ? LEDGER_OWNED : release->state);
    } else {
        hs_stop_counting(call->tracker, record);
    }
    hs_unlock_record(record);
}

typedef void settler(const struct hs_call *call, const struct hs_release *release);

/* The latest goes first, so that each undo finds the record as its release left it. */
HS_RARE static void settle_further(struct hs_call *call, settler *settle) {
    for (struct hs_further_release *further; (further = call->further_releases);) {
        struct hs_stripe *stripe = hs_stripe_of(further->release.ref.record);
        call->further_releases = further->earlier;
        settle(call, &further->release);
        hs_lock(&stripe->lock);
        hs_free(&stripe->arena, further, sizeof *further);
        hs_unlock(&stripe->lock);
    }
}

HS_INLINE void settle_all(struct hs_call *call, settler *settle) {
    hs_mark_updating();
    if (HS_UNLIKELY(call->further_releases))
        settle_further(call, settle);
    settle(call, &call->release);
    hs_end_update();
    call->release.ref.record = NULL;
}

HS_HOT bool hs_confirm_releases(struct hs_call *call) {
    settle_all(call, confirm);
    return true;
}

void hs_undo_releases(struct hs_call *call) {
    settle_all(call, undo);
}

/* --- Before the real call */

/* Whether the program has created the handle and has its only reference, and nothing else is on
 * record of it. That is the usual case. Takes a locked record. */
HS_INLINE bool is_as_created(const struct hs_record *record) {
    const struct ledger_handle *stored = record->stored;
    return HS_LIKELY(stored->state == LEDGER_OWNED) && HS_LIKELY(stored->references == 1) &&
           HS_LIKELY(!stored->steps) && HS_LIKELY(record->extra == &hs_no_extra) &&
           HS_LIKELY(!record->is_torn_down) &&
           HS_LIKELY(record->cause == LEDGER_NO_CAUSE && record->rest_state == LEDGER_RELEASED);
}

/* Takes the program's references off the record at `place`, notes in `release` how to undo that,
 * and unlocks the place. `is_fast_path` promises that the record is_as_created and that the call is
 * simple, so the steps that cannot apply are left out. */
HS_INLINE void give_up(struct hs_call *call, struct hs_place place, enum hs_ending how,
                       struct hs_release *release, bool is_fast_path) {
    struct hs_record *record = place.record;
    struct ledger_handle *stored = record->stored;
    const struct hs_site *site = call->site;
    release->ref = hs_ref(record);
    release->type = stored->type;
    release->ended = stored->ended;
    release->references = is_fast_path || how == HS_RELEASE ? 1 : stored->references;
    release->state = is_fast_path ? LEDGER_OWNED : stored->state;
    release->cause = is_fast_path ? LEDGER_NO_CAUSE : record->cause;
    if (is_fast_path)
        stored->own_references--;
    else
        hs_tally(call, record, true);
    if (!is_fast_path && how == HS_RELEASE &&
        (stored->references > 1 || record->rest_state != LEDGER_RELEASED)) {
        release->is_last = false;
        /* If others had the handle before the program retained it, they still do. */
        if (--stored->references == 0)
            hs_set_state(record, record->rest_state);
        hs_unlock_place(place);
        return;
    }
    release->is_last = true;
    release->counted = (uint8_t)hs_leave_origin(place.stripe, record);
    hs_mark_ended(record, how == HS_RELEASE ? LEDGER_RELEASED : LEDGER_DEAD,
                  how == HS_CONSUME ? LEDGER_WAS_CONSUMED : LEDGER_WAS_RELEASED, site->id);
    if (HS_UNLIKELY(!atomic_load_explicit(&site->has_released, memory_order_relaxed)))
        hs_find_lingering(call, record);
    if (is_fast_path || record->extra == &hs_no_extra) {
        hs_unlock_place(place);
        return;
    }
    HS_SET_EXTRA(record, other_type, 0);
    bool affects_dependents = hs_end_may_affect_dependents(record);
    hs_unlock_place(place);
    if (HS_UNLIKELY(call->tracker->question.about))
        hs_wait_for_answer(call->tracker, record);
    if (affects_dependents)
        hs_check_order(call, release->ref);
}

/* give_up for a release that is not the call's first, or that no failure undoes. */
__attribute__((noinline)) static bool give_up_further(struct hs_call *call, struct hs_place place,
                                                      enum hs_ending how) {
    struct hs_further_release *further =
        how == HS_CONSUME ? NULL : hs_allocate(&place.stripe->arena, sizeof *further);
    struct hs_release at_once, *release = further ? &further->release : &at_once;
    give_up(call, place, how, release, false);
    if (further) {
        further->earlier = call->further_releases;
        call->further_releases = further;
    } else {
        confirm(call, release);
    }
    return release->is_last;
}

/* Ends, or releases, the handle at `place`, and unlocks that. Returns whether the handle ends. */
HS_INLINE bool end_at(struct hs_call *call, struct hs_place place, enum hs_ending how) {
    if (how == HS_CONSUME || HS_UNLIKELY(call->release.ref.record))
        return give_up_further(call, place, how);
    call->further_releases = NULL;
    give_up(call, place, how, &call->release, false);
    return call->release.is_last;
}

/* Ends a handle that is not simply the program's: it has no record, the record speaks against the
 * call, or it stands for several handles. */
__attribute__((noinline)) static bool end_doubtful(struct hs_call *call, struct hs_handle handle,
                                                   enum hs_ending how) {
    if (!hs_type_id(call->tracker, handle.type))
        return false;
    if (!hs_ref_of(call, handle).record) {
        hs_check_inherited(call, handle);
        if ((handle.type->flags & HS_RANGE) && hs_check_unknown_block(call, handle))
            return false;
    } else {
        hs_adopt_if_created_again(call, handle);
    }
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_record *record = place.record;
    enum ledger_state state = record ? record->stored->state : LEDGER_VACANT;
    struct hs_misuse misuse = {0};
    struct hs_ref owner = {0};
    bool has_proof = false;

    if (!record) {
        place.record = how == HS_RELEASE ? NULL : hs_adopt(call, place, handle);
    } else if (record->is_torn_down || (state != LEDGER_OWNED && state != LEDGER_ADOPTED)) {
        if (record->is_torn_down)
            record->stored->flags |= LEDGER_HANDLE_IGNORED;
        misuse = hs_describe_misuse(record, LEDGER_DOUBLE_RELEASE);
        misuse.incident.site = call->site->id;
        has_proof = hs_has_proof(call, handle) && !hs_is_runtimes_own_order(call, record);
        /* The record stands if it is proof, or if the runtime can be asked to settle the matter. */
        if (has_proof || hs_unseen_ways(handle.type, call->binding->runtime) == HS_CREATED_UNSEEN)
            place.record = NULL;
        else if (state == LEDGER_BORROWED) /* its owner may have given it back unseen */
            owner = hs_taker_of(record);
        else /* it may be a new object */
            place.record = hs_adopt(call, place, handle);
    } else if (hs_misuse_at_end(record) && (how != HS_RELEASE || record->stored->references == 1)) {
        misuse = *hs_misuse_at_end(record);
        has_proof = misuse.incident.cause == LEDGER_ENDED_BEFORE_OWNER &&
                    hs_type_gives_proof(call, handle.type);
    }

    if (place.record && hs_is_repeated(place.record))
        how = HS_RELEASE;
    bool is_last = false;
    /* How many references an adopted handle has is not known, so a release tells nothing. */
    if (place.record && (how != HS_RELEASE || place.record->stored->state == LEDGER_OWNED))
        is_last = end_at(call, place, how);
    else
        hs_unlock_place(place);

    if (misuse.incident.kind) {
        hs_expect_misuse_at_end(owner, &misuse);
        hs_report_or_suspect(call, misuse, has_proof);
    }
    return is_last;
}

/* Takes the handle's locked stripe, and ends the update. */
__attribute__((noinline)) HS_HOT static bool end_in(struct hs_call *call, struct hs_handle handle,
                                                    struct hs_stripe *stripe, enum hs_ending how) {
    struct hs_place place = hs_find_place(stripe, hs_key_in(call, handle));
    const struct hs_record *record = place.record;
    bool is_programs = HS_LIKELY(record) && HS_LIKELY(record->stored->state == LEDGER_OWNED) &&
                       HS_LIKELY(!record->is_torn_down) && HS_LIKELY(!hs_misuse_at_end(record)) &&
                       (how == HS_RELEASE || HS_LIKELY(!hs_is_repeated(record)));
    if (HS_UNLIKELY(!is_programs))
        hs_unlock_place(place);
    bool is_last = is_programs ? end_at(call, place, how) : end_doubtful(call, handle, how);
    hs_end_update();
    return is_last;
}

HS_INLINE bool end(struct hs_call *call, struct hs_handle handle, enum hs_ending how) {
    if (HS_UNLIKELY(!hs_is_recorded(call, handle)))
        return false;
    hs_mark_updating();
    if (HS_UNLIKELY(!hs_site_of(call))) {
        hs_end_update();
        return false;
    }
    struct hs_stripe *stripe = hs_lock_stripe_of(call->tracker, handle);
    struct hs_record *record = hs_latest_record(stripe, handle, 0);
    if (how == HS_CONSUME || HS_UNLIKELY(!record) || HS_UNLIKELY(!call->is_simple) ||
        HS_UNLIKELY(call->release.ref.record) || !is_as_created(record))
        return end_in(call, handle, stripe, how);
    call->further_releases = NULL;
    give_up(call, (struct hs_place){stripe, record}, how, &call->release, true);
    hs_end_update();
    return true;
}

HS_HOT bool hs_record_release(struct hs_call *call, struct hs_handle handle) {
    return end(call, handle, HS_RELEASE);
}

HS_HOT void hs_record_destroy(struct hs_call *call, struct hs_handle handle) {
    end(call, handle, HS_DESTROY);
}

void hs_consume(struct hs_call *call, struct hs_handle handle) {
    end(call, handle, HS_CONSUME);
    hs_skip_use(call, handle);
}
