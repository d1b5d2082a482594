#include "shim/ending.h"

#include "shim/counts.h"
#include "shim/dependents.h"
#include "shim/inherited.h"
#include "shim/late.h"
#include "shim/misuse.h"
#include "shim/order.h"
#include "shim/rule.h"
#include "shim/site.h"
#include "shim/tally.h"

/* A handle that ends while it has an owner is freed again when the owner ends. */
static void leave_doubt_with(struct hs_life_ref owner_ref, struct hs_doubt doubt) {
    struct hs_life *owner = hs_lock_life(owner_ref);
    if (!owner)
        return;
    struct hs_extra *extra = hs_extra_of(owner);
    if (!extra->doubt && (extra->doubt = hs_allocate(&hs_shard_of(owner)->arena, sizeof doubt)))
        *extra->doubt = doubt;
    hs_unlock_life(owner);
}

/* Marks a locked dependent as ended if it ends with `ended`, and says whether it does. */
static bool take_along(struct hs_life *dependent, struct hs_life_ref ended, ledger_id site,
                       ledger_id first_type, bool is_orphaning) {
    const struct ledger_handle *record = dependent->record;
    bool has_owner = record->state == LEDGER_BORROWED && record->owner.handle;
    bool is_owned = has_owner && hs_links_to(record->owner, ended);
    bool is_orphan = hs_must_precede(dependent, ended) && (dependent->is_orphaned || is_orphaning);
    if (!is_owned && !is_orphan &&
        !(record->relation == LEDGER_DIES_WITH && hs_links_to(record->parent, ended)))
        return false;
    dependent->is_orphaned = is_orphan;
    HS_SET_EXTRA(dependent, taken, has_owner ? record->ended : 0);
    HS_SET_EXTRA(dependent, other_type, first_type);
    hs_mark_ended(dependent, LEDGER_DEAD,
                  is_owned ? LEDGER_ENDED_WITH_TAKER : LEDGER_ENDED_WITH_OTHER, site);
    return true;
}

/* Takes a locked life that is marked as ended, ends what ends with it, and unlocks it. */
/* NOLINTNEXTLINE(misc-no-recursion): each life is entered once, since it is marked first */
static void conclude(struct hs_tracker *tracker, struct hs_life *life, ledger_id first_type) {
    hs_count_death(tracker, life);
    if (life->extra->tallies)
        hs_drop_tallies(tracker, life);
    if (hs_may_bind_dependents(life)) {
        struct hs_life_ref ref = hs_ref(life);
        ledger_id site = life->record->ended;
        bool is_orphaning = life->is_orphaned;
        hs_unlock_life(life);
        size_t cursor = 0;
        for (struct hs_life *dependent; (dependent = hs_lock_next_dependent(ref, &cursor));) {
            if (!take_along(dependent, ref, site, first_type, is_orphaning)) {
                hs_unlock_life(dependent);
                continue;
            }
            bool leaves_owner =
                site && dependent->extra->taken && dependent->cause == LEDGER_ENDED_WITH_OTHER;
            struct hs_life_ref owner =
                leaves_owner ? dependent->extra->owner : (struct hs_life_ref){0};
            struct hs_doubt doubt = hs_describe_misuse(dependent, LEDGER_DOUBLE_RELEASE);
            doubt.incident.cause = LEDGER_ENDED_UNDER_TAKER;
            conclude(tracker, dependent, first_type);
            leave_doubt_with(owner, doubt);
        }
        hs_lock(&hs_shard_of(life)->lock);
    }
    /* The same memory, as a higher layer knows it, is gone as well. */
    struct hs_life_ref above =
        life->is_orphaned || life->ends_above ? life->extra->owner : (struct hs_life_ref){0};
    uint64_t address = life->address;
    ledger_id site = life->record->ended, other_type = life->extra->other_type;
    enum ledger_cause cause = life->cause;
    life->ends_above = false;
    HS_STORE(life->is_ending, false);
    hs_unlock_life(life);
    struct hs_life *upper = hs_lock_life(above);
    /* One that its own parent is leaving behind ends with that, at the site that was reported. */
    if (upper && upper->address == address && upper->record->state == LEDGER_OWNED &&
        !(upper->is_orphaned && cause == LEDGER_ENDED_WITH_OTHER)) {
        HS_SET_EXTRA(upper, other_type, other_type);
        upper->ends_above = true;
        hs_mark_ended(upper, LEDGER_DEAD, cause, site);
        conclude(tracker, upper, first_type);
    } else if (upper) {
        hs_unlock_life(upper);
    }
}

