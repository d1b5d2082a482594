/* The list of modules: the program and its shared libraries. A `struct hs_module` is never freed,
 * so stacks keep their meaning after a library is unloaded. The list changes only under the
 * loader's lock. hs_module_at, and the members that do not point into the module's memory, may be
 * used at any time. */
#ifndef HANDLESAN_MODULES_H
#define HANDLESAN_MODULES_H

#include "shim/base/elf.h"
#include "shim/interface/api.h"

enum { HS_MAX_BUILD_ID = 32 };

/* How far a library's destructors have got. */
enum hs_winding { HS_RUNNING, HS_WINDING_DOWN, HS_WOUND_DOWN };

/* What tools.c has found out about a module since it was loaded. */
struct hs_role {
    hs_api_set searched, defines; /* whether it exports functions of an API is known; it does */
    hs_api_set judged;            /* the APIs for which the next two are known */
    /* It exports functions of these APIs, and is not a runtime's library. TVM and MNN do, to
     * forward them to an OpenCL that they open later. */
    _Atomic hs_api_set forwards;
    _Atomic hs_api_set tool_for;   /* see hs_is_tool */
    _Atomic hs_api_set has_called; /* a site was recorded for a call that it made to these */
    hs_api_set looked_up;          /* as a tool, it got real functions of these APIs from dlsym */
    bool is_wanted;                /* the program links or opens it, directly or not */
    bool is_called_by_name; /* the program imports one of its own functions, or has opened it */
    bool is_interposer;     /* see hs_note_interposer */
    unsigned last_importer; /* the load order of the last module whose imports were read for it */
    unsigned last_non_user; /* no module up to this load order needs it */
    unsigned visit;         /* these two are scratch */
    struct hs_module *next_visited;
};

/* What resolve.c keeps about a module. */
struct hs_dependencies {
    struct hs_module **direct; /* one for each DT_NEEDED; NULL for one that is not loaded */
    unsigned count;
    unsigned load_order;             /* the load for which `direct` was found */
    uint32_t soname_hash, file_hash; /* both are 0 until they are needed */
    unsigned visit;                  /* these two are scratch */
    struct hs_module *next_visited;
};

struct hs_module {
    _Atomic(struct hs_module *) next_known; /* every module, loaded or not */
    struct hs_module *next;                 /* loaded, in the loader's order */
    _Atomic(const struct link_map *) map;   /* as of the last scan; the loader may have freed it */
    atomic_bool is_loaded;
    _Atomic uintptr_t start, end;
    /* The kernel leaves the gaps between the segments of the program and of the loader unmapped.
     * Older linkers make those 2 MiB wide, so another module can be mapped inside one. */
    struct {
        _Atomic uintptr_t start, end;
    } gaps[4];
    struct hs_elf elf;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const char *loader_name, *path; /* both empty for the program */
    uint8_t build_id[HS_MAX_BUILD_ID], build_id_size;
    const struct hs_api *api; /* the runtime whose library it is, by its file name; or NULL */
    /* The library named by the dlopen that loaded this one, or NULL if it was loaded at
     * start-up. */
    struct hs_module *root;
    uintptr_t opened_from; /* for a root: the return address of its dlopen, or 0 */
    struct hs_role role;
    bool is_driver;           /* it has its `api` by hs_claim_drivers */
    bool is_system;           /* the C or C++ library, or the loader */
    bool is_unwinder;         /* libunwind, or a library that came with it */
    _Atomic hs_api_set marks; /* see hs_mark_calling_module */
    bool is_deep_bound;
    bool was_unloaded;    /* at some time; it may be loaded again now */
    bool may_have_run;    /* its code may have run before the shim found it */
    bool has_unresolved;  /* an import had no definition when it was last rebound */
    bool needs_rebinding; /* its imports have yet to be rebound */
    bool is_queued;       /* see hs_rebind_later */
    _Atomic int pending_destructors;
    _Atomic(enum hs_winding) winding;
    /* gcc reads neighbouring flags with one wide load, so those that change without the loader's
     * lock are kept apart from the ones above. */
    atomic_bool is_in_a_site;
    atomic_bool has_searched_globals; /* see shim/handles/lingering.h */
    atomic_bool has_run_destructor;   /* or an exit handler */
    atomic_bool has_started;          /* its start-up code has called __gmon_start__ */
    _Atomic unsigned load_order;      /* counts loads, from 1 */
    struct hs_dependencies dependencies;
    struct hs_module *next_queued, *next_of_bucket;
    /* The journal has the module if the first is set, as opened by the second, which may be NULL.
     */
    bool is_in_journal;
    const struct hs_module *opener_in_journal;
    _Atomic uint64_t rule_sections; /* the parts of the cache of unwind rules that have its rules */
    _Atomic uint64_t cached_id;
};

/* The first loaded module, which is the program. */
extern struct hs_module *hs_modules;
/* Counts unloaded modules. After an unload, other code may be mapped at the same addresses, so
 * caches that are keyed by address compare this. */
extern _Atomic uint64_t hs_unloads;
/* Rises whenever a stack may come to have another site than before: a module that appears in a site
 * is unloaded, an interpreter comes or goes, or the process changes its phase. */
extern _Atomic uint64_t hs_site_changes __attribute__((visibility("hidden")));

/* False for a loaded module whose memory is gone. A child has one if it was forked during another
 * thread's dlclose. */
bool hs_is_mapped(const struct hs_module *module);

bool hs_module_has(const struct hs_module *module, uintptr_t address);
struct hs_module *hs_module_at(uintptr_t address);

/* Every module, loaded or not, linked by `next_known`. */
struct hs_module *hs_known_modules(void);
void hs_add_known_module(struct hs_module *module);

/* The loaded module whose dlopen named this one, or NULL. */
static inline struct hs_module *hs_opener_of(const struct hs_module *module) {
    return module->opened_from ? hs_module_at(module->opened_from) : NULL;
}

/* Iterates over the loaded modules in load order. Start with `*load_order` at 0. Returns NULL at
 * the end. Needs no lock. */
struct hs_module *hs_module_loaded_after(unsigned *load_order);
/* The same, for the modules that had their `api` as they were loaded. It may give others with one.
 */
struct hs_module *hs_runtime_library_after(unsigned *load_order);

/* Whether the timeline shows the module's loading and unloading. It shows the libraries that the
 * program named in dlopen, and the runtime libraries that those depend on. */
static inline bool hs_belongs_in_timeline(const struct hs_module *module) {
    return module->root == module ? !module->is_unwinder : module->root && module->api;
}

/* Whether the loader would take the module for this name, in dlopen or among a library's needs. */
bool hs_module_is_named(const struct hs_module *module, const char *name);
/* Whether `needed` is one of the module's direct dependencies. */
bool hs_module_needs(const struct hs_module *module, const struct hs_module *needed);

/* The PF_ flags of the segment that has this address, or 0. */
uint32_t hs_segment_flags_at(const struct hs_module *module, uintptr_t address);
const Elf64_Phdr *hs_module_segment(const struct hs_module *module, uint32_t type);

#endif
