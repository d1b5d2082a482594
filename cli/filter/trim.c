#include "cli/filter/trim.h"

enum { MAX_COMMANDS = 8 };

/* A server such as PostgreSQL writes a title over its arguments, which then read as one long
 * argument and some empty ones: 'postgres: checkpointer ' '' ''. Its name is that title. */
static void name_by_title(struct pool *pool, struct process *process) {
    const char *command = or_empty(process->command);
    if (has_text(process->name) || *command != '\'')
        return;
    const char *title = command + 1, *end = strchrnul(title, '\'');
    if (end[strspn(end, "' ")])
        return;
    while (end > title && end[-1] == ' ')
        end--;
    process->name = end > title ? pool_format(pool, "%.*s", (int)(end - title), title)
                                : "a process with a blank command line";
}

static void describe_processes(const struct report *report, struct finding *finding) {
    counts_sort_unique(&finding->processes);
    counts_sort_unique(&finding->pids);
    finding->ranks.count = finding->commands.count = 0;
    struct map commands = {0};
    list_each_value (index, &finding->processes) {
        const struct process *process = report->processes.items[index];
        if (process->rank.is_known)
            list_append(&finding->ranks, process->rank.value);
        const char *command = process_name(process);
        if (first_visit(map_text_slot(&commands, command)) &&
            finding->commands.count < MAX_COMMANDS)
            list_append(&finding->commands, command);
    }
    finding->unranked = finding->processes.count - finding->ranks.count;
    finding->command_count = map_count(&commands);
    counts_sort_unique(&finding->ranks);
    map_free(&commands);
}

static void trim_finding(const struct report *report, struct finding *finding, size_t depth) {
    list_each (stack, &finding->stacks)
        stack_limit(stack, depth);
    list_each (stack, &finding->other_paths)
        stack_limit(stack, depth);
    list_each (entry, &finding->folded)
        stack_limit(entry->stack, depth);
    describe_processes(report, finding);
}

void trim_report(struct report *report, size_t depth) {
    list_each_value (process, &report->processes)
        name_by_title(report->pool, process);
    list_each_value (finding, &report->findings) {
        trim_finding(report, finding, depth);
        list_each_value (symptom, &finding->symptoms)
            trim_finding(report, symptom, depth);
        list_each_value (path, &finding->by_path)
            trim_finding(report, path, depth);
    }
    list_each_value (process, &report->processes) {
        list_each (step, &process->timeline)
            stack_limit(step->stack, depth);
        if (process->memory)
            list_each (location, &process->memory->locations)
                stack_limit(location->stack, depth);
        if (process->unfinished_exit)
            list_each (thread, &process->unfinished_exit->threads)
                stack_limit(thread->stack, depth);
    }
}
