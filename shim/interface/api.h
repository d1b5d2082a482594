/* How a folder of hooks describes its API to the shim: its handle types, its functions and its
 * libraries. hooks/common/types.h and hooks/common/table.h fill in most of this. */
#ifndef HANDLESAN_INTERFACE_API_H
#define HANDLESAN_INTERFACE_API_H

#include "common/catalog.h"
#include "common/ledger_format.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Any function. Cast it back to its own type before calling it. */
typedef void (*hs_code)(void);

/* --- Handle types */

enum hs_type_flag {
    /* The API has calls that retain and release these handles. */
    HS_COUNTED = 1 << 0,
    /* Code that no hook sees can create such a handle, perhaps at the address of a destroyed one. A
     * call on a destroyed handle is then a mistake only if the runtime rejects the call or crashes
     * in it. */
    HS_CREATED_UNSEEN = 1 << 1,
    /* Code that no hook sees can destroy such a handle. One that still looks alive at exit is then
     * only a note, unless the type's probe can prove that it is alive. */
    HS_ENDED_UNSEEN = 1 << 2,
    /* Two parents can each have a handle with the same value, as two CUDA contexts each have a
     * texture number 1. hs_within says which parent a call means. */
    HS_NUMBERED_PER_PARENT = 1 << 3,
    /* A forked child must not use its parent's handle. */
    HS_LOST_IN_FORK = 1 << 4,
    /* The runtimes above this API keep such handles in caches of their own. */
    HS_CACHED = 1 << 5,
    /* After a reset the program need not destroy the handle, but it still may. */
    HS_SURVIVES_RESET = 1 << 6,
    /* A new handle at a destroyed handle's address gets an `address-reuse` note. */
    HS_NOTE_REUSE = 1 << 7,
    /* The runtime does its work in one of these, as LLVM does in a context. Heap memory that the
     * runtime allocates while the handle is alive, and keeps afterwards, is the handle's residue.
     */
    HS_WORKSPACE = 1 << 8,
    /* Two live handles may have the same value, as Vulkan's non-dispatchable handles may. Each must
     * still be destroyed. Every row of the API needs a scope: see shim/interface/repeats.h. */
    HS_MAY_REPEAT = 1 << 12,
    /* The handle is the address of a block of memory, and any address in the block finds it. The
     * type needs a `family`, which may be itself. */
    HS_RANGE = 1 << 15,
    /* A handle belongs to the nearest of its ancestors that has such a type. */
    HS_CONTEXT = 1 << 16,
    /* With HS_CONTEXT: it stands for a device's one context, as in CUDA's runtime API. */
    HS_DEVICE = 1 << 17,
    /* The handle is an address that a map has made usable. See shim/interface/mappings.h. */
    HS_MAPPED = 1 << 18,
    /* With HS_RANGE: a pointer into such a block can never stand for ordinary host memory. */
    HS_NOT_FOR_HOST = 1 << 19,
    /* The specification confines the handle to its context, but drivers do not, and established
     * libraries rely on that. A use in another context is a note, unless the call crashes. */
    HS_CROSSES_CONTEXTS = 1 << 20,
    /* With HS_RANGE: the block is the program's own memory, which it has registered. To end one
     * that was never registered only fails, and libraries do so after a failed registration. */
    HS_REGISTERED = 1 << 24,
    /* A library's handle that survives a reset until it owns memory of that device or context. */
    HS_ENDS_WITH_MEMORY = 1 << 29,

    HS_UNSEEN = HS_CREATED_UNSEEN | HS_ENDED_UNSEEN,
};

/* Looks at the object behind a handle, to find out whether it was destroyed unseen. Neither
 * function may fault or call the runtime. */
struct hs_probe {
    /* Called as the handle is created. The shim keeps the result. */
    uint32_t (*fingerprint)(uint64_t handle);
    bool (*is_gone)(uint64_t handle, uint32_t fingerprint);
    /* Whether a handle that is not gone is certainly alive. */
    bool is_conclusive;
};

struct hs_type {
    const char *name;
    _Atomic unsigned flags;   /* a hook may add HS_UNSEEN flags as the program runs */
    atomic_bool has_had_work; /* of a family's first type: submitted work has needed a handle */
    const struct hs_api *api;
    /* For types that one call accepts alike, as cuMemFree frees several kinds of memory. They all
     * point to the same member of the group, and are looked up together. */
    struct hs_type *family;
    const struct hs_probe *probe; /* or NULL */
    /* The shim fills in the rest. */
    const char *runtime_name;              /* of an annotated runtime */
    _Atomic(struct hs_type *) shared_with; /* the lower API's type: see hs_share_handles */
    _Atomic uint64_t cached_id;
    _Atomic uint64_t context_count; /* of an HS_CONTEXT type: how many there have been */
    struct catalog_type listing;
};

struct hs_api;

