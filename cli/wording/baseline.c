#include "cli/wording/baseline.h"

#include "cli/util/fail.h"

#include <inttypes.h>

enum { MAX_CHANGES = 8 };

static const char *part_phrase(enum process_part part) {
    switch (part) {
    case PART_THREAD:
        return "on one thread";
    case PART_TEST:
        return "in one test";
    case PART_POOL:
        return "in all workers together";
    case PART_MAIN_THREAD:
        return "on the main thread";
    case PART_OUTSIDE_TESTS:
        return "outside the tests";
    default:
        return "in one process";
    }
}

/* --- Findings that have grown */

static const char *growth_sentence(struct pool *pool, const struct change *change) {
    struct digits from = thousands(change->from), to = thousands(change->to);
    const char *part = part_phrase(change->part), *type = or_empty(change->type);
    if (change->quantity == QUANTITY_BYTES)
        return pool_format(pool,
                           "Its size has grown: the baseline has at most %s byte%s from this place "
                           "%s, and this run has %s.",
                           from.text, plural(change->from), part, to.text);
    if (change->quantity == QUANTITY_RETAINS)
        return pool_format(pool,
                           "It has grown: the baseline has %s line%s with an unpaired retain, and "
                           "this run has %s.",
                           from.text, plural(change->from), to.text);
    if (change->quantity == QUANTITY_KEPT_COUNT)
        return pool_format(pool,
                           "What it keeps alive has grown: the baseline has %s %s, and this run "
                           "has %s.",
                           change->from ? from.text : "no", type, to.text);
    if (change->quantity == QUANTITY_KEPT_BYTES)
        return pool_format(pool,
                           "What it keeps alive has grown: the baseline has %s byte%s of %s, and "
                           "this run has %s.",
                           from.text, plural(change->from), type, to.text);
    return pool_format(pool,
                       "It has grown: the baseline has at most %s from this place %s, and this run "
                       "has %s.",
                       from.text, part, to.text);
}

static const char *earlier_lines_sentence(struct pool *pool, const struct finding *misuse,
                                          const struct change *change) {
    const char *lines = "";
    for (size_t i = 0; i < misuse->earlier_lines.count && i <= MAX_CHANGES; i++)
        lines = pool_format(pool, "%s%s %s", lines, i ? "," : ":",
                            i < MAX_CHANGES ? misuse->earlier_lines.items[i] : "and more");
    return pool_format(pool,
                       "It has grown: the baseline has this mistake after %s earlier line%s, and "
                       "this run after %s%s.",
                       thousands(change->from).text, plural(change->from),
                       thousands(change->to).text, lines);
}

/* Twice as many buffers of the same size have twice the bytes, which needs no sentence of its own.
 */
static bool follows_from_count(const struct change *bytes, const change_list *changes) {
    list_each (count, changes)
        if (bytes->quantity == QUANTITY_BYTES && count->quantity == QUANTITY_COUNT &&
            count->part == bytes->part && count->from && count->to)
            return bytes->from / count->from == bytes->to / count->to;
    return false;
}

void word_outgrown(struct pool *pool, struct finding *finding) {
    const struct outgrown *outgrown = finding->outgrown;
    if (!outgrown)
        return;
    if (outgrown->changes.count == 0)
        texts_add_once(
            &finding->hints,
            growth_sentence(pool, &(struct change){.from = outgrown->from, .to = outgrown->to}));
    for (size_t i = 0; i < outgrown->changes.count && i < MAX_CHANGES; i++) {
        const struct change *change = &outgrown->changes.items[i];
        if (follows_from_count(change, &outgrown->changes))
            continue;
        texts_add_once(&finding->hints, change->quantity == QUANTITY_EARLIER_LINES
                                            ? earlier_lines_sentence(pool, finding, change)
                                            : growth_sentence(pool, change));
    }
    if (outgrown->has_new_caller)
        texts_add_once(&finding->hints,
                       "More threads or tests alone would pass, but it now leaks through more "
                       "callers than the baseline has.");
}

