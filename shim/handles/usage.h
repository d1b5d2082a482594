/* What a handle record knows of submitted work: the work that needs the handle, and the handles
 * that a kernel or a list of commands will give to its work. shim/work/ has the rules. The record's
 * stripe guards all of this, and its memory is from that stripe. */
#ifndef HANDLESAN_USAGE_H
#define HANDLESAN_USAGE_H

#include "shim/handles/record.h"
#include "shim/interface/marks.h"
#include "shim/interface/work.h"

struct hs_work_entry {
    struct hs_work_entry *next;
    struct hs_work work;
};

/* A submission that sets a fence or a semaphore: see shim/interface/signals.h. */
struct hs_signal {
    uint64_t value;               /* 0 if the entry is not in use */
    struct hs_queue_waits *queue; /* NULL if there was no room for it */
    uint64_t submitted_at;
    uint64_t depends_at; /* it may follow any queue's work from before this time */
};

enum { HS_KEPT_SIGNALS = 7 }; /* more than the frames that programs keep in flight */

struct hs_signals {
    struct hs_signal latest[HS_KEPT_SIGNALS];
    uint64_t count; /* how many there have been */
};

struct hs_usage {
    struct hs_signals *signals;  /* or NULL */
    struct hs_work_entry *works; /* the latest on each queue */
    struct hs_handle *arguments;
    uint16_t *index; /* of a long list, or NULL: a hash table of places in `arguments`, from 1 */
    uint32_t argument_count, argument_room;
    bool is_out_of_order; /* of a queue */
    bool is_list;         /* its arguments are from many commands, so their indexes mean nothing */
    struct hs_marks marks;
    struct hs_handle stream; /* of a library's handle: see shim/interface/libraries.h */
    ledger_id bound_at;      /* the site that set it */
};

/* --- These take a locked record. */

/* A workspace or a mapping keeps something else in the same place. */
static inline bool hs_can_have_usage(const struct hs_record *record) {
    return !(record->type->flags & (HS_WORKSPACE | HS_MAPPED));
}

/* NULL if it has none. */
static inline struct hs_usage *hs_usage_of(const struct hs_record *record) {
    return hs_can_have_usage(record) ? record->extra->usage : NULL;
}

/* Makes one if need be. Returns NULL if it cannot. */
struct hs_usage *hs_make_usage(struct hs_record *record);

/* The same for its signals. */
struct hs_signals *hs_make_signals(struct hs_record *record);

/* Makes `argument_count` at least `count`; new arguments are no handle. Returns false if it cannot.
 */
bool hs_extend_arguments(struct hs_record *record, struct hs_usage *usage, uint32_t count);

/* --- A list has each argument once, however many of its commands name it. */

bool hs_is_listed(const struct hs_usage *usage, struct hs_handle argument);

/* Appends one that is not listed yet. The list has fewer than LEDGER_MAX_ARGUMENTS. */
void hs_append_argument(struct hs_record *record, struct hs_usage *usage,
                        struct hs_handle argument);

void hs_remove_arguments(struct hs_usage *usage);

void hs_drop_usage(struct hs_record *record);

#endif
