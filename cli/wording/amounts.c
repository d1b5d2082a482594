#include "cli/wording/amounts.h"

#include "cli/util/fail.h"

/* " (3 times, 4,096 bytes)", without a count of 1 or a size of 0. */
static const char *amount_of(struct pool *pool, uint64_t count, const char *unit, uint64_t bytes) {
    if (count > 1 && bytes)
        return pool_format(pool, " (%s %s, %s byte%s)", thousands(count).text, unit,
                           thousands(bytes).text, plural(bytes));
    if (count > 1)
        return pool_format(pool, " (%s %s)", thousands(count).text, unit);
    return bytes ? pool_format(pool, " (%s byte%s)", thousands(bytes).text, plural(bytes)) : "";
}

/* "sky", "grass" and more */
static const char *quoted_names(struct pool *pool, const struct names *names) {
    const text_list *list = &names->first;
    size_t count =
        list->count < LEDGER_NAMES_OF_A_FINDING ? list->count : LEDGER_NAMES_OF_A_FINDING;
    bool has_more = names->has_more || count < list->count;
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text =
            pool_format(pool, "%s%s\"%s\"", text, separator(i, count + has_more), list->items[i]);
    return has_more ? pool_format(pool, "%s and more", text) : text;
}

static const char *names_sentence(struct pool *pool, const struct finding *finding) {
    size_t count = finding->names.first.count;
    return count ? pool_format(pool, "%s name%s: %s", finding_type_label(finding), plural(count),
                               quoted_names(pool, &finding->names))
                 : NULL;
}

static void word_earlier_orders(struct pool *pool, struct finding *finding) {
    const char *event =
        finding->kind == KIND_USE_AFTER_TEARDOWN ? "the runtime was shut down" : "its owner ended";
    list_each (entry, &finding->folded)
        list_append(&finding->folded_sentences,
                    pool_format(pool,
                                "it follows from a %s mistake: the %s was still alive when %s%s",
                                enum_name(&kind_names, entry->kind), or_empty(entry->type), event,
                                amount_of(pool, entry->count, "handles", entry->bytes)));
}

/* "2 cl_event (opencl)". The API is named only if it is not the finding's own. */
static const char *held_phrase(struct pool *pool, const struct finding *finding,
                               const struct folded *entry) {
    const char *type = text_or(entry->type_label, entry->type);
    const char *held =
        api_is_heap(entry->api)
            ? pool_format(pool, "about %s bytes of %s", thousands(entry->bytes).text, type)
            : pool_format(pool, "%s %s", thousands(entry->count).text, type);
    if (!same_text(entry->api, finding->api))
        held = pool_format(pool, "%s (%s)", held, or_empty(entry->api));
    if (entry->bytes && !api_is_heap(entry->api))
        held = pool_format(pool, "%s of %s byte%s", held, thousands(entry->bytes).text,
                           plural(entry->bytes));
    return entry->names.first.count
               ? pool_format(pool, "%s (%s)", held, quoted_names(pool, &entry->names))
               : held;
}

static void word_kept_alive(struct pool *pool, struct finding *finding) {
    if (finding->folded.count == 0)
        return;
    char *sentence = xasprintf("%s alive:", finding->count == 1 ? "it keeps" : "they keep");
    list_each (entry, &finding->folded) {
        char *longer = xasprintf("%s%s %s", sentence, entry == finding->folded.items ? "" : ",",
                                 held_phrase(pool, finding, entry));
        free(sentence);
        sentence = longer;
        if (entry->stack)
            entry->stack_lead =
                pool_format(pool, "%s repeatedly", text_or(entry->type_label, entry->type));
    }
    list_append(&finding->folded_sentences, pool_text(pool, sentence));
    free(sentence);
}

void word_amounts(struct pool *pool, struct finding *finding) {
    enum counted_as counted_as = kind_row(finding->kind)->counted_as;
    finding->names_sentence = names_sentence(pool, finding);
    if (counted_as == COUNTS_HELD_HANDLES) {
        finding->amount = "";
        word_kept_alive(pool, finding);
    } else {
        finding->amount =
            amount_of(pool, finding->count, counted_as == COUNTS_HANDLES ? "handles" : "times",
                      finding->bytes);
        word_earlier_orders(pool, finding);
    }
}
