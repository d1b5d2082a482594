/* Sentences with blanks. What fills a blank is never read for blanks itself. */
#ifndef HANDLESAN_SENTENCES_H
#define HANDLESAN_SENTENCES_H

#include <jansson.h>

/* Replaces each {word} by that member of `words`. The caller frees the result. */
char *fill_in(const char *sentence, const json_t *words);
json_t *filled_value(const char *sentence, const json_t *words);

#endif
