/* The JSON fields of a finding. */
#include "cli/output/json/fields.h"

#define RECORD struct leak_evidence
static const struct field evidence_fields[] = {
    {"doubt", NAMED(doubt, doubt_names), AS_FACT},
    {"holder", NAMED(holder, holder_names), AS_FACT},
    {"counted", VALUE(is_counted), AS_FACT},
    {"skipped_locals", VALUE(has_skipped_locals), AS_FACT},
    {"direct_exit", VALUE(has_exited_directly), AS_FACT},
    {"in_allocator", VALUE(is_in_allocator), AS_FACT},
    {"linked_runtime", VALUE(has_linked_runtime), AS_FACT},
    {"retained", VALUE(is_retained), AS_FACT},
    {"unpaired", VALUE(unpaired), AS_FACT},
    {"candidates", VALUE(candidates), AS_FACT},
    {"creation", NAMED(creation, pairing_names), AS_FACT},
    {"several_origins", VALUE(has_several_origins), AS_FACT},
    {"paired", VALUE(paired), AS_FACT},
    {"paired_in", VALUE(paired_in), AS_FACT},
    {"most_per_process", VALUE(most_per_process), AS_FACT},
    {"holds_repeated", VALUE(holds_repeated), AS_FACT},
    {"rising", VALUE(is_rising), AS_FACT, IF_SET},
    {"threads_ended", VALUE(threads_ended), AS_FACT},
    {"shared_by_threads", VALUE(is_shared_by_threads), AS_FACT},
    {"threads_running", VALUE(threads_running), AS_FACT},
    {"releasers", VALUE(releasers), AS_FACT},
    {"once_is_kept", VALUE(once_is_kept), AS_FACT},
    {"kept", VALUE(kept), AS_FACT, IF_SET},
    {"lost", VALUE(lost), AS_FACT, IF_SET},
    {"inner_lost", VALUE(inner_lost), AS_FACT, IF_SET},
    {"inner_unknown", VALUE(inner_unknown), AS_FACT, IF_SET},
    {"variable", VALUE(variable), AS_FACT, IF_SET},
    {"variable_module", VALUE(variable_module), AS_FACT},
    {"variable_offset", VALUE(variable_offset), AS_FACT},
    {"thread_local", VALUE(is_thread_local), AS_FACT, IF_SET},
    {"several_variables", VALUE(has_several_variables), AS_FACT},
    {"obstacle", NAMED(obstacle, obstacle_names), AS_FACT},
    {"kept_is_accepted", VALUE(kept_is_accepted), AS_FACT},
};
_Static_assert(COUNT_OF(evidence_fields) <= MAX_FACTS, "an order can list them all");
static const struct record_type evidence_type = {SAVED_FIELDS(evidence_fields),
                                                 .order = offsetof(RECORD, order)};
#undef RECORD

#define RECORD struct history
static const struct field history_fields[] = {
    {"id", VALUE(id)},
    {"pid", VALUE(pid)},
    {"handles", VALUE(handles)},
    {"taken", VALUE(taken)},
    {"given", VALUE(given)},
    {"omitted", VALUE(omitted)},
    {"calls", OBJECTS(calls, history_call_type)},
};
static const struct record_type history_type = {SAVED_FIELDS(history_fields)};
#undef RECORD

#define RECORD struct growth
static const struct field growth_fields[] = {
    {"unit", NAMED(unit, unit_names)},
    {"clock", NAMED(clock, clock_names)},
    {"ticks", VALUE(ticks)},
    {"byte_rate", VALUE(byte_rate)},
    {"level_ticks", VALUE(level_ticks), IF_SET},
    {"per_second", VALUE(per_second), IF_SET},
    {"seconds", VALUE(seconds), IF_SET},
    {"cut_off", VALUE(is_cut_off), IF_SET},
    {"stopped", VALUE(has_stopped), IF_SET},
    {"in_objects", VALUE(is_in_objects), IF_SET},
    {"handed_over", VALUE(was_handed_over), IF_SET},
    {"doubt", NAMED(doubt, doubt_names)},
    {"releasers", VALUE(releasers)},
    {"worker_endings", VALUE(worker_endings), IF_SET},
};
static const struct record_type growth_type = {SAVED_FIELDS(growth_fields)};
#undef RECORD

#define RECORD struct point
static const struct field point_fields[] = {
    {"at", VALUE(at)},
    {"count", VALUE(count)},
    {"bytes", VALUE(bytes)},
};
static const struct record_type point_type = {SAVED_FIELDS(point_fields)};
#undef RECORD

#define RECORD struct folded
enum { OF_ORDER = 1, OWN_STACK = 2 };

