#include "cli/analysis/processes/processes.h"

#include "cli/analysis/processes/handle_counts.h"
#include "cli/analysis/processes/timeline.h"
#include "cli/analysis/processes/workers.h"
#include "cli/model/endings.h"
#include "cli/util/fail.h"
#include "common/pool_commands.h"

#include <sys/utsname.h>

struct process *process_add(struct merger *merger, int pid, struct fate fate) {
    static const enum ending endings[] = {
        [FATE_UNKNOWN] = ENDED_UNKNOWN, [FATE_RUNNING] = ENDED_RUNNING, [FATE_EXIT] = ENDED_EXIT,
        [FATE_SIGNAL] = ENDED_SIGNAL,   [FATE_EXEC] = ENDED_EXEC,
    };
    struct utsname system = {0};
    uname(&system);
    struct process *process = xmalloc(sizeof *process);
    *process = (struct process){.pid = (uint32_t)pid,
                                .run = merger->runs,
                                .host = pool_text(merger->report->pool, system.nodename),
                                .command = "",
                                .ended = endings[fate.kind]};
    if (fate.kind == FATE_EXIT)
        process->status = (struct optional_count){true, (uint64_t)fate.value};
    if (fate.kind == FATE_SIGNAL) {
        process->status = (struct optional_count){true, SIGNAL_STATUS + (uint64_t)fate.value};
        process->signal = (uint64_t)fate.value;
    }
    list_append(&merger->report->processes, process);
    return process;
}

/* Quotes as a shell would need it, so that the arguments can be told apart. */
static char *put_argument(char *end, const char *argument) {
    if (*argument && !strpbrk(argument, " \t\n\"'\\$`&|;<>()*?[]{}#~!"))
        return stpcpy(end, argument);
    *end++ = '\'';
    for (; *argument; argument++)
        end = *argument == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, argument, 1);
    return stpcpy(end, "'");
}

/* A program that writes a title over its arguments, as PostgreSQL does, fills the rest of their
 * room with zero bytes. Those would read as empty arguments, of which a real command has only a
 * few. */
static size_t length_without_filling(const char *arguments, size_t length) {
    enum { MAX_EMPTY_ARGUMENTS = 8 };
    size_t used = length;
    while (used > 0 && !arguments[used - 1])
        used--;
    return length - used > MAX_EMPTY_ARGUMENTS + 1 ? used + 1 : length;
}

const char *command_line_of(struct pool *pool, struct slice arguments) {
    size_t length = length_without_filling(arguments.start, arguments.length);
    char *line = xcalloc(length + 1, sizeof "'\\''"), *end = line;
    for (size_t at = 0; at < length; at += strlen(arguments.start + at) + 1)
        end = put_argument(at ? stpcpy(end, " ") : end, arguments.start + at);
    const char *kept = pool_text(pool, line);
    free(line);
    return kept;
}

void process_set_command(struct pool *pool, struct process *process, const char *arguments,
                         size_t length) {
    const struct pool_command *command = pool_command_of((struct slice){arguments, length});
    process->command = command_line_of(pool, (struct slice){arguments, length});
    process->name = command ? pool_format(pool, "a process pool's %s", command->role) : NULL;
}

struct process *process_add_from_header(struct merger *merger, const struct ledger *ledger,
                                        struct fate fate) {
    const struct ledger_header *header = &ledger->header;
    struct process *process = process_add(merger, header->pid, fate);
    process->host = pool_text(merger->report->pool, header->host);
    if (header->rank >= 0)
        process->rank = (struct optional_count){true, (uint64_t)header->rank};
    const struct ledger_text *command = ledger_text_at(ledger, header->command);
    if (command)
        process_set_command(merger->report->pool, process, command->bytes, command->length);
    return process;
}

void process_add_untracked(struct report *report, struct process *process, struct untracked entry) {
    entry.api = pool_text(report->pool, entry.api);
    entry.module = pool_text(report->pool, entry.module);
    entry.gap.text = pool_text(report->pool, entry.gap.text);
    report->summary.is_complete &= !entry.is_incomplete;
    list_append(&process->untracked, entry);
}

static void add_unreached_runtimes(const struct subject *subject) {
    const struct ledger *ledger = subject->ledger;
    const struct ledger_ids *records = &ledger->records[LEDGER_UNTRACKED];
    for (size_t i = 0; i < records->count; i++) {
        const struct ledger_untracked *record = ledger_untracked_at(ledger, records->ids[i]);
        const char *reason = ledger_string(ledger, record->reason);
        const char *api = ledger_string(ledger, record->api);
        struct gap gap = {record->tool ? GAP_TOOL : GAP_OUT_OF_REACH, .tool = record->tool,
                          .text = reason};
        /* Without the heap library, every handle is still tracked. */
        process_add_untracked(
            subject->merger->report, subject->process,
            (struct untracked){.api = api,
                               .module = ledger_string(ledger, record->module_path),
                               .gap = gap,
                               .is_incomplete = !record->tool && !api_is_heap(api)});
    }
}

static void add_loss(const struct subject *subject) {
    const struct ledger_header *header = &subject->ledger->header;
    if (header->loss == LEDGER_NO_LOSS)
        return;
    struct gap gap = {GAP_STOPPED_EARLY, .loss = header->loss, .error = header->loss_errno};
    process_add_untracked(subject->merger->report, subject->process,
                          (struct untracked){.gap = gap, .is_incomplete = true});
}

static void add_heap(struct process *process, const struct ledger_heap *heap) {
    if (!heap->samples && !heap->quarantined)
        return;
    process->heap = xmalloc(sizeof *process->heap);
    *process->heap = (struct heap_summary){.interval = heap->interval,
                                           .samples = heap->samples,
                                           .quarantined = heap->quarantined,
                                           .let_go = heap->let_go};
}

/* A program may blank its arguments, so that `ps` does not show a password. */
static void name_by_program(const struct subject *subject) {
    struct process *process = subject->process;
    const struct ledger_ids *modules = &subject->ledger->records[LEDGER_MODULE];
    if (process->command[strspn(process->command, "' ")])
        return;
    for (size_t i = 0; i < modules->count; i++) {
        const struct ledger_module *module = ledger_module_at(subject->ledger, modules->ids[i]);
        if (module->flags & LEDGER_MODULE_PROGRAM)
            process->name = subject_text(subject, module->path);
    }
}

void process_add_subject(struct subject *subject) {
    const struct ledger_header *header = &subject->ledger->header;
    subject->index = subject->merger->report->processes.count;
    struct process *process = subject->process =
        process_add_from_header(subject->merger, subject->ledger, subject->fate);
    process->is_tracked = true;
    process->checkpoints = header->history.has_checkpoints ? header->history.ticks : 0;
    process->checkpoint = subject_text(subject, header->history.name);
    process->limits_reached = header->limits;
    name_by_program(subject);
    worker_describe(subject);
    handle_counts_add(subject);
    add_heap(process, &header->heap);
    add_unreached_runtimes(subject);
    add_loss(subject);
    timeline_add(subject);
}
