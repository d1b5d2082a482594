#include "cli/output/text/advice.h"

#include "cli/model/endings.h"
#include "common/file_pattern.h"

enum { MAX_MODULES = 3, MAX_COMMENT = 160 };

/* A damaged or missing file has its own explanation, at the finding or the frame. */
static bool lacks_debug_information(const struct frame *frame) {
    return frame->layer == LAYER_PROGRAM && has_text(frame->module) && !frame_has_line(frame) &&
           frame->language == LANGUAGE_NATIVE && !frame->part_of && !frame->debug_problem &&
           frame->module_state == MODULE_FOUND;
}

static void put_how_to_get_lines(struct page *page, const struct report *report,
                                 const finding_list *shown) {
    text_list modules = {0};
    list_each_value (finding, shown) {
        const struct frame *frame = finding_location_frame(finding);
        if (lacks_debug_information(frame) && modules.count < MAX_MODULES)
            texts_add_once(&modules, file_name_of(frame->module));
    }
    if (modules.count > 0) {
        page_put(page, INK_STRONG, "handlesan: ");
        page_put(page, INK_PLAIN, "For files and lines, build ");
        for (size_t i = 0; i < modules.count; i++)
            page_put(page, INK_PLAIN, "%s%s", separator(i, modules.count), modules.items[i]);
        page_put(page, INK_PLAIN, " with -g, or install the debug symbols.");
        if (report->summary.baselined.is_known)
            page_put(page, INK_PLAIN,
                     " Known findings there then count as new, until you update the baseline.");
        page_end_line(page);
    }
    list_free(&modules);
}

/* The advice on accepting is one paragraph, which began when the page had `start` lines. */
static void put_sentence(struct page *page, size_t start, const char *first, const char *second) {
    page_put(page, INK_STRONG, "%s", page->lines == start ? "handlesan: " : "  ");
    page_put(page, INK_PLAIN, "%s%s%s", first, *first && *second ? " " : "", second);
    page_end_line(page);
}

/* A run that was cut short cannot write a baseline. */
static const char *baseline_sentence(const struct report *report) {
    if (!report->summary.failing || report_is_interrupted(report) || report_missed_update(report))
        return "";
    return report->summary.baselined.is_known
               ? "To accept all that is new, add --update-baseline."
               : "To accept all findings, use --baseline=FILE --update-baseline.";
}

/* A fingerprint does not tell a reader which finding it accepts, so a comment does. */
static void put_suppression(struct page *page, const struct finding *finding) {
    const char *line = finding->suggested_suppression;
    if (strstr(line, "fingerprint:") == line) {
        page_put(page, INK_FAINT, "    # ");
        page_put_short(page, INK_FAINT, finding->title, MAX_COMMENT);
        page_end_line(page);
    }
    page_put(page, INK_PLAIN, "    %s", line);
    page_end_line(page);
}

static void put_how_to_accept(struct page *page, const struct report *report,
                              const finding_list *shown) {
    size_t start = page->lines;
    struct map seen = {0};
    finding_list suppressible = {0};
    bool last_line_has_leaks_lost = report_fails_only_for_kept(report);
    list_each_value (finding, shown) {
        if (finding->is_baselined)
            continue;
        list_each_value (sentence, &finding->acceptance) {
            if (same_text(sentence, SUPPRESSION_HINT))
                break;
            if (last_line_has_leaks_lost && strstr(or_empty(sentence), "--leaks=lost"))
                continue;
            if (has_text(sentence) && first_visit(map_text_slot(&seen, sentence)))
                put_sentence(page, start, sentence, "");
        }
        const char *line = finding->suggested_suppression;
        if (line && first_visit(map_text_slot(&seen, line)))
            list_append(&suppressible, finding);
    }
    const char *all = baseline_sentence(report);
    const char *one =
        suppressible.count ? "To accept one, put its line in a file for --suppressions:" : "";
    if (*all || *one)
        put_sentence(page, start, all, one);
    list_each_value (finding, &suppressible)
        put_suppression(page, finding);
    list_free(&suppressible);
    map_free(&seen);
}

void text_put_advice(struct page *page, const struct report *report, const finding_list *shown) {
    if (shown->count == 0)
        return;
    put_how_to_get_lines(page, report, shown);
    put_how_to_accept(page, report, shown);
}
