#include "shim/rules/inherited.h"

#include "common/file_pattern.h"
#include "shim/base/lasting.h"
#include "shim/interface/forks.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"

/* The generation of the latest process in this one's line to get a use-after-fork error. */
static _Atomic uint32_t reported_in;

static uint32_t generation_of(const struct hs_call *call) {
    return call->tracker->ledger.generation;
}

static bool is_reported(const struct hs_call *call) {
    return reported_in == generation_of(call);
}

static void report(struct hs_call *call, struct hs_type *type, const struct hs_site *in_parent) {
    bool is_error = !call->site->is_runtime_teardown;
    struct hs_misuse misuse = {
        .incident = {.kind = LEDGER_USE_AFTER_FORK,
                     .severity = is_error ? LEDGER_ERROR : LEDGER_NOTE,
                     .type = hs_type_id(call->tracker, type),
                     .created = hs_site_id_in(&call->tracker->sites, in_parent)},
        .threads.site = hs_thread.number};
    if (is_error && !hs_thread.frame.has_error)
        reported_in = generation_of(call);
    hs_report_misuse(call, misuse, 0);
}

/* --- Handles */

/* An ancestor's table is as the fork found it. Its ledger is not mapped here, so a record's stored
 * part must not be read. */
static const struct hs_record *find_inherited(const struct hs_tracker *tracker, struct hs_key key) {
    while ((tracker = tracker->parent)) {
        const struct hs_stripe *stripe = &tracker->stripes[hs_stripe_index(hs_hash_of(key))];
        if (stripe->lock.held)
            return NULL; /* it may be half changed */
        const struct hs_record *record = hs_find_record(stripe, key);
        if (record)
            return record->counted ? record : NULL;
    }
    return NULL;
}

/* A runtime goes on to use many handles of its own, and the program can do nothing about those. The
 * handle behind a sycl::queue is not one of them, though only libsycl passes it to a call. */
static bool adds_nothing(const struct hs_call *call, const struct hs_record *record) {
    return is_reported(call) && hs_is_internal(call) &&
           (!record->created || record->created->caller >= HS_RUNTIME_ITSELF);
}

void hs_check_inherited(struct hs_call *call, struct hs_handle handle) {
    const struct hs_record *record = handle.type->flags & HS_LOST_IN_FORK
                                         ? find_inherited(call->tracker, hs_key_in(call, handle))
                                         : NULL;
    if (record && hs_site_of(call) && !adds_nothing(call, record))
        report(call, record->type, record->created);
}

/* --- Runtimes */

/* Where a part of a runtime was last started. A forked child has a copy of the list, which only
 * grows, at the front, under the lasting lock. */
static struct start {
    struct start *next;
    const struct hs_api *api;
    uint64_t part;
    _Atomic(const struct hs_site *) site; /* NULL once the runtime has shut down */
    /* A library that is unloaded and loaded again starts afresh. */
    _Atomic(const struct hs_module *) library;
    _Atomic unsigned load_order;
} * _Atomic starts;

static struct start *find_start(const struct hs_call *call, uint64_t part) {
    struct start *start = starts;
    while (start && (start->api != hs_api_of(call) || start->part != part))
        start = start->next;
    return start;
}

/* NULL if the runtime is not running. */
static const struct hs_site *started_by(const struct hs_call *call, uint64_t part) {
    const struct start *start = find_start(call, part);
    const struct hs_site *site = start ? start->site : NULL;
    return site && start->library->is_loaded && start->library->load_order == start->load_order
               ? site
               : NULL;
}

static bool is_ancestors(const struct hs_call *call, const struct hs_site *site) {
    return site && site->generation != generation_of(call);
}

HS_RARE static void record_start(struct hs_call *call, uint64_t part) {
    hs_mark_updating();
    const struct hs_site *site = hs_site_of(call);
    bool was_updating = hs_lock_lasting();
    struct start *start = find_start(call, part);
    if (!start && (start = hs_keep(&hs_lasting_arena, sizeof *start))) {
        *start = (struct start){.next = starts, .api = hs_api_of(call), .part = part};
        starts = start;
    }
    if (start) {
        start->library = call->binding->runtime->module;
        start->load_order = call->binding->runtime->module->load_order;
        start->site = site;
    }
    hs_unlock_lasting(was_updating);
    hs_end_update();
}

bool hs_note_start(struct hs_call *call, uint64_t part) {
    if (!started_by(call, part))
        record_start(call, part);
    const struct start *start = find_start(call, part);
    return start && start->site && start->library == call->binding->runtime->module;
}

void hs_note_fresh_start(struct hs_call *call) {
    const struct hs_site *site = started_by(call, HS_WHOLE_RUNTIME);
    if (!site || is_ancestors(call, site))
        record_start(call, HS_WHOLE_RUNTIME);
}

void hs_forget_start(struct hs_call *call, uint64_t part) {
    struct start *start = find_start(call, part);
    if (start)
        start->site = NULL;
}

/* A child that only exits still runs the destructors that it inherited. */
void hs_check_start_in_child(struct hs_call *call, uint64_t part, const char *queries) {
    if (is_reported(call))
        return;
    const struct hs_site *site = started_by(call, part);
    if (!is_ancestors(call, site) || hs_is_exiting() || call->caller == HS_GO_BETWEEN ||
        (queries && name_matches(call->binding->function->name, queries)))
        return;
    hs_mark_updating();
    if (hs_site_of(call) && !call->site->is_runtime_teardown)
        report(call, &call->binding->runtime->type, site);
    hs_end_update();
}
