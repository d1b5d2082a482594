/* Reads and writes the fields of the report's document. A getter never fails: a missing field, or
 * one of another type, reads as empty, so a saved report cannot crash a writer. */
#ifndef HANDLESAN_FIELDS_H
#define HANDLESAN_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A JSON string from any bytes: those that are not UTF-8 become the text \xNN. NULL gives null. */
json_t *text_value(const char *text);
__attribute__((format(printf, 1, 2))) json_t *formatted_value(const char *format, ...);

const char *field_text(const json_t *object, const char *key);
bool field_is(const json_t *object, const char *key, const char *text);
uint64_t field_count(const json_t *object, const char *key);
bool field_flag(const json_t *object, const char *key);
/* The array under `key`, which is made if it is missing. */
json_t *field_list(json_t *object, const char *key);

void set_text(json_t *object, const char *key, const char *text);
void set_flag(json_t *object, const char *key, bool flag);
/* Counts stop at the largest JSON integer. */
void set_count(json_t *object, const char *key, uint64_t count);
void add_count(json_t *object, const char *key, uint64_t count);
void raise_count(json_t *object, const char *key, uint64_t count);
uint64_t sum_of_counts(uint64_t a, uint64_t b);

/* Appends `value`, which it takes, unless the list has its equal. For short lists. */
void list_add_once(json_t *list, json_t *value);
/* A stable sort. */
void list_sort(json_t *list, int (*compare)(const json_t *, const json_t *));

/* A number with thousands separators, for use within one expression: thousands(n).text. */
struct digits {
    char text[32];
};
struct digits thousands(uint64_t number);
/* "" for 1, else "s". */
const char *plural(uint64_t count);

#endif