/* For hooks/common/types.h. Each number is the distance from itself to a function that fills in one
 * type and lists it. */
void hs_set_up_types(const int32_t *first, const int32_t *end);
void hs_list_type(struct hs_api *api, struct hs_type *type, const char *variable);

struct hs_handle {
    struct hs_type *type; /* NULL: no handle */
    uint64_t value;       /* 0: no handle */
};

/* --- Functions */

/* A library may export an API's functions itself, as forwarders that call the runtime's. */
enum hs_passage {
    HS_DIRECT,
    HS_INTO_FORWARDER, /* the definition is such a library's */
    HS_FROM_FORWARDER, /* only such libraries are given this binding */
};

/* One definition of a hooked function. A process can have many, as when it loads two LLVMs. */
/* Whether a function's return is a checkpoint. */
enum hs_checkpoint { HS_NO_CHECKPOINT, HS_CHECKPOINT_IF_DUE, HS_CHECKPOINT };

struct hs_binding {
    hs_code shared_entry; /* first, because shim/modules/entries.S jumps through it */
    hs_code real;
    const struct hs_function *function;
    struct hs_runtime *runtime;
    uintptr_t loaded_at; /* where the runtime's module was when this was bound */
    _Atomic uint64_t cached_id;
    _Atomic uint64_t era; /* in which its calls were simple: see shim/rules/call.c */
    _Atomic(const struct hs_branch *) usual_root; /* in the stack cache, for the main phase */
    _Atomic(struct hs_binding *) next;            /* the function's next definition */
    uint8_t checkpoint;                           /* enum hs_checkpoint */
    uint8_t passage;                              /* enum hs_passage */
    unsigned load_order; /* of the module that has `real`, if that is not the runtime's; or 0 */
};

/* The description of one hooked function, from its row in a .def file. The wrapper takes the
 * binding as an extra argument, so callers reach it through an entry function that supplies one. */
struct hs_row {
    const char *result, *parameters, *effects, *facts;
    unsigned used;
    struct hs_binding *first_binding;
    hs_code first_entry;  /* supplies `first_binding` */
    hs_code shared_entry; /* for every later definition: it supplies hs_take_binding() */
};

/* `texts` holds the result, parameters and effects, each ending in a NUL. */
void hs_fill_row(struct hs_row *row, const char *texts, unsigned used, struct hs_binding *binding);

/* Pops the binding that a pooled entry (shim/modules/entries.S) pushed before it jumped to a shared
 * entry. */
struct hs_binding *hs_take_binding(void);

/* Rows are described by code, not data, because every pointer in data costs a relocation in every
 * process, and most processes use no runtime. */
struct hs_function {
    const char *name;
    void (*describe)(struct hs_row *row);
    size_t name_length;
    struct hs_group_member *member; /* if it has no row of its own: see groups.h */
};

/* Fills in `*function`, and returns the next. */
struct hs_function *hs_list_function(struct hs_function *function, const char *name, size_t length,
                                     void (*describe)(struct hs_row *row));

/* A function that has no row, such as dlclose. */
#define HS_NAME_ONLY(text)                                                                         \
    { .name = (text), .name_length = sizeof(text) - 1 }

/* --- APIs */

/* What an API's own libraries are doing when they call a hooked function. */
enum hs_library_calls {
    /* They build the API's handles from lower ones, inside the API's hooked calls. */
    HS_FOR_HOOKED_OBJECTS,
    /* They also build objects that have no hooks, such as a sycl::queue. The lower handles are then
     * the only sign of a leaked object. */
    HS_FOR_UNHOOKED_OBJECTS,
    /* They keep handles for themselves, of lower APIs and of their own, as cuBLAS keeps streams.
     * None of those is the program's to release. */
    HS_FOR_THEMSELVES,
};

enum hs_progress { HS_PROGRESS_UNKNOWN, HS_UNFINISHED, HS_FINISHED };

/* When an asynchronous copy reads or writes host memory that is not pinned. */
enum hs_pageable_copies {
    HS_COPIES_LATER,
    HS_MAY_COPY_AT_ONCE, /* as a rule before the call returns, but the API does not promise that */
    HS_COPIES_AT_ONCE,
};

struct hs_call;

/* One bit for each API. */
typedef uint64_t hs_api_set;

