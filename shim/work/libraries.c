/* Implements shim/interface/libraries.h, but for hs_own_nested, which is in shim/rules/layers.c. */
#include "shim/interface/libraries.h"

#include "common/file_pattern.h"
#include "shim/handles/counts.h"
#include "shim/handles/history.h"
#include "shim/handles/recent.h"
#include "shim/handles/usage.h"
#include "shim/interface/foreign.h"
#include "shim/interface/groups.h"
#include "shim/interface/work.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"
#include "shim/work/pointers.h"
#include "shim/work/used.h"

#include <string.h>

/* --- The runtime beneath. An API that is not tracked has no runtime. */

struct hs_handle hs_lower_scope(struct hs_call *call) {
    for (const struct hs_runtime *lower = hs_runtimes; lower; lower = lower->next) {
        if (lower->api->current_scope && hs_runs_on(hs_api_of(call), lower->api))
            return lower->api->current_scope(call);
    }
    return (struct hs_handle){0};
}

struct hs_type *hs_lower_type(const struct hs_call *call, const char *name,
                              _Atomic(struct hs_type *) *cache) {
    struct hs_type *type = atomic_load_explicit(cache, memory_order_relaxed);
    for (const struct hs_runtime *lower = hs_runtimes; lower && !type; lower = lower->next) {
        if (name_matches(lower->api->name, hs_api_of(call)->runs_on) &&
            (type = hs_foreign_type(lower->api->name, name)))
            *cache = type;
    }
    return type;
}

void hs_pass_on(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    bool is_watched = hs_site_of(call) && !hs_is_internal(call) && !hs_is_disabled();
    struct hs_origin *origin =
        is_watched ? hs_origin_of(call->tracker, call->site, handle.type, HS_HANDLE_CLOCK) : NULL;
    struct hs_record *record = origin ? hs_lock_recorded(call, handle) : NULL;
    bool is_librarys = record && hs_counted_as(record) == HS_COUNTED_BY_TYPE &&
                       (record->stored->flags & LEDGER_HANDLE_INTERNAL);
    struct hs_ref ref = is_librarys ? hs_ref(record) : (struct hs_ref){0};
    if (is_librarys) {
        enum hs_counted counted = hs_leave_origin(hs_stripe_of(record), record);
        record->created = call->site;
        record->stored->created = call->site->id;
        record->stored->flags &= ~LEDGER_HANDLE_INTERNAL;
        record->stored->own_references++;
        record->stored->scope = hs_thread.likely_scope;
        hs_return_to_origin(record, HS_COUNTED_IN_ORIGIN | (counted & HS_WITH_BYTES));
    }
    if (record)
        hs_unlock_record(record);
    if (is_librarys) {
        hs_tick(origin, HS_HANDLE_CLOCK);
        if (hs_scope_listener)
            hs_scope_listener->created(call->tracker, ref, false);
    }
    hs_end_update();
}

/* A blocked factorisation ends with an update of no rows, which lie beyond its matrix, and a
 * workspace of no bytes may be the last call's. Only a count's low half is sure to be its own. */
void hs_use_memory_words(struct hs_call *call, const struct hs_group *group, const uint64_t *words,
                         struct hs_type *memory) {
    for (uint32_t left = group->counts; left; left &= left - 1) {
        if (!(uint32_t)words[__builtin_ctz(left)])
            return;
    }
    for (uint32_t left = memory ? group->memories : 0; left; left &= left - 1) {
        struct hs_handle pointer = {memory, words[__builtin_ctz(left)]};
        if (!hs_is_known_not_freed(pointer))
            hs_use_memory(call, pointer, 1);
    }
}

/* --- A handle's stream */

static bool is_bound_to(const struct hs_record *record, struct hs_handle stream) {
    const struct hs_usage *usage = hs_usage_of(record);
    return stream.value == (usage ? usage->stream.value : 0);
}

