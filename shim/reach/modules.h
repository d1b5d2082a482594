/* The loaded modules as the scan sees them: whose each is, and where its variables are.
 *
 * Another thread may unload a library at any time, and the scan does not take the loader's lock. So
 * what lies in a module's own memory is read through struct hs_memory too. */
#ifndef HANDLESAN_REACH_MODULES_H
#define HANDLESAN_REACH_MODULES_H

#include "shim/modules/modules.h"
#include "shim/reach/regions.h"

enum hs_module_owner {
    /* A runtime's, a tool's or an allocator's, or a library that only those need. Their lists have
     * every handle, lost or not. */
    HS_RUNTIMES_MODULE,
    HS_SYSTEMS_MODULE,
    HS_PROGRAMS_MODULE,
};

enum { HS_MOST_DATA_SEGMENTS = 8 };

struct hs_scanned_module {
    struct hs_module *module;
    const char *file_name;
    /* The list is also a hash table by file name, with one bucket in each module. */
    struct hs_scanned_module *bucket, *next_of_bucket;
    enum hs_module_owner owner;
    /* Why a way from its variables through the heap proves nothing; or 0.
     *
     * LEDGER_IN_INTERPRETER: it is an interpreter, or uses one. pybind11 has a table of every
     * instance, even one that only a leaked reference keeps.
     * LEDGER_IN_OTHER_LIBRARY: it has nothing to do with a runtime. Among OpenSSL's thousands of
     * blocks, a byte that was never initialised is likelier than a handle. */
    enum ledger_obstacle distrust;
    /* Its variables: what is writable, less the tables that the loader fills in. */
    struct hs_range data[HS_MOST_DATA_SEGMENTS];
    size_t data_count;
    struct hs_range initialised; /* the part of its last writable segment that the file gives */
    uintptr_t dynamic;
    struct hs_range strings;
    struct {
        uintptr_t image, image_size, size; /* `size` is 0 if it has no thread-local variables */
        intptr_t offset;                   /* from the thread pointer, if that is above 0 */
        size_t number;                     /* in each thread's vector of blocks */
    } locals;
};

struct hs_scanned_modules {
    struct hs_scanned_module *list; /* the program first */
    size_t count;
    const struct hs_scanned_module *libc; /* or NULL */
    bool has_interpreter;
};

/* Also marks each module in the map. */
void hs_find_modules(struct hs_scanned_modules *modules, struct hs_regions *regions);

/* The same for the C library alone, which takes far less time. NULL if it is not found. */
const struct hs_scanned_module *hs_find_libc_alone(struct hs_regions *regions);

/* Closes the loader's record of each module, which dlopen's result and a module's own tables point
 * to. Call it once the heaps are in the map. */
void hs_close_loader_records(struct hs_regions *regions);

/* NULL if the address is in no module. */
const struct hs_scanned_module *hs_scanned_module_at(struct hs_regions *regions, uintptr_t address);

#endif
