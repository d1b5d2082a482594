#include "cli/analysis/leaks/holders.h"

#include "cli/analysis/leaks/mappings.h"
#include "cli/analysis/leaks/standing.h"
#include "cli/util/counts.h"
#include "cli/util/fail.h"
#include "cli/util/list.h"

/* A handle's root is the leaked handle under which it is reported. These values of `roots` are
 * marks and not ids: they lie in the ledger's header, where no record can. A handle with NO_ROOT is
 * not reported, and nor is what it holds. A handle whose holder is IN_CYCLE can still be reported,
 * since handles that only hold each other have leaked. */
enum { UNVISITED, VISITING, IN_CYCLE, NO_ROOT };

static enum standing standing_at(const struct holders *holders, ledger_id id) {
    return handle_standing(holders->ledger, ledger_handle_at(holders->ledger, id));
}

/* --- Parents that are alive only for a child's sake */

/* A managed handle that stands for an object of the program's, and not for a runtime's cache. */
static bool is_programs_object(const struct ledger *ledger, const struct ledger_handle *handle) {
    return (handle->flags & LEDGER_HANDLE_MANAGED) && !handle_has_cached_type(ledger, handle);
}

/* A leaked SYCL queue is the reason why its context is alive, so the context folds into the queue.
 * But a queue keeps events for itself, so there the child folds into the parent. What tells the two
 * cases apart is that a queue has a parent of its own. */
static bool owns_its_children(const struct holders *holders, ledger_id id) {
    return standing_at(holders, id) == STANDING_MANAGED && has_parent(&holders->parents, id);
}

static bool is_kept_for_child(const struct holders *holders, struct parent parent,
                              bool is_under_object) {
    ledger_id id = parent.link.handle;
    const struct ledger_handle *handle = ledger_follow(holders->ledger, parent.link);
    if (!handle)
        return false;
    if (parent.relation == LEDGER_DELAYS_FREEING)
        return !handle_is_alive(handle);
    if (handle->state == LEDGER_RELEASED)
        return parent.relation == LEDGER_KEEPS_ALIVE;
    /* The program need not release it, so the children that it has left there are the mistake. */
    if (handle_is_process_wide(handle))
        return true;
    if (standing_at(holders, id) == STANDING_MANAGED)
        return is_under_object && !owns_its_children(holders, id);
    return standing_at(holders, id) == STANDING_ORPHAN;
}

typedef LIST(ledger_id) id_list;

/* Marks the ancestors that are alive only for this handle. It stops at one that is marked already,
 * so each is passed once, even in a cycle. `pending` is working space. */
static void claim_parents(struct holders *holders, ledger_id first, id_list *pending) {
    bool is_under_object =
        is_programs_object(holders->ledger, ledger_handle_at(holders->ledger, first));
    list_append(pending, first);
    while (pending->count > 0) {
        ledger_id child = pending->items[--pending->count];
        struct parent parent = parents_first(&holders->parents, child);
        do {
            if (!is_kept_for_child(holders, parent, is_under_object))
                continue;
            ledger_id *kept_for = &holders->kept_for[ledger_handle_slot(parent.link.handle)];
            if (*kept_for)
                continue;
            *kept_for = child;
            list_append(pending, parent.link.handle);
        } while (parents_next(&holders->parents, &parent));
    }
}

/* If several children keep one parent alive, it folds into the child that is most surely the
 * mistake. These are in that order. */
enum priority { PROGRAMS_OBJECTS, OWN_LEAKS, OTHER_LEAKS, ACCEPTED, NO_CLAIM };

static enum priority priority_of(const struct ledger *ledger, const struct ledger_handle *handle) {
    enum standing standing = handle_standing(ledger, handle);
    if (standing == STANDING_NO_LEAK)
        return handle->state == LEDGER_OWNED ? ACCEPTED : NO_CLAIM;
    if (is_programs_object(ledger, handle))
        return PROGRAMS_OBJECTS;
    return standing == STANDING_OWN ? OWN_LEAKS : OTHER_LEAKS;
}

static void count_managed_child(struct holders *holders, ledger_id child) {
    struct parent parent = parents_first(&holders->parents, child);
    do {
        if (ledger_follow(holders->ledger, parent.link))
            holders->managed_children[ledger_handle_slot(parent.link.handle)]++;
    } while (parents_next(&holders->parents, &parent));
}

/* A child's claim to the parents that it keeps alive. */
struct claim {
    enum priority priority;
    ledger_id site, child;
};

/* Among equals, the call that came first wins. The order of the records will not do: it depends on
 * addresses, so a shared context would move between two findings from run to run. */
static int by_strength(const void *left, const void *right) {
    const struct claim *a = left, *b = right;
    return a->priority != b->priority ? compare_counts(a->priority, b->priority)
                                      : compare_counts(a->site, b->site);
}