/* Takes a locked record, and unlocks it. Returns its owner. */
static struct hs_ref set_stream(struct hs_record *record, struct hs_handle stream, ledger_id site) {
    struct hs_usage *usage = hs_make_usage(record);
    if (usage) {
        usage->stream = stream;
        usage->bound_at = site;
    }
    struct hs_ref owner = hs_owner_of(record);
    hs_unlock_record(record);
    return owner;
}

/* Frameworks set the stream before every operation, so only a change takes a stack. */
void hs_bind_stream(struct hs_call *call, struct hs_handle handle, struct hs_handle stream) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_record *record = hs_lock_used(call, handle);
    struct hs_ref ref =
        record && !is_bound_to(record, stream) ? hs_ref(record) : (struct hs_ref){0};
    if (record)
        hs_unlock_record(record);
    ledger_id site = ref.record ? hs_site_id(hs_site_of(call)) : 0;
    struct hs_ref owner = (record = hs_lock_record(ref)) ? set_stream(record, stream, site) : ref;
    /* A hipblasHandle_t is a rocblas_handle, and programs pass it to rocblas_set_stream too. */
    if (!hs_is_inside_library(call) && (record = hs_lock_record(owner))) {
        if (record->address == handle.value)
            set_stream(record, stream, site);
        else
            hs_unlock_record(record);
    }
    hs_end_update();
}

/* Returns the stream of a usable handle, and fills in what `misuse` says of that handle. */
static struct hs_handle stream_of(struct hs_call *call, struct hs_handle handle,
                                  struct hs_misuse *misuse) {
    struct hs_handle stream = {0};
    struct hs_record *record = hs_lock_used(call, handle);
    if (!record)
        return stream;
    const struct hs_usage *usage = hs_is_usable(record) ? hs_usage_of(record) : NULL;
    if (usage && usage->stream.type && usage->stream.value && !hs_find_recent(usage->stream)) {
        stream = usage->stream;
        *misuse = hs_describe_misuse(record, LEDGER_USE_AFTER_DESTROY);
        misuse->incident.handed_over = usage->bound_at;
    }
    hs_unlock_record(record);
    return stream;
}

/* If it has, fills in what `misuse` says of the stream. */
static bool has_been_destroyed(struct hs_call *call, struct hs_handle stream,
                               struct hs_misuse *misuse) {
    struct hs_record *record = hs_lock_recorded(call, stream);
    if (!record)
        return false;
    bool is_destroyed = !hs_is_alive(record) && record->stored->ended;
    if (is_destroyed) {
        misuse->incident.cause = LEDGER_LOST_ITS_STREAM;
        misuse->incident.other_type = record->stored->type;
        misuse->incident.ended = record->stored->ended;
        misuse->threads.ended = record->stored->ended_thread;
    } else if (hs_is_usable(record)) {
        hs_add_recent(stream, record);
    }
    hs_unlock_record(record);
    return is_destroyed;
}

void hs_check_stream_of(struct hs_call *call, struct hs_handle handle, enum hs_stream_use use) {
    /* A library knows what it may do with a handle that it has made for itself. */
    if ((use == HS_MAY_END_ON_STREAM && hs_is_internal(call)) || !hs_begin_rule(call, handle))
        return;
    struct hs_misuse misuse;
    struct hs_handle stream = stream_of(call, handle, &misuse);
    if (stream.type && has_been_destroyed(call, stream, &misuse)) {
        if (use != HS_WORKS_ON_STREAM)
            misuse.incident.kind = LEDGER_DOUBLE_RELEASE;
        if (use == HS_MAY_END_ON_STREAM) {
            misuse.incident.severity = LEDGER_NOTE;
            hs_report_misuse(call, misuse, 0);
        } else {
            hs_report_or_suspect(call, misuse, hs_site_of(call) && hs_has_proof(call, stream));
        }
    }
    hs_end_update();
}
