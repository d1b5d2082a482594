/* The JSON fields of a process, and of the summary. */
#include "cli/output/json/fields.h"

#define RECORD struct handle_count
static const struct field handle_fields[] = {
    {"api", VALUE(api)},         {"type", VALUE(type)},
    {"created", VALUE(created)}, {"destroyed", VALUE(destroyed)},
    {"live", VALUE(live)},       {"peak", VALUE(peak)},
};
static const struct record_type handle_type = {SAVED_FIELDS(handle_fields)};
#undef RECORD

#define RECORD struct live_type
enum { STARTS_ABOVE_ZERO = 1 };

static const struct field line_fields[] = {
    {"api", VALUE(api)},
    {"type", VALUE(type)},
    {"most", VALUE(most), .only_if = STARTS_ABOVE_ZERO},
    {"counts", VALUE(counts)},
    {"most", VALUE(most)},
};

static unsigned line_shape(const void *record) {
    const struct live_type *line = record;
    return line->counts.count && line->counts.items[0] ? STARTS_ABOVE_ZERO : 0;
}

static const struct record_type line_type = {SAVED_FIELDS(line_fields), .shape = line_shape};
#undef RECORD

#define RECORD struct live_counts
static const struct field live_fields[] = {
    {"types", OBJECTS(types, line_type)},
    {"clock", NAMED(clock, clock_names)},
    {"stride", VALUE(stride)},
    {"types_omitted", VALUE(types_omitted), IF_SET},
};
static const struct record_type live_type = {SAVED_FIELDS(live_fields)};
#undef RECORD

#define RECORD struct heap_summary
static const struct field heap_fields[] = {
    {"interval", VALUE(interval)},
    {"samples", VALUE(samples)},
    {"quarantined", VALUE(quarantined)},
    {"let_go", VALUE(let_go)},
    {"suggested_interval", VALUE(suggested_interval), IF_SET},
};
static const struct record_type heap_type = {SAVED_FIELDS(heap_fields)};
#undef RECORD

#define RECORD struct untracked
static const struct field untracked_fields[] = {
    {"api", VALUE(api)},
    {"module", VALUE(module)},
    {"reason", VALUE(reason)},
    {"incomplete", VALUE(is_incomplete)},
    {"library", VALUE(library), IF_SET},
};
static const struct record_type untracked_type = {SAVED_FIELDS(untracked_fields)};
#undef RECORD

#define RECORD struct step
enum { OF_DESTRUCTORS = 1 };

static const struct field step_fields[] = {
    {"event", NAMED(event, event_names)},
    {"api", VALUE(api)},
    {"runtime", VALUE(runtime), IF_SET},
    {"module", VALUE(module)},
    {"phase", NAMED(phase, phase_names)},
    {"destructors", NAMED(destructors, destructor_run_names), .only_if = OF_DESTRUCTORS},
    {"text", VALUE(text)},
    {"stack", OBJECT(stack, stack_type)},
    {"order", VALUE(order)},
};

static unsigned step_shape(const void *record) {
    const struct step *step = record;
    return step->event == EVENT_DESTRUCTORS ? OF_DESTRUCTORS : 0;
}

static const struct record_type step_type = {SAVED_FIELDS(step_fields), .shape = step_shape};
#undef RECORD

#define RECORD struct thread_state
static const struct field thread_fields[] = {
    {"thread", VALUE(number)},
    {"tid", VALUE(tid)},
    {"exiting", VALUE(is_exiting)},
    {"call", VALUE(call)},
    {"stack", OBJECT(stack, stack_type)},
};
static const struct record_type thread_type = {SAVED_FIELDS(thread_fields)};
#undef RECORD

#define RECORD struct unfinished_exit
static const struct field exit_fields[] = {
    {"message", VALUE(message)},
    {"destructor", OBJECT(destructor, stack_type)},
    {"stopped", VALUE(stopped)},
    {"threads", OBJECTS(threads, thread_type)},
};
static const struct record_type exit_type = {SAVED_FIELDS(exit_fields)};
#undef RECORD

#define RECORD struct process
enum { TRACKED = 1 };