static void relate_children(struct holders *holders) {
    const struct ledger_ids *handles = &holders->ledger->records[LEDGER_HANDLE];
    LIST(struct claim) claims = {0};
    for (size_t i = 0; i < handles->count; i++) {
        ledger_id child = handles->ids[i];
        if (!has_parent(&holders->parents, child))
            continue;
        if (standing_at(holders, child) == STANDING_MANAGED)
            count_managed_child(holders, child);
        const struct ledger_handle *handle = ledger_handle_at(holders->ledger, child);
        enum priority priority = priority_of(holders->ledger, handle);
        if (priority != NO_CLAIM)
            list_append(&claims, (struct claim){priority, handle->created, child});
    }
    list_sort(&claims, by_strength);
    id_list pending = {0};
    list_each (claim, &claims)
        claim_parents(holders, claim->child, &pending);
    list_free(&pending);
    list_free(&claims);
}

/* --- What one handle may fold into */

/* The handle is reported under the same root as `holder`, and is not reported if `holder` is not.
 * It folds into the finding of `parent` only if `parent` is reported. */
struct ties {
    ledger_id holder, parent;
};

/* The link's target, if that is alive or a child keeps it. */
static ledger_id if_still_there(const struct holders *holders, struct ledger_link link) {
    const struct ledger_handle *target = ledger_follow(holders->ledger, link);
    return target && (handle_is_alive(target) || holders->kept_for[ledger_handle_slot(link.handle)])
               ? link.handle
               : 0;
}

static bool is_accepted(const struct ledger_handle *handle) {
    return handle && handle->state == LEDGER_OWNED && (handle->flags & LEDGER_HANDLE_IGNORED);
}

/* A queue that the program keeps on purpose holds its last event, so one event is no leak. If it
 * has more, they are reported. */
static bool keeps_its_only_child(const struct holders *holders, ledger_id id) {
    const struct ledger_handle *parent = ledger_handle_at(holders->ledger, id);
    return is_accepted(parent) && (parent->flags & LEDGER_HANDLE_MANAGED) &&
           has_parent(&holders->parents, id) &&
           holders->managed_children[ledger_handle_slot(id)] == 1;
}

static bool is_in_a_cache(const struct ledger *ledger, const struct ledger_handle *handle) {
    return handle_standing(ledger, handle) == STANDING_CACHED ||
           (is_accepted(handle) && handle_has_cached_type(ledger, handle));
}

/* Whether the program gave the handle to a runtime, or to an owner whose end no hook would see. It
 * may be gone, as a module is once a JIT has compiled it, so no leak is said to keep it alive. */
static bool is_left_to_runtime(const struct ledger *ledger, const struct ledger_handle *handle) {
    const struct ledger_handle *owner = ledger_follow(ledger, handle->owner);
    const struct ledger_type *type = ledger_type_at(ledger, handle->type);
    /* A counted handle is in the same state if it was released, and then shown by a query. */
    bool is_counted = type && (type->flags & LEDGER_TYPE_COUNTED);
    return handle->state == LEDGER_BORROWED && handle->ended && !is_counted &&
           (!owner || owner->state == LEDGER_ADOPTED);
}

/* A program that keeps its VkDevice on purpose has that leak suppressed. A buffer that it loses is
 * another mistake, which the same entry must not accept. */
static bool is_lost_in_kept(const struct ledger_handle *handle,
                            const struct ledger_handle *parent) {
    return (handle->flags & LEDGER_HANDLE_LOST) && parent && (parent->flags & LEDGER_HANDLE_KEPT);
}

/* The ties that the handle would have if this were its only parent. */
static struct ties ties_of(const struct holders *holders, ledger_id id, struct parent its_parent) {
    const struct ledger *ledger = holders->ledger;
    const struct ledger_handle *handle = ledger_handle_at(ledger, id);
    ledger_id child = holders->kept_for[ledger_handle_slot(id)];
    ledger_id owner = if_still_there(holders, handle->owner);
    ledger_id parent = if_still_there(holders, its_parent.link);
    if (parent && (holders->kept_for[ledger_handle_slot(parent)] == id ||
                   handle_is_process_wide(ledger_handle_at(ledger, parent))))
        parent = 0;
    bool goes_with_parent = its_parent.relation == LEDGER_DIES_WITH ||
                            (handle_folds_but_is_not_freed(ledger, handle, its_parent.relation) &&
                             !is_lost_in_kept(handle, ledger_handle_at(ledger, parent)));
    ledger_id dies_with = goes_with_parent ? parent : 0;
    if (parent && (its_parent.relation == LEDGER_DELAYS_FREEING ||
                   mapping_goes_with_parent(ledger, &holders->mappings, handle))) {
        if (is_accepted(ledger_handle_at(ledger, parent)))
            return (struct ties){parent, 0};
        dies_with = parent;
    }