static void reset(struct hs_call *call, struct hs_life_ref ref) {
    struct hs_life *life = hs_lock_life(ref);
    if (!life)
        return;
    ledger_id type = life->record->type;
    bool was_ending = atomic_exchange(&life->is_ending, true); /* keeps its list in order */
    hs_unlock_life(life);
    size_t cursor = 0;
    for (struct hs_life *dependent; (dependent = hs_lock_next_dependent(ref, &cursor));) {
        if (dependent->type->flags & HS_MAY_OUTLIVE_RESET) {
            dependent->record->flags |= LEDGER_HANDLE_IGNORED;
            hs_count_as_accepted(dependent);
            hs_unlock_life(dependent);
        } else if (take_along(dependent, ref, call->site->id, type, false)) {
            dependent->cause = LEDGER_WAS_RESET;
            conclude(call->tracker, dependent, type);
        } else {
            hs_unlock_life(dependent);
        }
    }
    if (!was_ending && (life = hs_lock_life(ref))) {
        HS_STORE(life->is_ending, false);
        hs_unlock_life(life);
    }
}

void hs_reset(struct hs_call *call, struct hs_handle parent) {
    if (!hs_begin_update())
        return;
    /* What a runtime's own clean-up finds alive was leaked. */
    const struct hs_site *site = hs_site_of(call);
    if (site &&
        !(call->is_internal && (site->phase == LEDGER_EXIT || site->phase == LEDGER_DLCLOSE)))
        reset(call, hs_ref_of(call->tracker, parent));
    hs_end_update();
}

void hs_tear_down(struct hs_tracker *tracker, struct hs_life *life, ledger_id site,
                  enum ledger_teardown how) {
    HS_SET_EXTRA(life, other_type, 0);
    HS_SET_EXTRA(life, taken, 0);
    HS_SET_EXTRA(life, teardown, (uint8_t)how);
    life->is_torn_down = true;
    if (life->record->state == LEDGER_OWNED && !life->is_orphaned) {
        life->record->ended = site;
        life->record->ended_thread = hs_thread.number;
        return;
    }
    hs_mark_ended(life, LEDGER_DEAD, LEDGER_NO_CAUSE, site);
    life->is_ending = false;
    hs_count_death(tracker, life);
    hs_drop_tallies(tracker, life);
}

void hs_end_unseen(struct hs_tracker *tracker, struct hs_life *life) {
    hs_mark_ended(life, LEDGER_DEAD, LEDGER_NO_CAUSE, 0);
    conclude(tracker, life, life->record->type);
}

static void undo(struct hs_call *call, struct hs_life *life, const struct hs_pending *pending) {
    /* The release was reported as too late, so the handle is no leak as well. */
    if (hs_thread.inside.has_misused && hs_is_gone(call->binding))
        life->record->flags |= LEDGER_HANDLE_IGNORED;
    if (pending->is_final) {
        life->ends_above = false;
        HS_STORE(life->is_ending, false);
        life->cause = pending->cause;
        life->record->ended = pending->ended;
    }
    if (!life->is_indexed || !(pending->is_final || hs_is_alive(life))) {
        hs_count_death(call->tracker, life);
        return;
    }
    hs_untally(call, life);
    life->record->references += pending->given_up;
    hs_set_state(life, life->record->references ? LEDGER_OWNED : pending->state);
}

static void settle(struct hs_call *call, const struct hs_pending *pending, bool succeeded) {
    struct hs_life *life = succeeded && !pending->is_final ? NULL : hs_lock_life(pending->ref);
    if (life && succeeded) {
        conclude(call->tracker, life, life->record->type);
    } else if (life) {
        undo(call, life, pending);
        hs_unlock_life(life);
    }
}

