#include "cli/wording/blanks.h"

#include "cli/util/fail.h"

#include <stdio.h>

#define BLANK(name)                                                                                \
    { "{" #name "}", offsetof(struct fillings, blanks.name) }
#define TERM(name)                                                                                 \
    { "{" #name "}", offsetof(struct fillings, terms.name) }

struct fillings {
    struct blanks blanks;
    struct terms terms;
};

static const struct blank {
    const char *mark;
    size_t offset;
} all_blanks[] = {
    BLANK(call),        BLANK(maker),       BLANK(ender),      BLANK(taker),     BLANK(type),
    BLANK(api),         BLANK(handle),      BLANK(other),      BLANK(ended),     BLANK(cause),
    BLANK(runtime),     BLANK(on_handle),   BLANK(outcome),    BLANK(library),   BLANK(first),
    BLANK(second),      BLANK(late_code),   BLANK(each),       BLANK(offset),    BLANK(releaser),
    BLANK(context),     TERM(ignore),       TERM(disable),     TERM(checkpoint), TERM(from_header),
    TERM(main_returns), TERM(start_afresh), TERM(free_object),
};

/* The blank that the text starts with, or NULL. */
static const struct blank *blank_at(const char *text) {
    for (size_t i = 0; *text == '{' && i < COUNT_OF(all_blanks); i++)
        if (strncmp(text, all_blanks[i].mark, strlen(all_blanks[i].mark)) == 0)
            return &all_blanks[i];
    return NULL;
}

const char *fill_in(const struct blanks *blanks, const char *sentence) {
    const struct fillings fillings = {*blanks, terms_in(blanks->dialect)};
    char *filled = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&filled, &length);
    if (!stream)
        fail_out_of_memory();
    while (*sentence) {
        const struct blank *blank = blank_at(sentence);
        if (blank)
            fputs(or_empty(*(const char *const *)((const char *)&fillings + blank->offset)),
                  stream);
        else
            fputc(*sentence, stream);
        sentence += blank ? strlen(blank->mark) : 1;
    }
    if (fclose(stream) != 0)
        fail_out_of_memory();
    const char *pooled = pool_text(blanks->pool, filled);
    free(filled);
    return pooled;
}

void add_hint(struct finding *finding, const struct blanks *blanks, struct phrase phrase) {
    const char *sentence = phrase_in(blanks->dialect, phrase);
    if (has_text(sentence))
        list_append(&finding->hints, fill_in(blanks, sentence));
}

void add_acceptance(struct finding *finding, const char *sentence) {
    list_append(&finding->hints, sentence);
    list_append(&finding->acceptance, sentence);
}
