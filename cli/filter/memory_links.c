#include "cli/filter/memory_links.h"

#include "cli/util/fail.h"

struct links {
    const struct report *report;
    struct map lines;    /* a number from 1 for each call and line that a location has */
    struct map findings; /* by struct line_in_process: a number in the report's findings, from 1 */
};

struct line_in_process {
    uint64_t line, process;
};

/* The caller frees it. */
static char *key_of(const struct stack *stack, const struct frame *frame) {
    char *line = frame_line_key(frame), *key = xasprintf("%s %s", or_empty(stack->call), line);
    free(line);
    return key;
}

/* 0 if the location has no stack. */
static uint64_t number_of(struct links *links, const struct memory_location *location) {
    if (!location->stack || !location->frame)
        return 0;
    char *key = key_of(location->stack, location->frame);
    uint64_t *number = map_text_slot(&links->lines, key);
    free(key);
    if (!*number)
        *number = map_count(&links->lines);
    return *number;
}

static void note_stack(struct links *links, size_t index, const struct stack *stack) {
    if (!stack || stack->role != ROLE_CREATED)
        return;
    uint64_t line = 0;
    for (size_t i = 0; !line && i < stack->frames.count; i++) {
        char *key = key_of(stack, stack_frame(stack, i));
        line = map_text_get(&links->lines, key);
        free(key);
    }
    const count_list *processes = &links->report->findings.items[index]->processes;
    for (size_t i = 0; line && i < processes->count; i++) {
        struct line_in_process key = {line, processes->items[i]};
        uint64_t *number = map_slot(&links->findings, &key, sizeof key);
        if (!*number)
            *number = index + 1;
    }
}

static void note_finding(struct links *links, size_t index, const struct finding *finding) {
    if (finding->kind != KIND_LEAK && finding->kind != KIND_GROWTH)
        return;
    list_each (stack, &finding->stacks)
        note_stack(links, index, stack);
    list_each (entry, &finding->folded)
        note_stack(links, index, entry->stack);
}

static void link_process(struct links *links, size_t process, struct memory_use *memory) {
    list_each (location, &memory->locations) {
        struct line_in_process key = {number_of(links, location), process};
        uint64_t number = map_get(&links->findings, &key, sizeof key);
        location->finding = number ? links->report->findings.items[number - 1]->id : NULL;
    }
}

void memory_link_findings(struct report *report) {
    struct links links = {.report = report};
    list_each_value (process, &report->processes)
        if (process->memory)
            list_each (location, &process->memory->locations)
                number_of(&links, location);
    for (size_t i = 0; map_count(&links.lines) && i < report->findings.count; i++) {
        note_finding(&links, i, report->findings.items[i]);
        list_each_value (symptom, &report->findings.items[i]->symptoms)
            note_finding(&links, i, symptom);
    }
    for (size_t i = 0; i < report->processes.count; i++)
        if (report->processes.items[i]->memory)
            link_process(&links, i, report->processes.items[i]->memory);
    map_free(&links.lines);
    map_free(&links.findings);
}
