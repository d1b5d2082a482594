#include "cli/findings/holders.h"

#include "cli/fail.h"

#include <stdlib.h>

/* Values of `roots` that are not ids: these lie in the header, where no record can. */
enum { UNVISITED, VISITING, NO_ROOT };

bool handle_is_leaked(const struct ledger_handle *handle) {
    return handle->state == LEDGER_OWNED &&
           !(handle->flags & (LEDGER_HANDLE_IGNORED | LEDGER_HANDLE_INHERITED));
}

bool handle_is_proven_leak(const struct ledger_handle *handle) {
    return handle_is_leaked(handle) &&
           !(handle->flags & (LEDGER_HANDLE_UNPROVEN | LEDGER_HANDLE_INTERNAL));
}

static bool can_fold(const struct ledger_handle *handle) {
    return handle_is_leaked(handle) || handle->state == LEDGER_BORROWED ||
           handle->state == LEDGER_ADOPTED;
}

/* Handle records do not overlap, so each has a slot of its own. */
static size_t slot_of(size_t id) {
    return id / (sizeof(struct ledger_handle) / sizeof(uint64_t));
}

static ledger_id follow(const struct ledger *ledger, struct ledger_link link) {
    const struct ledger_handle *target = ledger_handle_at(ledger, link.handle);
    return target && target->generation == link.generation && can_fold(target) ? link.handle : 0;
}

ledger_id holders_root(const struct holders *holders, ledger_id handle) {
    ledger_id root = handle ? holders->roots[slot_of(handle)] : 0;
    return root > NO_ROOT ? root : 0;
}

static bool is_proven(const struct ledger *ledger, ledger_id handle) {
    return handle && handle_is_proven_leak(ledger_handle_at(ledger, handle));
}

static ledger_id choose_root(const struct holders *holders, ledger_id id, ledger_id owner,
                             ledger_id parent) {
    const struct ledger *ledger = holders->ledger;
    ledger_id itself = handle_is_leaked(ledger_handle_at(ledger, id)) ? id : 0;
    const ledger_id choices[] = {holders_root(holders, owner), holders_root(holders, parent),
                                 itself};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (is_proven(ledger, choices[i]))
            return choices[i];
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i])
            return choices[i];
    return NO_ROOT;
}

/* Depth first with a stack of its own, since a chain may be a million long. A link back to a handle
 * that is still being visited counts as none, which breaks a cycle. */
static void visit(struct holders *holders, ledger_id first, ledger_id *path) {
    const struct ledger *ledger = holders->ledger;
    size_t depth = 0;
    path[depth++] = first;
    while (depth > 0) {
        ledger_id id = path[depth - 1];
        const struct ledger_handle *handle = ledger_handle_at(ledger, id);
        ledger_id owner = follow(ledger, handle->owner);
        ledger_id parent =
            handle->relation == LEDGER_DIES_WITH ? follow(ledger, handle->parent) : 0;
        holders->roots[slot_of(id)] = VISITING;
        if (owner && holders->roots[slot_of(owner)] == UNVISITED) {
            path[depth++] = owner;
        } else if (parent && holders->roots[slot_of(parent)] == UNVISITED) {
            path[depth++] = parent;
        } else {
            holders->roots[slot_of(id)] = choose_root(holders, id, owner, parent);
            depth--;
        }
    }
}

struct holders holders_find(const struct ledger *ledger) {
    const struct ledger_ids *handles = &ledger->records[LEDGER_HANDLE];
    struct holders holders = {ledger, xcalloc(slot_of(ledger->word_count) + 1, sizeof(ledger_id))};
    ledger_id *path = xcalloc(handles->count + 1, sizeof *path);
    for (size_t i = 0; i < handles->count; i++) {
        ledger_id id = handles->ids[i];
        if (holders.roots[slot_of(id)] == UNVISITED && can_fold(ledger_handle_at(ledger, id)))
            visit(&holders, id, path);
    }
    free(path);
    return holders;
}

void holders_free(struct holders *holders) {
    free(holders->roots);
}
