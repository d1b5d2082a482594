/* How the model's structs appear in the JSON report: one table of fields for each struct, which the
 * writer and the reader both follow. A new field is one member of a struct and one row here. */
#ifndef HANDLESAN_OUTPUT_JSON_FIELDS_H
#define HANDLESAN_OUTPUT_JSON_FIELDS_H

#include "cli/model/report.h"

enum field_type {
    FIELD_TEXT,
    FIELD_COUNT,
    FIELD_COUNT_OR_NULL, /* a uint64_t whose 0 is null */
    FIELD_OPTIONAL_COUNT,
    FIELD_REAL,
    FIELD_OPTIONAL_REAL,
    FIELD_FLAG,
    FIELD_ENUM,
    FIELD_TEXTS,
    FIELD_COUNTS,
    FIELD_SHARES,
    FIELD_RECORD,          /* a pointer to a struct, which may be NULL */
    FIELD_RECORDS,         /* a LIST of structs */
    FIELD_RECORD_POINTERS, /* a LIST of pointers to structs */
};

/* When a field is written. A value is set unless it is NULL, 0, false or an empty list. */
enum presence {
    WRITTEN_ALWAYS, /* unless it is not set, and the record's saved report lacked it */
    WRITTEN_IF_SET,
    WRITTEN_AS_DERIVED, /* always, because each run works it out again */
};

struct field {
    const char *key;
    enum field_type type;
    size_t offset;
    const struct enum_names *names;   /* for FIELD_ENUM */
    const struct record_type *record; /* for the types that hold structs */
    enum presence presence;
    bool is_fact; /* it is written if, and where, the record's `order` lists it */
    /* Bits of the record's shape. The row applies only to a record that has `only_if`. A record
     * with `moved_if` has the field after those that its saved report gave. */
    unsigned only_if, moved_if;
};

/* A key may have several rows. The first that applies decides where the key goes. */
struct record_type {
    size_t size;
    const struct field *fields;
    size_t field_count;
    size_t saved, order; /* the offsets of those members; 0 for a struct that has none */
    unsigned (*shape)(const void *record);
    /* For a struct that the pool holds: frees what `record` owns, and returns the pool's copy. */
    const void *(*intern)(struct pool *pool, void *record);
};

extern const struct record_type summary_type, process_type, finding_type, stack_type, location_type,
    history_call_type, portion_type, outgrown_type, comparison_type, frame_type, memory_type;

enum { REPORT_SCHEMA = 1 };

/* A record's keys in a saved report, in order. With it, a report that is read and written again
 * keeps the fields that this build does not know, and any value that the model cannot hold. */
struct saved_form {
    size_t count;
    struct saved_member {
        const char *key;
        const char *json; /* the value as JSON text, if the model holds nothing for it; else NULL */
    } members[];
};

/* What every LIST looks like. */
struct any_list {
    void *items;
    size_t count, capacity;
};

/* The first row with this key, or NULL. */
const struct field *field_named(const struct record_type *type, const char *key);
/* Whether the member at `value` is set. An enum with a name that this build does not know is not.
 */
bool field_is_set(const struct field *field, const void *value);

/* --- For the tables. RECORD is the struct that the table describes. */

#define AT(member) .offset = offsetof(RECORD, member)
/* clang-format off */
#define VALUE(member) AT(member), .type = _Generic(((RECORD *)NULL)->member, \
    const char *: FIELD_TEXT, \
    uint64_t: FIELD_COUNT, \
    struct optional_count: FIELD_OPTIONAL_COUNT, \
    double: FIELD_REAL, \
    struct optional_real: FIELD_OPTIONAL_REAL, \
    bool: FIELD_FLAG, \
    text_list: FIELD_TEXTS, \
    count_list: FIELD_COUNTS, \
    struct shares: FIELD_SHARES)
/* clang-format on */
#define COUNT_OR_NULL(member) AT(member), .type = FIELD_COUNT_OR_NULL
#define NAMED(member, table) AT(member), .type = FIELD_ENUM, .names = &(table)
#define OBJECT(member, table) AT(member), .type = FIELD_RECORD, .record = &(table)
#define OBJECTS(member, table) AT(member), .type = FIELD_RECORDS, .record = &(table)
#define OBJECT_POINTERS(member, table) AT(member), .type = FIELD_RECORD_POINTERS, .record = &(table)
#define IF_SET .presence = WRITTEN_IF_SET
#define DERIVED .presence = WRITTEN_AS_DERIVED
#define AS_FACT .is_fact = true

#define FIELDS(table) .size = sizeof(RECORD), .fields = (table), .field_count = COUNT_OF(table)
#define SAVED_FIELDS(table) FIELDS(table), .saved = offsetof(RECORD, saved)

#endif
