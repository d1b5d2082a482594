/* Groups: one row for many functions that only use handles, such as cublasSgemm and its kin. They
 * share one wrapper, so a function costs the build only its name. See hooks/common/groups.h. */
#ifndef HANDLESAN_INTERFACE_GROUPS_H
#define HANDLESAN_INTERFACE_GROUPS_H

#include "shim/interface/api.h"

/* How many words a function may have, and among how many of them its handles must be. */
enum { HS_MAX_WORDS = 40, HS_CHECKED_WORDS = 32 };

/* A word is an argument that is an integer or a pointer. */
enum hs_word_kind {
    HS_OTHER_WORD,
    HS_COUNT_WORD,  /* a size, a stride or an index: if it is 0, there may be no work to do */
    HS_MEMORY_WORD, /* the address of data that the function works on */
    HS_STREAM_WORD, /* the folder's types of handle follow this */
};

/* The words after the last one that is checked are left out. */
struct hs_group {
    bool works_on_stream;
    uint8_t word_count;
    uint8_t kinds[HS_CHECKED_WORDS];
    uint32_t counts, memories, handles; /* a bit for each word of that kind; a stream is a handle */
};

/* What one function of a group has in place of a compiled row. */
struct hs_group_member {
    const struct hs_group *group;
    const char *parameters;
    _Atomic(struct hs_binding *) first_binding;
};

/* Where the next function of a group is listed. `name` is in memory that lasts. */
struct hs_group_cursor {
    struct hs_function *function;
    struct hs_group_member *member;
    char *name;
    void (*describe)(struct hs_row *row); /* fills in only the result and the shared entry */
};

/* `texts` holds the parameters, a NUL, and the functions' names with ", " between them. */
void hs_list_group(struct hs_group_cursor *at, const struct hs_group *group, const char *texts);

/* `names` has ", " between the library's functions that have neither a row nor a group, and lasts.
 * Any function besides all of those is unknown: see shim/modules/groups.h. */
void hs_list_unhooked(const struct hs_api *api, const char *names);

/* Before the call. Checks that no memory word points into a freed block of the runtime beneath.
 * `memory` is that runtime's type of block, or NULL. */
void hs_use_memory_words(struct hs_call *call, const struct hs_group *group, const uint64_t *words,
                         struct hs_type *memory);

/* Copies `count` words, or a page's at most, from the arguments that the caller has on the stack.
 * It may have fewer, so any that lie beyond the stack's end become 0. `count` is even. */
void hs_copy_stacked_words(uint64_t *words, const volatile uint64_t *stacked, size_t count);

#endif