    switch (handle_standing(ledger, handle)) {
    case STANDING_NO_LEAK:
        if (is_left_to_runtime(ledger, handle))
            return (struct ties){owner, 0};
        if (handle->state == LEDGER_BORROWED || handle->state == LEDGER_ADOPTED)
            return (struct ties){owner, dies_with};
        return (struct ties){child, 0};
    case STANDING_OWN:
        return (struct ties){handle_is_process_wide(handle) ? child : 0, dies_with};
    case STANDING_MANAGED:
        if (standing_at(holders, owner) != STANDING_NO_LEAK)
            return (struct ties){owner, dies_with};
        if (!child && (handle_has_cached_type(ledger, handle) ||
                       keeps_its_only_child(holders, parent) || owns_its_children(holders, parent)))
            return (struct ties){parent, 0};
        return (struct ties){child, dies_with};
    case STANDING_ORPHAN:
        /* What a cached handle keeps, as a queue does its last event, is in the cache with it. */
        if (!owner && !child && is_in_a_cache(ledger, ledger_handle_at(ledger, parent)))
            return (struct ties){parent, 0};
        return (struct ties){owner ? owner : child, dies_with};
    case STANDING_HELD:
        return (struct ties){owner ? owner : child, dies_with};
    default:
        return (struct ties){owner, parent};
    }
}

/* --- Roots */

ledger_id holders_root(const struct holders *holders, ledger_id handle) {
    ledger_id root = handle ? holders->roots[ledger_handle_slot(handle)] : 0;
    return root > NO_ROOT ? root : 0;
}

static bool has_mark(const struct holders *holders, ledger_id handle, ledger_id mark) {
    return handle && holders->roots[ledger_handle_slot(handle)] == mark;
}

static bool is_proven(const struct ledger *ledger, ledger_id handle) {
    return handle_is_proven_leak(ledger, ledger_handle_at(ledger, handle));
}

/* The earlier of two roots, unless only the later is a proven leak. Either may be 0. */
static ledger_id better_root(const struct ledger *ledger, ledger_id earlier, ledger_id later) {
    return !earlier || (!is_proven(ledger, earlier) && is_proven(ledger, later)) ? later : earlier;
}

/* A handle whose root is being worked out, and what its parents so far have given. */
struct visit {
    ledger_id id;
    struct parent parent; /* the one whose ties are next */
    ledger_id holders_root, parents_root;
    bool is_excused, is_in_cycle;
};

static void weigh_ties(const struct holders *holders, struct visit *visit, struct ties ties) {
    visit->holders_root =
        better_root(holders->ledger, visit->holders_root, holders_root(holders, ties.holder));
    visit->parents_root =
        better_root(holders->ledger, visit->parents_root, holders_root(holders, ties.parent));
    visit->is_excused |= has_mark(holders, ties.holder, NO_ROOT);
    visit->is_in_cycle |=
        has_mark(holders, ties.holder, VISITING) || has_mark(holders, ties.holder, IN_CYCLE);
}

static ledger_id choose_root(const struct holders *holders, const struct visit *visit) {
    bool is_leak = !visit->is_excused && standing_at(holders, visit->id) != STANDING_NO_LEAK;
    ledger_id root = better_root(holders->ledger, visit->holders_root, visit->parents_root);
    if (is_leak && !root)
        is_leak =
            !handle_is_drivers_own(holders->ledger, ledger_handle_at(holders->ledger, visit->id));
    root = better_root(holders->ledger, root, is_leak ? visit->id : 0);
    return root ? root : visit->is_in_cycle ? IN_CYCLE : NO_ROOT;
}

typedef LIST(struct visit) visit_list;

static void begin_visit(struct holders *holders, visit_list *path, ledger_id id) {
    holders->roots[ledger_handle_slot(id)] = VISITING;
    list_append(path, (struct visit){.id = id, .parent = parents_first(&holders->parents, id)});
}

/* Depth first, without recursion, since a chain may be a million long. A link back to a handle that
 * is still being visited counts as none, which breaks a cycle. */
static void find_root(struct holders *holders, ledger_id first, visit_list *path) {
    begin_visit(holders, path, first);
    while (path->count > 0) {
        struct visit *visit = &path->items[path->count - 1];
        struct ties ties = ties_of(holders, visit->id, visit->parent);
        if (has_mark(holders, ties.holder, UNVISITED)) {
            begin_visit(holders, path, ties.holder);
        } else if (has_mark(holders, ties.parent, UNVISITED)) {
            begin_visit(holders, path, ties.parent);
        } else {
            weigh_ties(holders, visit, ties);
            if (parents_next(&holders->parents, &visit->parent))
                continue;
            holders->roots[ledger_handle_slot(visit->id)] = choose_root(holders, visit);
            path->count--;
        }
    }
}

struct holders holders_find(const struct ledger *ledger) {
    const struct ledger_ids *handles = &ledger->records[LEDGER_HANDLE];
    size_t slots = ledger_handle_slot(ledger->word_count) + 1;
    struct holders holders = {ledger,
                              parents_index(ledger),
                              xcalloc(slots, sizeof(ledger_id)),
                              xcalloc(slots, sizeof(ledger_id)),
                              xcalloc(slots, sizeof(uint32_t)),
                              mappings_count(ledger)};
    relate_children(&holders);
    visit_list path = {0};
    for (size_t i = 0; i < handles->count; i++)
        if (has_mark(&holders, handles->ids[i], UNVISITED))
            find_root(&holders, handles->ids[i], &path);
    list_free(&path);
    return holders;
}

void holders_free(struct holders *holders) {
    parents_free(&holders->parents);
    free(holders->roots);
    free(holders->kept_for);
    free(holders->managed_children);
    map_free(&holders->mappings);
}
