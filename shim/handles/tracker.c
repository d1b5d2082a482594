#include "shim/handles/tracker.h"

#include "shim/base/era.h"
#include "shim/interface/forks.h"
#include "shim/ledger/interned.h"
#include "shim/ledger/journal.h"
#include "shim/ledger/worker.h"

#include <errno.h>
#include <sys/mman.h>

static struct hs_process unwiped;
struct hs_process *hs_process = &unwiped;
struct hs_tracker *hs_latest_tracker;
HS_HOT_DATA atomic_bool hs_has_ancestors;

/* Limits on what outlives a fork. They can be reached before there is a ledger to say so in. */
static _Atomic uint64_t lasting_limits;

static void stop_for_want_of_memory(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    if (tracker)
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
}

void hs_prepare_tracker(void) {
    /* Wiping covers the forks that run no handlers, and the handlers that run before ours. */
    struct hs_process *page = hs_map(sizeof *page);
    if (page) {
        HS_SYS(madvise, page, sizeof *page, MADV_WIPEONFORK);
        page->tracker = hs_current_tracker();
        hs_process = page;
        hs_era_word = &page->era;
    }
}

static void publish_command(struct hs_ledger *ledger) {
    static char arguments[LEDGER_MAX_TEXT];
    struct slice command = {arguments,
                            hs_read_file("/proc/self/cmdline", arguments, sizeof arguments)};
    if (command.length == sizeof arguments - 1)
        hs_reach_limit(ledger, LEDGER_LIMIT_TEXT);
    if (!command.length) {
        command = slice_of(program_invocation_name);
        command.length++;
    }
    ledger->header->command = hs_text_id(ledger, command);
}

static struct hs_tracker *create(void) {
    /* After any failed allocation, a module or a binding may be missing. */
    struct hs_tracker *tracker = hs_out_of_memory_pid ? NULL : hs_map(sizeof *tracker);
    if (!tracker) {
        hs_process->has_failed = true;
        hs_out_of_memory_pid = (int)HS_SYS(getpid);
        hs_journal_lost(ENOMEM);
        return NULL;
    }
    hs_on_out_of_memory = stop_for_want_of_memory;
    struct hs_ledger *ledger = tracker->sites.ledger = &tracker->ledger;
    tracker->parent = hs_latest_tracker;
    hs_has_ancestors = tracker->parent != NULL;
    tracker->thread_count = 1;
    hs_ledger_create(ledger, tracker->parent ? tracker->parent->ledger.generation + 1 : 1);
    ledger->header->phase = hs_process_phase();
    ledger->header->limits = lasting_limits;
    publish_command(ledger);
    hs_describe_worker(ledger);
    hs_begin_timeline(&tracker->timeline, &tracker->sites);
    return hs_latest_tracker = tracker;
}

struct hs_tracker *hs_make_tracker(void) {
    if (hs_process->has_failed)
        return NULL;
    /* Until there is a tracker, a call from a signal handler could not even be noted as lost. */
    uint64_t mask = hs_block_signals();
    hs_lock(&hs_process->lock);
    struct hs_tracker *tracker = hs_current_tracker();
    if (!tracker && !hs_process->has_failed)
        hs_process->tracker = tracker = create();
    hs_end_era(); /* a new process has no era yet, and would test everything on every call */
    hs_unlock(&hs_process->lock);
    if (hs_out_of_memory_pid)
        stop_for_want_of_memory();
    hs_restore_signals(mask);
    return tracker;
}

struct hs_tracker *hs_own_tracker(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    return tracker && tracker->ledger.pid == HS_SYS(getpid) ? tracker : NULL;
}

void hs_note_limit(enum ledger_limit limit) {
    lasting_limits |= UINT64_C(1) << limit;
    struct hs_tracker *tracker = hs_current_tracker();
    if (tracker)
        hs_reach_limit(&tracker->ledger, limit);
}

/* Members of a family that have the same name are one type in reports. Returns 0 if no other has
 * been published. */
static ledger_id id_of_namesake(struct hs_tracker *tracker, const struct hs_type *type) {
    for (const struct hs_seen_type *seen = tracker->types; type->family && seen;
         seen = seen->next) {
        if (seen->type->family == type->family && strcmp(seen->type->name, type->name) == 0)
            return hs_remembered_id(&tracker->ledger, &seen->type->cached_id);
    }
    return 0;
}

ledger_id hs_publish_type(struct hs_tracker *tracker, struct hs_type *type) {
    struct hs_ledger *ledger = &tracker->ledger;
    hs_lock(&tracker->lock);
    ledger_id id = hs_remembered_id(ledger, &type->cached_id);
    if (!id && (id = id_of_namesake(tracker, type)))
        hs_remember_id(ledger, &type->cached_id, id);
    struct ledger_type *record = id ? NULL : HS_NEW_RECORD(ledger, *record, 0, &id);
    if (record) {
        record->flags = (type->flags & HS_COUNTED ? LEDGER_TYPE_COUNTED : 0) |
                        (type->flags & HS_CACHED ? LEDGER_TYPE_CACHED : 0) |
                        (type->flags & HS_CONTEXT ? LEDGER_TYPE_CONTEXT : 0) |
                        (type->flags & HS_DEVICE ? LEDGER_TYPE_DEVICE : 0) |
                        (type->flags & HS_MAPPED ? LEDGER_TYPE_MAPPING : 0);
        record->api = hs_text_id(ledger, slice_of(type->api->name));
        record->name = hs_text_id(ledger, slice_of(type->name));
        if (type->runtime_name)
            record->runtime = hs_text_id(ledger, slice_of(type->runtime_name));
        hs_publish_record(&record->record, LEDGER_TYPE);
        hs_remember_id(ledger, &type->cached_id, id);
        struct hs_seen_type *seen = hs_keep(&tracker->arena, sizeof *seen);
        if (seen) {
            *seen = (struct hs_seen_type){tracker->types, type};
            tracker->types = seen;
            if (type->family)
                tracker->beneath_families |= type->api->beneath;
        }
    }
    hs_unlock(&tracker->lock);
    return id;
}
