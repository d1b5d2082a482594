/* Functions and types as the program's author knows them. Sentences use these names, while stacks,
 * suppressions and fingerprints keep those that the hooks saw. */
#ifndef HANDLESAN_WRITTEN_H
#define HANDLESAN_WRITTEN_H

#include <jansson.h>

/* How much of a function's name is left without the suffixes that its header adds. */
size_t written_length(const char *api, const char *name);

/* A new string: the function that the program called in this stack, which may be NULL. */
json_t *written_call(const char *api, const json_t *stack);

/* What the API's users call this type. */
const char *written_type(const char *api, const char *type);
/* Records that in a finding or a folded entry, if it differs from the type's name. */
void written_label_type(json_t *entry);
/* What was recorded, or else the type's name. */
const char *written_type_of(const json_t *entry);

#endif