static const struct field process_fields[] = {
    {"pid", VALUE(pid)},
    {"host", VALUE(host)},
    {"command", VALUE(command)},
    {"rank", VALUE(rank)},
    {"ended", NAMED(ended, ending_names)},
    {"status", VALUE(status)},
    {"tracked", VALUE(is_tracked)},
    {"handles", OBJECTS(handles, handle_type)},
    {"untracked", OBJECTS(untracked, untracked_type)},
    {"teardown", OBJECTS(timeline, step_type)},
    {"run", VALUE(run), DERIVED},
    {"signal", VALUE(signal), IF_SET},
    {"checkpoints", VALUE(checkpoints), .only_if = TRACKED},
    {"checkpoint", VALUE(checkpoint), .only_if = TRACKED},
    {"live", OBJECT(live, live_type), IF_SET},
    {"memory", OBJECT(memory, memory_type), IF_SET},
    {"heap", OBJECT(heap, heap_type), IF_SET},
    {"leaks_unjudged", VALUE(has_unjudged_leaks), IF_SET},
    {"unfinished_exit", OBJECT(unfinished_exit, exit_type), IF_SET},
    {"limits", VALUE(limits), IF_SET},
    {"is_command", VALUE(is_command), IF_SET},
    {"name", VALUE(name), IF_SET},
    {"worker", VALUE(is_worker), IF_SET},
    {"stopped", VALUE(was_stopped), IF_SET},
};

static unsigned process_shape(const void *record) {
    const struct process *process = record;
    return process->is_tracked ? TRACKED : 0;
}

const struct record_type process_type = {SAVED_FIELDS(process_fields), .shape = process_shape};
#undef RECORD

#define RECORD struct hidden_finding
static const struct field hidden_fields[] = {
    {"kind", NAMED(kind, kind_names)},
    {"severity", NAMED(severity, severity_names)},
    {"api", VALUE(api)},
    {"type", VALUE(type)},
    {"count", VALUE(count)},
    {"bytes", VALUE(bytes)},
    {"fingerprint", VALUE(fingerprint)},
    {"location", OBJECT(location, location_type)},
};
static const struct record_type hidden_type = {SAVED_FIELDS(hidden_fields)};
#undef RECORD

#define RECORD struct suppression_use
static const struct field use_fields[] = {
    {"file", VALUE(file)},         {"line", VALUE(line)},
    {"entry", VALUE(entry)},       {"hid", VALUE(hid)},
    {"exceeded", VALUE(exceeded)}, {"findings", OBJECTS(findings, hidden_type), IF_SET},
};
static const struct record_type use_type = {SAVED_FIELDS(use_fields)};
#undef RECORD

#define RECORD struct rank_check
static const struct field rank_fields[] = {
    {"expected", VALUE(expected)},
    {"missing", VALUE(missing), AS_FACT},
    {"duplicated", VALUE(duplicated), AS_FACT},
    {"unfinished", VALUE(unfinished), AS_FACT},
    {"unexpected", VALUE(unexpected), AS_FACT},
};
static const struct record_type rank_type = {FIELDS(rank_fields), .order = offsetof(RECORD, order)};
#undef RECORD

#define RECORD struct summary
static const struct field summary_fields[] = {
    {"errors", VALUE(errors)},
    {"warnings", VALUE(warnings)},
    {"notes", VALUE(notes)},
    {"suppressed", VALUE(suppressed)},
    {"complete", VALUE(is_complete)},
    {"unmet", VALUE(unmet)},
    {"unreadable", VALUE(unreadable)},
    {"skipped", VALUE(skipped), AS_FACT},
    {"quotes_omitted", VALUE(quotes_omitted), AS_FACT},
    {"checkpoint_unreached", VALUE(checkpoint_unreached), AS_FACT, IF_SET},
    {"period_unreached", VALUE(is_period_unreached), AS_FACT, IF_SET},
    {"suppressions", OBJECTS(suppressions, use_type), AS_FACT},
    {"default_suppressed", VALUE(default_suppressed), AS_FACT, IF_SET},
    {"default_suppressions", OBJECTS(default_suppressions, use_type), AS_FACT, IF_SET},
    {"ranks", OBJECT(ranks, rank_type), AS_FACT},
    {"baselined", VALUE(baselined), AS_FACT},
    {"baseline", OBJECT(comparison, comparison_type), AS_FACT},
    {"failing", VALUE(failing), AS_FACT},
    {"failed", VALUE(has_failed), AS_FACT},
};
const struct record_type summary_type = {FIELDS(summary_fields), .order = offsetof(RECORD, order)};
#undef RECORD
