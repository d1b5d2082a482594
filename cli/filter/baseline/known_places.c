#include "cli/filter/baseline/known_places.h"

#include "cli/analysis/bare_names.h"
#include "cli/analysis/location.h"
#include "cli/util/fail.h"
#include "common/file_pattern.h"

#include <ctype.h>

/* Whether a formatter has broken the statement at the end of this line. */
static bool is_continued(const char *line) {
    size_t length = strlen(line);
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        length--;
    return length > 0 && strchr("(,=", line[length - 1]);
}

/* With single spaces, so that another indentation or line width leaves it the same. */
static void add_words(char_list *code, const char *line) {
    bool is_after_space = true;
    for (const char *at = line; *at; at++) {
        bool is_space = isspace((unsigned char)*at);
        if (!is_space && is_after_space && code->count && code->items[code->count - 1] != '(')
            list_append(code, ' ');
        if (!is_space)
            list_append(code, *at);
        is_after_space = is_space;
    }
}

/* The frame's line, with the rest of its statement as far as that is quoted, since a line such as
 * `CHECK(` says little. NULL if the file was not read. A file that is newer than the binary is
 * still used: a CI job that tests what another job built has only such files. */
static const char *code_of(struct pool *pool, const struct frame *frame) {
    const struct source_quote *quote = frame->source;
    if (!frame_source_line(frame))
        return NULL;
    size_t first = frame->line - quote->first, last = first;
    while (first > 0 && is_continued(quote->lines.items[first - 1]))
        first--;
    while (last + 1 < quote->lines.count && is_continued(quote->lines.items[last]))
        last++;
    char_list code = {0};
    for (size_t i = first; i <= last; i++)
        add_words(&code, quote->lines.items[i]);
    list_append(&code, '\0');
    const char *pooled = code.count > 1 ? pool_text(pool, code.items) : NULL;
    list_free(&code);
    return pooled;
}

struct baseline_entry entry_naming(const struct finding *finding, struct pool *pool) {
    const struct frame *frame = finding_location_frame(finding);
    const struct stack *stack = finding_stack(finding, 0);
    /* There, only the fingerprint tells apart the tests that leak through one native line. */
    bool is_scripts = finding_is_made_in_scope(finding) && stack && stack_is_interpreted(stack);
    const char *file = text_or(frame->path, file_name_of(or_empty(frame->file)));
    return (struct baseline_entry){
        .kind = finding->kind,
        .severity = finding->severity,
        .file = pool_text(pool, file),
        .module = pool_text(pool, *file ? "" : file_name_of(or_empty(frame->module))),
        .function = pool_text(pool, bare_name_of(frame->function)),
        .type = pool_text(pool, finding->type),
        .api = pool_text(pool, finding->api),
        .call = pool_text(pool, bare_name_of(stack ? stack->call : NULL)),
        .code = is_scripts ? NULL : code_of(pool, frame),
        .fingerprint = pool_text(pool, finding->fingerprint),
    };
}

/* Which of two paths names the place must not depend on the order of tests. */
static bool names_better(const struct baseline_entry *one, const struct baseline_entry *other) {
    if (!one->code != !other->code)
        return one->code != NULL;
    const char *const texts[][2] = {{one->file, other->file},
                                    {one->module, other->module},
                                    {one->function, other->function},
                                    {one->call, other->call},
                                    {one->code, other->code}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(texts) && !order; i++)
        order = strcmp(or_empty(texts[i][0]), or_empty(texts[i][1]));
    return order < 0;
}

struct gathering {
    known_place_list places;
    struct map numbers; /* by fingerprint and file, from 1 */
    struct pool *pool;
    const struct baseline *stored;
};

static void add_path(struct gathering *gathering, struct finding *finding, bool is_symptom) {
    struct baseline_entry entry = entry_naming(finding, gathering->pool);
    bool is_inner = gathering->stored && baseline_has_inner_place(gathering->stored, finding);
    if (is_inner)
        entry = (struct baseline_entry){.kind = entry.kind,
                                        .severity = entry.severity,
                                        .fingerprint = finding->inner_fingerprint};
    /* Such a fingerprint, like one of version 1, has one count in however many files its locations
     * are. */
    const char *file =
        is_inner || entry_is_version_1(&entry) ? NULL : finding_location_frame(finding)->path;
    uint64_t *number =
        map_format_slot(&gathering->numbers, "%s %s", entry.fingerprint, or_empty(file));
    if (!*number) {
        list_append(&gathering->places, (struct known_place){.entry = entry, .is_symptom = true});
        *number = gathering->places.count;
    }
    struct known_place *place = &gathering->places.items[*number - 1];
    list_append(&place->all_paths, finding);
    if (finding->severity > place->entry.severity)
        return;
    if (finding->severity < place->entry.severity) {
        place->paths.count = 0;
        place->is_symptom = true;
    }
    if (place->paths.count == 0 || names_better(&entry, &place->entry))
        place->entry = entry;
    list_append(&place->paths, finding);
    place->is_symptom &= is_symptom;
}

known_place_list known_places_of(const finding_list *findings, struct pool *pool,
                                 const struct baseline *stored) {
    struct gathering gathering = {.pool = pool, .stored = stored};
    list_each_value (finding, findings) {
        add_path(&gathering, finding, false);
        list_each_value (symptom, &finding->symptoms)
            add_path(&gathering, symptom, true);
    }
    list_each (place, &gathering.places) {
        place->entry.amounts = amounts_to_accept(&place->paths);
        list_each (kept, &place->entry.amounts.kept)
            kept->type = pool_text(pool, kept->type);
    }
    map_free(&gathering.numbers);
    return gathering.places;
}

struct baseline_entry place_take_entry(struct known_place *place) {
    struct baseline_entry entry = place->entry;
    place->entry.amounts.kept = (kept_list){0};
    return entry;
}

void known_places_free(known_place_list *places) {
    list_each (place, places) {
        list_free(&place->entry.amounts.kept);
        list_free(&place->paths);
        list_free(&place->all_paths);
    }
    list_free(places);
}
