/* Builds strings in a caller's buffer. Safe in a signal handler and after vfork. */
#ifndef HANDLESAN_TEXT_H
#define HANDLESAN_TEXT_H

#include "common/option_text.h"

#include <stdint.h>

/* `bytes` is always terminated. What does not fit is dropped, and `cut` says so. */
struct hs_text {
    char *bytes;
    size_t size, length;
    bool cut;
};

#define HS_TEXT(array) hs_text_in((array), sizeof(array))
struct hs_text hs_text_in(char *buffer, size_t size);

void hs_add(struct hs_text *text, const char *more);
void hs_add_slice(struct hs_text *text, struct slice more);
void hs_add_number(struct hs_text *text, uint64_t number, unsigned base);

/* The rest of `text` if it starts with `prefix`, else NULL. */
const char *hs_after(const char *text, struct slice prefix);
/* The value of a variable in an environment, which may be NULL; NULL if it is not set. */
const char *hs_variable(char *const *environment, const char *name);
const char *hs_variable_named(char *const *environment, struct slice name);

#endif
