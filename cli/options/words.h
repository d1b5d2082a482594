/* Looks words up in a vocabulary, and suggests the right one for a misspelling. */
#ifndef HANDLESAN_WORDS_H
#define HANDLESAN_WORDS_H

#include "common/option_text.h"

#include <stdint.h>

/* The words that an option accepts. */
struct vocabulary {
    const char *const *words;
    size_t count;
};

/* Some of a vocabulary's words: bit N stands for word N. The functions that take or give a set, and
 * words_refusal, need a vocabulary of at most WORD_SET_CAPACITY words. */
typedef uint64_t word_set;
enum { WORD_SET_CAPACITY = 64 };

/* The words of the options that take a list. table.c defines them. */
extern const struct vocabulary api_words;  /* hooks/apis.def */
extern const struct vocabulary kind_words; /* the kinds of finding */

/* The names behind kind_words, after a NULL, so that `enum finding_kind` indexes them too. */
extern const char *const kind_name_table[];

/* The word's index, or -1. */
int words_find(const struct vocabulary *vocabulary, struct slice word);

word_set words_all(const struct vocabulary *vocabulary);

/* The chosen words, with `separator` between them. The caller frees the text. */
char *words_join(const struct vocabulary *vocabulary, word_set chosen, const char *separator);

/* Whether one is a slip of the finger away from the other, or is its beginning. */
bool words_are_alike(struct slice typed, const char *known);

/* The known word that `word` was most likely meant to be. */
const char *words_nearest(const struct vocabulary *vocabulary, struct slice word);

/* Says that `word` is unknown, and names the nearest and all the others. The caller frees it. */
char *words_refusal(const struct vocabulary *vocabulary, struct slice word);

#endif
