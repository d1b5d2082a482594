#include "cli/options/words.h"

#include "cli/util/fail.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Only this much of a word is compared. */
enum { LONGEST_WORD = 64 };

int words_find(const struct vocabulary *vocabulary, struct slice word) {
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (slice_is(word, vocabulary->words[i]))
            return (int)i;
    }
    return -1;
}

word_set words_all(const struct vocabulary *vocabulary) {
    return vocabulary->count ? ~(word_set)0 >> (WORD_SET_CAPACITY - vocabulary->count) : 0;
}

char *words_join(const struct vocabulary *vocabulary, word_set chosen, const char *separator) {
    char *text = xstrdup("");
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (chosen >> i & 1) {
            char *longer = xasprintf("%s%s%s", text, *text ? separator : "", vocabulary->words[i]);
            free(text);
            text = longer;
        }
    }
    return text;
}

static bool same_letter(char typed, char known) {
    return tolower((unsigned char)typed) == tolower((unsigned char)known);
}

/* The edit distance, in which swapping two adjacent letters is one edit. */
static size_t distance(struct slice typed, const char *known) {
    size_t rows = MIN(typed.length, LONGEST_WORD), columns = strnlen(known, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        cost[i][0] = i;
    for (size_t j = 0; j <= columns; j++)
        cost[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t best = cost[i - 1][j - 1] + !same_letter(typed.start[i - 1], known[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(typed.start[i - 1], known[j - 2]) &&
                same_letter(typed.start[i - 2], known[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

/* "exit" means "exitcode" and "logfile" means "log", however many edits that takes. */
static bool one_starts_the_other(struct slice typed, const char *known) {
    size_t shared = MIN(typed.length, strlen(known));
    return shared > 0 && strncasecmp(typed.start, known, shared) == 0;
}

bool words_are_alike(struct slice typed, const char *known) {
    return distance(typed, known) <= 1 || one_starts_the_other(typed, known);
}

const char *words_nearest(const struct vocabulary *vocabulary, struct slice word) {
    const char *nearest = vocabulary->words[0];
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < vocabulary->count; i++) {
        const char *known = vocabulary->words[i];
        size_t edits = distance(word, known);
        if (!words_are_alike(word, known))
            edits += LONGEST_WORD;
        if (edits < least) {
            least = edits;
            nearest = known;
        }
    }
    return nearest;
}

char *words_refusal(const struct vocabulary *vocabulary, struct slice word) {
    char *all = words_join(vocabulary, words_all(vocabulary), ", ");
    char *refusal = xasprintf("'%.*s' is not one of %s; did you mean '%s'?", (int)word.length,
                              word.start, all, words_nearest(vocabulary, word));
    free(all);
    return refusal;
}
