#include "cli/report/text.h"

#include "cli/findings/fields.h"
#include "cli/findings/origins.h"

#include <stdlib.h>

enum { MAX_COMMAND = 100, MAX_COMMANDS = 4, MAX_PIDS = 4, MAX_RANGES = 16 };

static void put_ranks(struct page *page, const json_t *finding) {
    const json_t *ranks = json_object_get(finding, "ranks");
    char *ranges = numbers_as_ranges(ranks, MAX_RANGES);
    page_put(page, INK_PLAIN, "  in rank%s %s", plural(json_array_size(ranks)), ranges);
    free(ranges);
    uint64_t others = field_count(finding, "unranked");
    if (others)
        page_put(page, INK_PLAIN, ", and %s process%s with no rank", thousands(others).text,
                 others == 1 ? "" : "es");
}

static void put_pids(struct page *page, const json_t *finding) {
    const json_t *pids = json_object_get(finding, "pids");
    size_t count = json_array_size(json_object_get(finding, "processes")), shown;
    page_put(page, INK_PLAIN, "  in process%s ", count == 1 ? "" : "es");
    for (shown = 0; shown < json_array_size(pids) && shown < MAX_PIDS; shown++)
        page_put(page, INK_PLAIN, "%s%" JSON_INTEGER_FORMAT, shown ? ", " : "",
                 json_integer_value(json_array_get(pids, shown)));
    if (count > shown)
        page_put(page, INK_PLAIN, " and %s more", thousands(count - shown).text);
}

static void put_commands(struct page *page, const json_t *finding) {
    const json_t *commands = json_object_get(finding, "commands");
    uint64_t count = field_count(finding, "command_count");
    size_t shown;
    for (shown = 0; shown < json_array_size(commands) && shown < MAX_COMMANDS; shown++) {
        const json_t *command = json_array_get(commands, shown);
        if (json_string_length(command) == 0)
            continue;
        if (count > 1)
            page_end_line(page);
        page_put(page, INK_PLAIN, count > 1 ? "    $ " : ": ");
        page_put_short(page, INK_PLAIN, json_string_value(command), MAX_COMMAND);
    }
    page_end_line(page);
    if (count <= shown)
        return;
    page_put(page, INK_FAINT, "    and %s more command%s", thousands(count - shown).text,
             plural(count - shown));
    page_end_line(page);
}

void text_put_origins(struct page *page, const json_t *finding, bool several) {
    if (json_array_size(json_object_get(finding, "ranks")) > 0)
        put_ranks(page, finding);
    else if (several && json_array_size(json_object_get(finding, "pids")) > 0)
        put_pids(page, finding);
    else
        return;
    put_commands(page, finding);
}