/* --- Entries that were not needed */

/* "2 bytes of cl_mem kept alive, down from 3" */
static char *shrinkage_phrase(const struct change *change) {
    if (change->quantity == QUANTITY_RETAINS)
        return xasprintf("%s line%s with an unpaired retain, down from %s",
                         thousands(change->to).text, plural(change->to),
                         thousands(change->from).text);
    if (change->quantity == QUANTITY_EARLIER_LINES)
        return xasprintf("%s earlier line%s, down from %s", thousands(change->to).text,
                         plural(change->to), thousands(change->from).text);
    bool is_kept = has_text(change->type);
    bool is_bytes = change->quantity == QUANTITY_BYTES || change->quantity == QUANTITY_KEPT_BYTES;
    const char *noun = is_bytes ? " byte" : is_kept ? "" : " handle";
    return xasprintf("%s%s%s%s %s%s, down from %s", thousands(change->to).text, noun,
                     *noun ? plural(change->to) : "", is_bytes && is_kept ? " of" : "",
                     is_kept ? change->type : part_phrase(change->part),
                     is_kept ? " kept alive" : "", thousands(change->from).text);
}

static const char *stale_sentence(struct pool *pool, const char *file,
                                  const struct stale_entry *entry) {
    const char *line = entry->line ? pool_format(pool, ":%" PRIu64, entry->line) : "";
    bool has_both = has_text(entry->function) && has_text(entry->file);
    const char *place = has_both ? pool_format(pool, "%s (%s)", entry->function, entry->file)
                        : has_text(entry->function)
                            ? entry->function
                            : pool_format(pool, "%s (%s)", text_or(entry->file, "unknown code"),
                                          or_empty(entry->fingerprint));
    char *sentence =
        xasprintf("baseline entry %s: %s%s: %s of %s in %s",
                  entry->state == STALE_GONE ? "no longer occurs" : "has shrunk", file, line,
                  enum_name(&kind_names, entry->kind), text_or(entry->type, "a handle"), place);
    for (size_t i = 0; i < entry->changes.count && i < MAX_CHANGES; i++) {
        char *phrase = shrinkage_phrase(&entry->changes.items[i]);
        char *longer = xasprintf("%s%s %s", sentence, i ? ";" : ":", phrase);
        free(phrase);
        free(sentence);
        sentence = longer;
    }
    const char *pooled = pool_text(pool, sentence);
    free(sentence);
    return pooled;
}

static const char *conclusion_of(struct pool *pool, const struct comparison *comparison,
                                 const struct summary *summary) {
    const struct baseline_update *update = comparison->update;
    const char *file = or_empty(comparison->file);
    if (comparison->not_updated)
        return pool_format(pool, "the baseline %s was not updated, because %s.", file,
                           comparison->not_updated);
    if (update)
        return pool_format(pool, "the baseline %s now has %s %s: %s added, %s changed, %s removed.",
                           file, thousands(update->entries).text,
                           update->entries == 1 ? "entry" : "entries",
                           thousands(update->added).text, thousands(update->changed).text,
                           thousands(update->removed).text);
    /* An update would accept the new findings too. */
    if (comparison->stale.count == 0 || summary->failing)
        return NULL;
    return pool_format(pool,
                       "if this run had all the tests, --update-baseline tightens the file.%s",
                       summary->suppressed ? " A suppressed finding needs no entry." : "");
}

void word_comparison(struct report *report) {
    struct comparison *comparison = report->summary.comparison;
    if (!comparison)
        return;
    comparison->sentences.count = 0;
    list_each (entry, &comparison->stale)
        list_append(&comparison->sentences,
                    stale_sentence(report->pool, or_empty(comparison->file), entry));
    comparison->conclusion = conclusion_of(report->pool, comparison, &report->summary);
}