void hs_settle_any(struct hs_call *call, bool succeeded) {
    size_t count = call->pending_count;
    call->pending_count = 0;
    if (!hs_begin_update())
        return;
    while (count)
        settle(call, &call->pending[--count], succeeded);
    hs_end_update();
}

/* Takes the program's references off a locked life that is its to end. */
static struct hs_pending give_up(struct hs_call *call, struct hs_life *life, enum hs_way way) {
    struct ledger_handle *record = life->record;
    struct hs_pending pending = {.ref = hs_ref(life),
                                 .ended = record->ended,
                                 .given_up = way == HS_RELEASE ? 1 : record->references,
                                 .state = record->state,
                                 .cause = life->cause};
    hs_tally(call, life, true);
    if (way == HS_RELEASE && record->references > 1) {
        record->references--;
    } else if (way == HS_RELEASE && life->rest_state != LEDGER_RELEASED) {
        record->references = 0; /* others had it before the program retained it, and still do */
        hs_set_state(life, life->rest_state);
    } else {
        pending.is_final = true;
        HS_SET_EXTRA(life, other_type, 0);
        life->ends_above = !call->is_internal;
        hs_mark_ended(life, way == HS_RELEASE ? LEDGER_RELEASED : LEDGER_DEAD,
                      way == HS_CONSUME ? LEDGER_WAS_CONSUMED : LEDGER_WAS_RELEASED,
                      call->site->id);
    }
    return pending;
}

static void end(struct hs_call *call, struct hs_handle handle, enum hs_way way) {
    if (!hs_site_of(call))
        return;
    call->checked = handle;
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    struct hs_doubt doubt = {0};
    struct hs_life_ref owner = {0};
    bool is_unknown = !life;

    if (life && life->is_torn_down)
        life->record->flags |= LEDGER_HANDLE_IGNORED;
    if (life && (life->is_torn_down ||
                 (life->record->state != LEDGER_OWNED && life->record->state != LEDGER_ADOPTED))) {
        doubt = hs_describe_misuse(life, LEDGER_DOUBLE_RELEASE);
        doubt.incident.site = call->site->id;
        if (hs_has_proof_for(call, handle)) {
            hs_unlock(&shard->lock);
            hs_report_misuse(call, doubt, 0);
            return;
        }
        if (handle.type->flags & HS_VALIDATED) {
            hs_unlock(&shard->lock);
            hs_suspect_misuse(call, doubt);
            return;
        }
        /* Take it that this is a new object, or one that was given back unseen. */
        if (life->record->state == LEDGER_BORROWED)
            owner = life->extra->owner;
        else
            life = hs_adopt(call, shard, life, handle);
    } else if (!life && way != HS_RELEASE) {
        life = hs_adopt(call, shard, NULL, handle);
    } else if (life && life->extra->doubt && (way != HS_RELEASE || life->record->references == 1)) {
        doubt = *life->extra->doubt;
    }

    /* How many references an adopted handle has is not known, so a release tells nothing. */
    bool is_ended = life && (way != HS_RELEASE || life->record->state == LEDGER_OWNED);
    struct hs_pending pending = is_ended ? give_up(call, life, way) : (struct hs_pending){0};
    bool has_dependents = pending.is_final && hs_may_bind_dependents(life);
    hs_unlock(&shard->lock);

    if (is_unknown)
        hs_check_inherited(call, handle);
    if (has_dependents)
        hs_check_order(call, pending.ref);
    if (doubt.incident.cause == LEDGER_ENDED_UNDER_TAKER && hs_has_proof(call, handle.type)) {
        hs_report_misuse(call, doubt, 0);
    } else if (doubt.incident.kind) {
        leave_doubt_with(owner, doubt);
        hs_suspect_misuse(call, doubt);
    }
    if (is_ended && way != HS_CONSUME && call->pending_count < HS_MAX_PENDING)
        call->pending[call->pending_count++] = pending;
    else if (is_ended)
        settle(call, &pending, true);
}

void hs_end_any(struct hs_call *call, struct hs_handle handle, enum hs_way way) {
    if (hs_begin_rule(call, handle)) {
        end(call, handle, way);
        hs_end_update();
    }
}

void hs_consume(struct hs_call *call, struct hs_handle handle) {
    hs_end_any(call, handle, HS_CONSUME);
}
