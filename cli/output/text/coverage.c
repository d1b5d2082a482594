#include "cli/output/text/coverage.h"

#include "cli/wording/limits.h"

#include <inttypes.h>

enum { MAX_UNTRACKED = 8, MAX_REASON = 200, MAX_COMMAND = 60, COLUMN_GAP = 2 };

handle_totals text_handle_totals(const struct report *report) {
    handle_totals totals = {0};
    struct map numbers = {0};
    list_each_value (process, &report->processes) {
        list_each (entry, &process->handles) {
            uint64_t *number = map_format_slot(&numbers, "%s %s", entry->api, entry->type);
            size_t index = *number ? *number - 1 : totals.count;
            *number = index + 1;
            if (index >= totals.count)
                list_append(&totals, (struct handle_count){.api = entry->api, .type = entry->type});
            struct handle_count *total = &totals.items[index];
            count_add(&total->created, entry->created);
            count_add(&total->destroyed, entry->destroyed);
            count_add(&total->live, entry->live);
            count_raise(&total->peak, entry->peak);
        }
    }
    map_free(&numbers);
    return totals;
}

/* --- The table of handles */

static const char *const headings[] = {"api", "type", "created", "destroyed", "live", "peak"};
enum { COLUMN_COUNT = COUNT_OF(headings), FIRST_NUMBER = 2 };

/* With no page, it only widens the columns. */
static void put_cells(struct page *page, enum ink ink, const char *const *cells, size_t *widths) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        size_t width = page_width(cells[i]);
        if (width > widths[i])
            widths[i] = width;
        if (!page)
            continue;
        page_pad(page, 0, COLUMN_GAP + (i < FIRST_NUMBER ? 0 : widths[i] - width));
        page_put(page, ink, "%s", cells[i]);
        page_pad(page, width, i < FIRST_NUMBER ? widths[i] : 0);
    }
    if (page)
        page_end_line(page);
}

static void put_row(struct page *page, const struct handle_count *row, size_t *widths) {
    const struct digits numbers[] = {thousands(row->created), thousands(row->destroyed),
                                     thousands(row->live), thousands(row->peak)};
    const char *const cells[COLUMN_COUNT] = {row->api,        row->type,       numbers[0].text,
                                             numbers[1].text, numbers[2].text, numbers[3].text};
    put_cells(page, INK_PLAIN, cells, widths);
}

void text_put_handle_table(struct page *page, const struct report *report) {
    handle_totals totals = text_handle_totals(report);
    size_t widths[COLUMN_COUNT] = {0};
    if (totals.count > 0) {
        list_each (row, &totals)
            put_row(NULL, row, widths);
        page_put(page, INK_STRONG, "handlesan: handles by type");
        page_end_line(page);
        put_cells(page, INK_STRONG, headings, widths);
        list_each (row, &totals)
            put_row(page, row, widths);
        page_end_line(page);
    }
    list_free(&totals);
}

/* --- What was not checked */

static void put_one_untracked(struct page *page, const struct process *process,
                              const struct untracked *entry) {
    bool has_api = has_text(entry->api);
    page_put(page, INK_STRONG, "handlesan: ");
    page_put(page, INK_WARNING, has_api ? "untracked: " : "unchecked: ");
    page_put(page, INK_PLAIN, "%s%s%s", or_empty(entry->api), has_api ? " in " : "",
             or_empty(entry->module));
    if (!has_text(entry->module)) {
        page_put(page, INK_PLAIN, "process %" PRIu64, process->pid);
        if (has_text(process->command)) {
            page_put(page, INK_PLAIN, " (");
            page_put_short(page, INK_PLAIN, process->command, MAX_COMMAND);
            page_put(page, INK_PLAIN, ")");
        }
    }
    page_put(page, INK_PLAIN, ": ");
    page_put_short(page, INK_PLAIN, or_empty(entry->reason), MAX_REASON);
    page_end_line(page);
}

/* Puts those that do, or do not, make tracking incomplete. An entry about a file is put once,
 * however many processes have it. */
static void put_untracked(struct page *page, const struct report *report, bool incomplete,
                          size_t limit, struct map *seen) {
    for (size_t i = 0; i < report->processes.count; i++) {
        const struct process *process = report->processes.items[i];
        list_each (entry, &process->untracked) {
            /* The last line names an unfollowed library. */
            if (entry->is_incomplete != incomplete ||
                (has_text(entry->library) && !page->is_verbose))
                continue;
            uint64_t *slot = map_format_slot(seen, "%zu %s %s %s", has_text(entry->module) ? 0 : i,
                                             or_empty(entry->api), or_empty(entry->module),
                                             or_empty(entry->reason));
            if (first_visit(slot) && map_count(seen) <= limit)
                put_one_untracked(page, process, entry);
        }
    }
}

void text_put_untracked(struct page *page, const struct report *report, bool verbose) {
    struct map seen = {0};
    size_t limit = verbose ? SIZE_MAX : MAX_UNTRACKED;
    put_untracked(page, report, true, limit, &seen);
    put_untracked(page, report, false, limit, &seen);
    if (map_count(&seen) > limit) {
        page_put(page, INK_STRONG, "handlesan: ");
        page_put(page, INK_PLAIN, "%s more went unchecked; --verbose lists them.",
                 thousands(map_count(&seen) - limit).text);
        page_end_line(page);
    }
    map_free(&seen);
}

/* A host that opens a library for each kernel fills the timeline, which a leak does not use. */
static bool may_show_timeline(const struct report *report, bool verbose) {
    bool may_show = verbose;
    list_each_value (finding, &report->findings)
        may_show |= !finding->evidence;
    list_each_value (process, &report->processes)
        may_show |= process->unfinished_exit != NULL;
    return may_show;
}

void text_put_limits(struct page *page, const struct report *report, bool verbose) {
    text_list names = report_limits(report);
    list_each_value (name, &names) {
        if (limit_is_of_timeline(name) && !may_show_timeline(report, verbose))
            continue;
        char *sentence = limit_sentence(name);
        page_put(page, INK_STRONG, "handlesan: ");
        page_put(page, INK_NOTE, "limit reached: ");
        page_put(page, INK_PLAIN, "%s", sentence);
        page_end_line(page);
        free(sentence);
    }
    list_free(&names);
}
