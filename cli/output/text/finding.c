#include "cli/output/text/finding.h"

#include "cli/output/text/frames.h"
#include "cli/output/text/processes.h"
#include "cli/util/fail.h"

#include <inttypes.h>

enum { FRAMES_OF_OTHER_PATH = 2 };

static void put_stack(struct page *page, const struct stack *stack, bool name_thread,
                      size_t column) {
    if (has_text(stack->heading))
        page_put(page, INK_STRONG, "%s", stack->heading);
    else
        page_put(page, INK_STRONG, "%s by %s", enum_name(&role_names, stack->role),
                 or_empty(stack->call));
    if (name_thread && stack->thread)
        page_put(page, INK_PLAIN, ", on thread %" PRIu64, stack->thread);
    page_end_line(page);
    text_put_frames(page, stack, column);
}

static void put_sentence(struct page *page, const char *sentence) {
    if (sentence) {
        page_put(page, INK_PLAIN, "  %s", sentence);
        page_end_line(page);
    }
}

void text_put_headline(struct page *page, const struct finding *finding) {
    const struct kind *kind = kind_row(finding->kind);
    enum ink ink = finding->severity == SEVERITY_ERROR     ? INK_ERROR
                   : finding->severity == SEVERITY_WARNING ? INK_WARNING
                                                           : INK_NOTE;
    page_put(page, INK_STRONG, "handlesan: ");
    page_put(page, ink, "%s: ", enum_name(&severity_names, finding->severity));
    page_put(page, INK_STRONG, "%s: %s", kind->name, finding->title);
    if (finding->is_baselined)
        page_put(page, INK_FAINT, " (in the baseline)");
    page_end_line(page);
}

/* "src/blur.c:14 | cl_mem tile = clCreateBuffer(", if the source file was there. */
static void put_source_line(struct page *page, const struct frame *frame) {
    const char *line = frame_source_line(frame);
    if (!line)
        return;
    char *code = xstrdup(line + strspn(line, " \t"));
    for (char *tab = code; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    page_put(page, INK_NOTE, "  %s:%" PRIu64 " | ", text_or(frame->path, or_empty(frame->file)),
             frame->line);
    page_put(page, INK_PLAIN, "%s", code);
    if (frame->source->is_newer)
        page_put(page, INK_FAINT, " (the file is newer than the program)");
    page_end_line(page);
    free(code);
}

static void put_opening(struct page *page, const struct finding *finding) {
    text_put_headline(page, finding);
    put_source_line(page, finding_location_frame(finding));
    put_sentence(page, finding->names_sentence);
    put_sentence(page, finding->scope_sentence);
}

/* Each shows a few frames from where it leaves the first path. */
static void put_other_paths(struct page *page, const struct finding *finding, size_t column) {
    if (!finding->paths_sentence)
        return;
    page_put(page, INK_PLAIN, "  %s", finding->paths_sentence);
    page_end_line(page);
    list_each (path, &finding->other_paths) {
        size_t shared = 0;
        while (shared < path->frames.count &&
               frames_are_one_line(stack_frame(path, shared),
                                   stack_frame(finding_stack(finding, 0), shared)))
            shared++;
        if (shared == path->frames.count)
            continue;
        struct stack rest = *path;
        rest.frames.items += shared;
        rest.frames.count -= shared;
        stack_cut(&rest, FRAMES_OF_OTHER_PATH);
        page_put(page, INK_STRONG, "  %s, differs from frame %zu outwards", path->heading,
                 shared + 1);
        page_end_line(page);
        text_put_frames(page, &rest, column);
    }
}

static void put_folded_stacks(struct page *page, const struct finding *finding, size_t column) {
    list_each (entry, &finding->folded) {
        if (!entry->stack_lead)
            continue;
        page_put(page, INK_STRONG, "  %s ", entry->stack_lead);
        put_stack(page, entry->stack, false, column);
    }
}

static void put_lines(struct page *page, const text_list *lines, const char *indent) {
    list_each_value (line, lines) {
        page_put(page, INK_PLAIN, "%s%s", indent, line);
        page_end_line(page);
    }
}

static void put_hints_but_acceptance(struct page *page, const struct finding *finding) {
    struct map acceptance = {0};
    list_each_value (sentence, &finding->acceptance)
        *map_text_slot(&acceptance, or_empty(sentence)) = true;
    list_each_value (hint, &finding->hints)
        if (!map_text_get(&acceptance, or_empty(hint)))
            put_sentence(page, hint);
    map_free(&acceptance);
}

static void put_details(struct page *page, const struct finding *finding, bool name_processes) {
    put_opening(page, finding);
    text_put_processes(page, finding, name_processes);

    size_t column = 0;
    bool name_threads = false;
    list_each (stack, &finding->stacks) {
        column = text_name_column(page, stack, column);
        name_threads |= stack->thread > 1;
    }
    list_each (stack, &finding->stacks) {
        page_pad(page, 0, 2);
        put_stack(page, stack, name_threads, column);
        if (stack == finding->stacks.items)
            put_other_paths(page, finding, column);
    }
    if (finding->timeline.count > 0) {
        page_put(page, INK_STRONG, "  in this order");
        page_end_line(page);
        put_lines(page, &finding->timeline, "    ");
    }
    put_lines(page, &finding->folded_sentences, "  ");
    put_folded_stacks(page, finding, column);
    put_hints_but_acceptance(page, finding);
}

void text_put_finding(struct page *page, const struct finding *finding, bool name_processes) {
    put_details(page, finding, name_processes);
    page_end_line(page);
}

void text_put_lone_finding(struct page *page, const struct finding *finding, bool name_processes) {
    put_details(page, finding, name_processes);
    put_lines(page, &finding->acceptance, "  ");
    page_end_line(page);
}

void text_put_brief_finding(struct page *page, const struct finding *finding) {
    put_opening(page, finding);
    page_put(page, INK_FAINT, "  pytest has reported this. handlesan's --verbose shows its stack.");
    page_end_line(page);
    if (finding->kind == KIND_LEAK) /* the test could not know that it would never be released */
        put_hints_but_acceptance(page, finding);
    page_end_line(page);
}