static const struct field folded_fields[] = {
    {"kind", NAMED(kind, kind_names), IF_SET},
    {"api", VALUE(api)},
    {"type", VALUE(type)},
    {"count", VALUE(count)},
    {"bytes", VALUE(bytes), .only_if = OF_ORDER},
    {"bytes", VALUE(bytes), IF_SET},
    {"names", VALUE(names.first), IF_SET},
    {"more_names", VALUE(names.has_more), IF_SET},
    {"stack", OBJECT(stack, stack_type), IF_SET, .only_if = OWN_STACK},
    {"type_label", VALUE(type_label), IF_SET},
    {"stack", OBJECT(stack, stack_type), IF_SET},
};

static unsigned folded_shape(const void *record) {
    const struct folded *entry = record;
    return (entry->kind ? OF_ORDER : 0) | (entry->has_merged_stack ? 0 : OWN_STACK);
}

static const struct record_type folded_type = {SAVED_FIELDS(folded_fields), .shape = folded_shape};
#undef RECORD

#define RECORD struct finding
enum { MISUSE = 1, RECORDED = 2, SUSPICION = 4, HAS_TIMELINE = 8, COMPARED = 16, LISTED = 32 };

static const struct field finding_fields[] = {
    {"kind", NAMED(kind, kind_names)},
    {"severity", NAMED(severity, severity_names)},
    {"api", VALUE(api)},
    {"type", VALUE(type)},
    {"count", VALUE(count)},
    {"references", VALUE(references)},
    {"bytes", VALUE(bytes)},
    {"message", VALUE(message)},
    {"fingerprint", VALUE(fingerprint)},
    {"fingerprint_1", VALUE(fingerprint_1)},
    {"id", VALUE(id)},
    {"location", OBJECT(location, location_type)},
    {"paths", VALUE(paths), IF_SET},
    {"pids", VALUE(pids), DERIVED},
    {"commands", VALUE(commands), DERIVED},
    {"scope", VALUE(scope)},
    {"folded", OBJECTS(folded, folded_type)},
    {"rate", VALUE(rate)},
    {"series", OBJECTS(series, point_type)},
    {"stacks", OBJECTS(stacks, stack_type)},
    {"hints", VALUE(hints)},
    {"acceptance", VALUE(acceptance), IF_SET},
    {"processes", VALUE(processes), DERIVED},
    {"runtime", VALUE(runtime), IF_SET},
    {"type_label", VALUE(type_label), IF_SET},
    {"library", VALUE(library), IF_SET},
    {"library_call", VALUE(library_call), IF_SET},
    {"inner_fingerprint", VALUE(inner_fingerprint), IF_SET},
    {"names", VALUE(names.first), IF_SET},
    {"more_names", VALUE(names.has_more), IF_SET},
    {"per_process", VALUE(per_process), IF_SET},
    {"cause", NAMED(cause, cause_names), .only_if = MISUSE},
    {"crashed", VALUE(has_crashed), IF_SET, .only_if = RECORDED},
    {"timeline", VALUE(timeline), .only_if = HAS_TIMELINE},
    {"crashed", VALUE(has_crashed), .only_if = SUSPICION},
    {"earlier_lines", VALUE(earlier_lines), IF_SET},
    {"reach", NAMED(reach, reach_names), IF_SET},
    {"held_by", VALUE(held_by), IF_SET},
    {"evidence", OBJECT(evidence, evidence_type), IF_SET},
    {"portions", OBJECTS(portions, portion_type), IF_SET},
    {"histories", OBJECTS(histories, history_type), IF_SET},
    {"histories_omitted", VALUE(histories_omitted), IF_SET},
    {"growth", OBJECT(growth, growth_type), IF_SET},
    {"symptoms", OBJECT_POINTERS(symptoms, finding_type), IF_SET},
    {"baselined", VALUE(is_baselined), IF_SET, .moved_if = COMPARED},
    {"grown", OBJECT(outgrown, outgrown_type), IF_SET, .moved_if = COMPARED},
    {"unranked", VALUE(unranked), DERIVED},
    {"ranks", VALUE(ranks), DERIVED},
    {"command_count", VALUE(command_count), DERIVED},
    {"fails", VALUE(fails), DERIVED, .only_if = LISTED},
    {"scopes", VALUE(scopes), IF_SET},
    {"scope_count", VALUE(scope_count), IF_SET},
    {"other_paths", OBJECTS(other_paths, stack_type), IF_SET},
    {"by_path", OBJECT_POINTERS(by_path, finding_type), IF_SET},
};

static unsigned finding_shape(const void *record) {
    const struct finding *finding = record;
    const struct misuse *misuse = finding->misuse;
    unsigned shape = (finding->is_compared ? COMPARED : 0) | (finding->is_nested ? 0 : LISTED);
    if (misuse)
        shape |= MISUSE | (misuse->is_suspicion ? SUSPICION : RECORDED) |
                 (misuse->has_timeline ? HAS_TIMELINE : 0);
    if (finding->crash)
        shape |= RECORDED | (finding->crash->step_count ? HAS_TIMELINE : 0);
    return shape;
}

const struct record_type finding_type = {SAVED_FIELDS(finding_fields), .shape = finding_shape};
#undef RECORD
