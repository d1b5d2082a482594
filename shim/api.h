/* How a folder of hooks describes its API to the shim. hooks/table.h fills most of this in. */
#ifndef HANDLESAN_API_H
#define HANDLESAN_API_H

#include "common/catalog.h"
#include "common/ledger_format.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Any function. Cast it back to its own type before calling it. */
typedef void (*hs_code)(void);

enum hs_type_flag {
    /* Has retain and release calls. */
    HS_COUNTED = 1 << 0,
    /* Can be made and ended by the API's unhooked interface, if the process uses that (see
     * hs_api.unhooked_prefix), or inside the runtime around a callback. Errors then need proof. */
    HS_OPEN = 1 << 1,
    /* Changes hands through callbacks or structures that no row sees, so errors always need proof.
     */
    HS_ALWAYS_OPEN = 1 << 2,
    /* The handle points to an object whose first word never changes while it lives. If the word
     * has changed, the object was ended unseen. */
    HS_STABLE_HEAD = 1 << 3,
    /* The unhooked interface's destructor has a row too, so an intact head is proof of life. */
    HS_END_IS_HOOKED = 1 << 4,
    /* A creation at a destroyed handle's address is worth an `address-reuse` note. */
    HS_NOTE_REUSE = 1 << 5,
    /* Is not valid in a forked child. */
    HS_LOST_IN_FORK = 1 << 6,
    /* Runtimes above this API are known to keep handles of this type in caches of their own. */
    HS_CACHED = 1 << 7,
    /* The runtime can make these where no hook sees, and rejects one that is not alive. Only that
     * rejection (HS_BAD_HANDLE), or a crash, proves a misuse. */
    HS_VALIDATED = 1 << 8,
    /* A reset frees the program from ending these, but is no proof that they have ended. */
    HS_MAY_OUTLIVE_RESET = 1 << 9,
    /* The runtime does its work in one of these, so heap memory that it allocates while one lives,
     * and keeps afterwards, is that handle's residue. */
    HS_WORKSPACE = 1 << 12,
};

struct hs_type {
    const char *name;
    _Atomic unsigned flags; /* a hook may add HS_ALWAYS_OPEN as the program runs */
    const struct hs_api *api;
    /* Types that one call can end without knowing which it has, as with kinds of memory, name one
     * of their number here and are looked up together. */
    const struct hs_type *family;
    const char *runtime_name; /* the shim's, like the next */
    _Atomic uint64_t published;
};

struct hs_handle {
    struct hs_type *type; /* NULL: no handle */
    uint64_t value;       /* 0: no handle */
};

/* How many different definitions of one function can be hooked at once. */
enum { HS_COPIES = 4 };

/* One definition of a hooked function. */
struct hs_binding {
    hs_code real;
    const struct hs_function *function;
    struct hs_runtime *runtime;
    bool is_checkpoint;
    uintptr_t loaded_at; /* where the runtime's module was when this was bound */
    _Atomic uint64_t published;
    _Atomic(const struct hs_branch *) usual_root; /* of its stacks, in that same tracker */
};

struct hs_row {
    const char *result, *parameters, *effects;
    unsigned used;
    struct hs_binding *bindings; /* HS_COPIES of them */
    hs_code entries[HS_COPIES];  /* each calls the wrapper with its binding */
};

/* `texts` holds the result, parameters and effects, each ending in a NUL. */
void hs_fill_row(struct hs_row *row, const char *texts, unsigned used, struct hs_binding *bindings);

/* Rows are described by code, not data, because every pointer in data costs a relocation in every
 * process, and most processes use no runtime. */
struct hs_function {
    const char *name;
    void (*describe)(struct hs_row *row);
    size_t name_length;
};

/* Fills in `*function`, and returns the next. */
struct hs_function *hs_list_function(struct hs_function *function, const char *name, size_t length,
                                     void (*describe)(struct hs_row *row));

/* A function that has no row. */
#define HS_NAME_ONLY(text)                                                                         \
    { .name = (text), .name_length = sizeof(text) - 1 }

/* A call into a lower layer from inside a hooked call is the runtime's doing, not the program's. */
enum hs_layer { HS_COMPILER, HS_KERNEL_DRIVER, HS_DRIVER, HS_ADAPTER, HS_LANGUAGE };

struct hs_api {
    const char *name;
    const char *prefixes; /* every row's name starts with one of these, separated by spaces */
    enum hs_layer layer;
    struct catalog_traits traits;
    /* Symbols that start with this belong to an interface that has no rows. A runtime's HS_OPEN
     * types are open once any other module imports one from it. */
    const char *unhooked_prefix;
    /* Whether the rows are right for this definition; `version` is its symbol's, or "". What does
     * not fit is left untouched, and named as untracked. NULL: everything fits. */
    bool (*fits)(const char *soname, const char *version);
    /* For a name whose signature depends on the release: the name of the row for this definition,
     * or NULL if the release is unknown. Left out, each name has one row. */
    const char *(*row_for)(const char *name, const char *soname, const char *version);
    /* Its libraries use its public functions for handles of their own. */
    bool is_own_client;
    /* What its libraries make in a lower layer is never the program's, even outside a hooked call.
     */
    bool keeps_lower_handles;
    const struct hs_function *functions; /* blank until hs_rows_of, which precedes any hook */
    size_t function_count;
    void (*list_functions)(void);
};

/* The linker gathers the APIs, so the shim needs no list of them. */
#define HS_REGISTER_API(api)                                                                       \
    static const struct hs_api *const hs_registered_##api                                          \
        __attribute__((used, section("hs_apis"))) = &(api)

#endif