struct hs_api {
    const char *name;
    /* The APIs that it is built on, separated by spaces; theirs need not be repeated. A call of one
     * of those from inside a call of this API is the runtime's doing, not the program's. */
    const char *runs_on;
    enum hs_library_calls library_calls;
    /* Patterns for the drivers of other APIs that are built on this one, as Mesa's zink draws
     * OpenGL with Vulkan. Their calls are hooked only if a tracked API has claimed them (see
     * drivers.h), since nothing else could tell what they keep for themselves from a leak. */
    const char *drivers_above;
    /* Patterns for a library's functions whose own handles have a size, as ncclMemAlloc's have.
     * What these allocate in the runtime is the same memory, and must not count a second time. */
    const char *sized_calls;
    bool is_library; /* it works on the devices of a runtime: see libraries.h */
    /* Some of what the library makes in the runtime is the program's, as clFFT's events are. Only
     * its rows can tell which, so while its API is off, it counts as the program's code. */
    bool passes_on_handles;
    struct catalog_traits traits;
    /* For signatures that change between releases: the name of the row that fits this definition,
     * or NULL if the release is unknown. Such a definition is left untouched, and the report names
     * it. `version` is the symbol's, or "". Left out, every definition fits the row of its name. */
    const char *(*row_for)(const char *name, const char *soname, const char *version);
    /* For the libraries on it: the calling thread's current device or context, or no handle. */
    struct hs_handle (*current_scope)(struct hs_call *call);
    /* The next four ask the runtime, during a hooked call, and may be left out. They must not
     * block, and must change nothing that the program can see, such as its last error. */
    /* Whether the work that has this witness (see work.h) has finished. */
    enum hs_progress (*progress_of)(struct hs_call *call, struct hs_handle witness);
    /* Whether the runtime is sure that it has no memory at this address. It is asked before the use
     * of a freed block is reported. */
    bool (*is_unallocated)(struct hs_call *call, uint64_t address);
    /* Whether the address is in a free part of a larger block that the runtime keeps mapped. */
    bool (*is_free_in_pool)(struct hs_call *call, uint64_t address);
    /* Whether the device can use only the memory that `is_unallocated` knows of, and not a mapping
     * that the program has made at this address. HIP's freed memory looks like such a mapping. */
    bool (*needs_own_memory)(struct hs_call *call, uint64_t address);
    /* Whether `progress_of` ever says HS_UNFINISHED. It may only if the witness stands for that one
     * submission, and never lags behind a wait: a queue has later work, and some events are reset.
     */
    bool has_exact_progress;
    enum hs_pageable_copies pageable_copies;
    /* HS_FUNCTIONS fills in these three. */
    /* Zero until hs_rows_of fills it in, before any hook runs. */
    const struct hs_function *functions;
    size_t function_count;
    void (*list_functions)(void);
    /* The shim fills in the rest. */
    bool has_listed_rows;
    bool has_unhooked_interface; /* see HS_UNHOOKED */
    hs_api_set bit, beneath;
    uint32_t *_Atomic row_index;
    const struct catalog_type *types;
};

/* Every row's name starts with one of these, separated by spaces. */
#define HS_PREFIXES(words) words
/* Inside HS_PREFIXES, after the others. The symbols that start with this belong to an interface
 * that has no rows, such as LLVM's C++ one. In a process that uses that interface, all of the API's
 * types count as HS_UNSEEN. */
#define HS_UNHOOKED(prefix) " !" prefix
enum { HS_UNHOOKED_MARK = '!' };
/* The `libraries` of its traits. */
#define HS_LIBRARIES(patterns) patterns

/* Defines HS_API. The arguments after the first three are members of its `struct hs_api`.
 *
 * A process that meets none of the API's names reads only those three, which the linker packs with
 * the other APIs'. The structure is filled in by code when it is first needed, and is found by
 * distances, so it costs no relocation. The code and the structures of all APIs lie together too,
 * since filling in one also fills in those that it runs on. */
#define HS_DEFINE_API(...) HS_DEFINE_API_OF(HS_API, __VA_ARGS__)
#define HS_DEFINE_API_OF(...) HS_DEFINE_API_IN(__VA_ARGS__)
/* NOLINTBEGIN(bugprone-macro-parentheses): the texts are joined as literals */
#define HS_DEFINE_API_IN(api, api_name, prefixes, libraries, ...)                                  \
    __attribute__((used, section("hs_api_data"))) struct hs_api api;                               \
    __attribute__((used, section("hs_api_texts"), aligned(1)))                                     \
    const char hs_name_of_##api[] = api_name,                                                      \
               hs_prefixes_of_##api[] = prefixes, hs_libraries_of_##api[] = libraries;             \
    __attribute__((used, section("hs_api_code"))) void hs_fill_##api(void);                        \
    void hs_fill_##api(void) {                                                                     \
        api = (struct hs_api){__VA_ARGS__};                                                        \
    }                                                                                              \
    __asm__(".pushsection hs_apis,\"a\"\n.balign 4\n"                                              \
            ".long " #api " - ., hs_fill_" #api " - ., hs_name_of_" #api " - .\n"                  \
            ".long hs_prefixes_of_" #api " - ., hs_libraries_of_" #api " - .\n.popsection")
/* NOLINTEND(bugprone-macro-parentheses) */

/* What HS_DEFINE_API puts into the section hs_apis. Each member is a distance from itself. */
struct hs_api_entry {
    int32_t api, fill, name, prefixes, libraries;
};

#endif
