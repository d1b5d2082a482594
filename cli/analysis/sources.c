#include "cli/analysis/sources.h"

#include "cli/analysis/repository.h"
#include "cli/analysis/source_text.h"
#include "cli/util/fail.h"

#include <sys/stat.h>

enum {
    CONTEXT = 2, /* lines on each side */
    MAX_LINE = 200,
    MAX_QUOTED = 4 << 20, /* bytes in one report */
    QUOTES_PER_STACK = 3,
};

struct source_file {
    const char *name;
    const char *path;                    /* NULL if it is in no repository */
    LIST(const struct frame **) quoting; /* the places in stacks whose frames are to quote it */
};

struct sources {
    struct report *report;
    struct map numbers; /* in `files`, from 1 */
    LIST(struct source_file) files;
    count_list to_quote; /* indexes into `files`, in the order in which a quote was first wanted */
    size_t quoted_bytes;
    /* A baseline goes by the text of a location, so each finding's `place` gets one quote whatever
     * the budget. These have the places that have been seen, and the items of stacks to get those.
     */
    struct map places_seen, owed;
};

static size_t file_index(struct sources *sources, const char *name) {
    uint64_t *number = map_text_slot(&sources->numbers, name);
    if (!*number) {
        char *path = repository_path(name);
        list_append(
            &sources->files,
            (struct source_file){.name = name, .path = pool_text(sources->report->pool, path)});
        *number = sources->files.count;
        free(path);
    }
    return *number - 1;
}

/* The `location` is quoted however many frames come before it. It may be NULL. */
static void visit_stack(struct sources *sources, struct stack *stack, size_t quotes,
                        const struct frame *location) {
    list_each (place, &stack->frames) {
        struct frame frame = **place;
        if (*place == location) {
            quotes += quotes == 0;
            location = NULL;
        }
        /* A name such as <string> is no file's. */
        if (frame.layer != LAYER_PROGRAM || !frame_has_line(&frame) || frame.file[0] == '<')
            continue;
        size_t index = file_index(sources, frame.file);
        struct source_file *file = &sources->files.items[index];
        frame.path = file->path;
        *place = frame_intern(sources->report->pool, &frame);
        /* The inlined code of a system header is not what the reader will change. */
        if (quotes == 0 || (!frame.path && strstr(frame.file, "/usr/include/") == frame.file))
            continue;
        quotes--;
        if (file->quoting.count == 0)
            list_append(&sources->to_quote, index);
        list_append(&file->quoting, place);
    }
}

static void visit_finding(struct sources *sources, struct finding *finding) {
    const struct stack *located = finding_located_stack(finding);
    if (located && first_visit(map_text_slot(&sources->places_seen, or_empty(finding->place))))
        list_each (item, &located->frames)
            if (*item == finding->location)
                *map_number_slot(&sources->owed, (uintptr_t)item) = true;
    list_each (stack, &finding->stacks)
        visit_stack(sources, stack, QUOTES_PER_STACK, finding->location);
    list_each (entry, &finding->folded)
        if (entry->stack)
            visit_stack(sources, entry->stack, 1, NULL);
    list_each (history, &finding->histories)
        list_each (call, &history->calls)
            visit_stack(sources, &call->stack, 1, NULL);
}

static void visit_memory(struct sources *sources, struct memory_use *memory) {
    list_each (location, &memory->locations) {
        visit_stack(sources, location->stack, 0, location->frame);
        struct stack alone = {.frames = {&location->frame, .count = location->frame != NULL}};
        visit_stack(sources, &alone, 1, NULL);
    }
}

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static const char *quoted_line(struct pool *pool, const char *line) {
    size_t length = strcspn(line, "\n");
    length -= length > 0 && line[length - 1] == '\r';
    if (length <= MAX_LINE)
        return pool_format(pool, "%.*s", (int)length, line);
    int cut = MAX_LINE;
    while (cut > 0 && ((unsigned char)line[cut] & 0xc0) == 0x80)
        cut--;
    return pool_format(pool, "%.*s...", cut, line);
}

/* `start` is the line with the number `first`. A file that ends before the frame's line, having
 * changed since the build, gives no quote. */
static void quote_frame(struct sources *sources, const struct frame **place, const char *start,
                        uint64_t first, time_t modified) {
    struct pool *pool = sources->report->pool;
    struct frame frame = **place;
    struct source_quote quote = {.first = first};
    for (const char *at = start; *at && first + quote.lines.count <= frame.line + CONTEXT;
         at = next_line(at)) {
        const char *line = quoted_line(pool, at);
        sources->quoted_bytes += strlen(line) + 1;
        list_append(&quote.lines, line);
    }
    struct stat module;
    quote.is_newer = stat(or_empty(frame.module), &module) == 0 && module.st_mtime < modified;
    if (first + quote.lines.count > frame.line) {
        frame.source = source_quote_intern(pool, &quote);
        *place = frame_intern(pool, &frame);
    }
    list_free(&quote.lines);
}

static int by_line(const void *left, const void *right) {
    const struct frame **const *a = left, **const *b = right;
    return compare_counts((**a)->line, (**b)->line);
}

static void quote_file(struct sources *sources, struct source_file *file) {
    time_t modified = 0;
    char *text = source_text_read(file->name, &modified);
    if (!text)
        return;
    list_sort(&file->quoting, by_line);
    const char *start = text;
    uint64_t first = 1;
    list_each_value (place, &file->quoting) {
        for (; *start && first + CONTEXT < (*place)->line; first++)
            start = next_line(start);
        if (sources->quoted_bytes < MAX_QUOTED || map_number_get(&sources->owed, (uintptr_t)place))
            quote_frame(sources, place, start, first, modified);
        else
            count_add(&FACT(&sources->report->summary, quotes_omitted), 1);
    }
    free(text);
}

void sources_attach(struct report *report) {
    struct sources sources = {.report = report};
    list_each_value (finding, &report->findings)
        visit_finding(&sources, finding);
    list_each_value (process, &report->processes)
        if (process->memory)
            visit_memory(&sources, process->memory);
    list_each_value (index, &sources.to_quote)
        quote_file(&sources, &sources.files.items[index]);
    list_each (file, &sources.files)
        list_free(&file->quoting);
    list_free(&sources.files);
    list_free(&sources.to_quote);
    map_free(&sources.numbers);
    map_free(&sources.places_seen);
    map_free(&sources.owed);
}
