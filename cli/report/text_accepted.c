#include "cli/report/text.h"

#include "cli/findings/fields.h"

#include <inttypes.h>

enum { MAX_ENTRIES = 20, MAX_ENTRY = 120 };

static bool is_unused(const json_t *record) {
    return !field_count(record, "hid") && !field_count(record, "exceeded");
}

static void put_entry(struct page *page, const json_t *record) {
    uint64_t hid = field_count(record, "hid"), exceeded = field_count(record, "exceeded");
    page_put(page, INK_STRONG, "handlesan: ");
    if (is_unused(record))
        page_put(page, INK_NOTE, "unused suppression: ");
    else
        page_put(page, INK_PLAIN, "suppression hid %s finding%s: ", thousands(hid).text,
                 plural(hid));
    page_put(page, INK_PLAIN, "%s:%" PRIu64 ": ", field_text(record, "file"),
             field_count(record, "line"));
    page_put_short(page, INK_PLAIN, field_text(record, "entry"), MAX_ENTRY);
    if (exceeded)
        page_put(page, INK_WARNING, " (exceeded: %s in one process)", thousands(exceeded).text);
    page_end_line(page);
}

static void put_entries(struct page *page, const json_t *records, bool unused, size_t limit) {
    size_t i, count = 0;
    const json_t *record;
    json_array_foreach (records, i, record) {
        if (is_unused(record) == unused && count++ < limit)
            put_entry(page, record);
    }
    if (count <= limit)
        return;
    page_put(page, INK_STRONG, "handlesan: ");
    page_put(page, INK_PLAIN, "%s more %s suppression%s; --verbose lists them.",
             thousands(count - limit).text, unused ? "unused" : "used", plural(count - limit));
    page_end_line(page);
}

void text_put_suppressions(struct page *page, const json_t *report, bool verbose) {
    const json_t *records = json_object_get(json_object_get(report, "summary"), "suppressions");
    put_entries(page, records, false, verbose ? SIZE_MAX : MAX_ENTRIES);
    put_entries(page, records, true, verbose ? SIZE_MAX : MAX_ENTRIES);
}
