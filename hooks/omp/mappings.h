/* The data that is mapped to each device, with OpenMP's reference counts. A mapping is a counted
 * handle for a range of the host's memory. Only omp.c includes this.
 *
 * The counts follow the specification, and change before the real call, so threads that map the
 * same data are counted exactly. A runtime sometimes drops a mapping sooner than that, or makes
 * none. So after a directive the hooks ask it about what they still count, and forget what it does
 * not have. A leak is then a mapping that is left both by the specification and in the runtime. */
#ifndef HANDLESAN_HOOKS_OMP_MAPPINGS_H
#define HANDLESAN_HOOKS_OMP_MAPPINGS_H

#include "hooks/omp/devices.h"
#include "hooks/omp/globals.h"
#include "hooks/omp/memory.h"
#include "shim/interface/mappings.h"

/* --- Each device has a table of its own, in which the same range can be. So each gets a type,
 * which is a family by itself. To unmap what is not mapped is allowed, hence HS_CREATED_UNSEEN. */

enum { MAPPING_FLAGS = HS_MAPPED | HS_RANGE | HS_REGISTERED | HS_CREATED_UNSEEN };

/* The starts of mappings that the runtime must be asked about again. To ask about all mappings each
 * time would make a program that has thousands of them quadratic. */
struct mapping_set {
    _Atomic uint64_t starts[32]; /* 0: a free place */
    atomic_bool has_overflowed;
};

static struct table {
    struct hs_type type;
    /* From omp_target_associate_ptr, and in the same family. No directive changes its count. */
    struct hs_type association;
    /* How many entering directives have begun, and have returned. Until one returns, the runtime
     * may not have what the hooks count already, so its "not present" proves nothing. */
    _Atomic uint64_t entries_begun, entries_done;
    struct mapping_set unproven; /* those that got such an answer */
    struct mapping_set parts;    /* of the data of a `target data` region: see gomp_maps.h */
    atomic_bool has_unproven;
    /* A directive may have ended a mapping that the hooks did not take it to mean. */
    atomic_bool is_in_doubt;
    atomic_bool is_set_up;
} tables[LEDGER_MAX_OFFLOAD_DEVICES];

/* Threads whose first directives race store the same values, so none has to wait or go uncounted.
 */
static void set_up_type(struct hs_type *type, struct hs_type *family) {
    __atomic_store_n(&type->name, "mapping", __ATOMIC_RELAXED);
    __atomic_store_n(&type->api, &HS_API, __ATOMIC_RELAXED);
    __atomic_store_n(&type->family, family, __ATOMIC_RELAXED);
    type->flags |= MAPPING_FLAGS;
}

/* NULL for the host, where nothing is ever mapped. */
static struct table *table_of(int number) {
    if (number >= LEDGER_MAX_OFFLOAD_DEVICES)
        hs_note_limit(LEDGER_LIMIT_OFFLOAD_DEVICES);
    if (number == HOST || number >= LEDGER_MAX_OFFLOAD_DEVICES)
        return NULL;
    struct table *table = &tables[number];
    if (!table->is_set_up) {
        set_up_type(&table->type, &table->type);
        set_up_type(&table->association, &table->type);
        table->is_set_up = true;
    }
    return table;
}

static struct hs_found_block mapping_in(struct hs_call *call, struct table *table, uint64_t start,
                                        uint64_t bytes) {
    return hs_live_block_in(call, (struct hs_handle){&table->type, start}, bytes);
}

static bool is_in_runtime(const struct hs_call *call, const struct table *table, uint64_t start) {
    return is_present(call, (int)(table - tables), start);
}

static void add_to_set(struct mapping_set *set, uint64_t start) {
    for (size_t i = 0; i < sizeof set->starts / sizeof *set->starts; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&set->starts[i], &found, start) || found == start)
            return;
    }
    set->has_overflowed = true;
}

static void forget_if_absent(struct hs_call *call, struct table *table, struct hs_handle mapping) {
    uint64_t done = table->entries_done;
    if (!mapping.value || is_in_runtime(call, table, mapping.value) ||
        hs_forget_mapping(call, mapping, &table->entries_begun, done))
        return;
    add_to_set(&table->unproven, mapping.value);
    table->has_unproven = true;
}

static void forget_all_absent(struct hs_call *call, struct table *table) {
    for (uint64_t end = UINT64_MAX; end > 1;) {
        struct hs_handle mapping = mapping_in(call, table, 1, end - 1).start;
        forget_if_absent(call, table, mapping);
        end = mapping.value;
    }
}

/* Empties the set. */
static void forget_absent_in(struct hs_call *call, struct table *table, struct mapping_set *set) {
    if (atomic_exchange(&set->has_overflowed, false))
        forget_all_absent(call, table);
    for (size_t i = 0; i < sizeof set->starts / sizeof *set->starts; i++) {
        uint64_t start = set->starts[i] ? atomic_exchange(&set->starts[i], 0) : 0;
        if (start)
            forget_if_absent(call, table, mapping_in(call, table, start, 1).start);
    }
}

static bool is_being_entered(const struct table *table) {
    uint64_t done = table->entries_done;
    return table->entries_begun != done;
}

/* Every directive ends with this, so the last of those that overlap gets an answer that counts. */
static void ask_again(struct hs_call *call, struct table *table) {
    while (table->has_unproven && !is_being_entered(table) &&
           atomic_exchange(&table->has_unproven, false))
        forget_absent_in(call, table, &table->unproven);
}

static bool take_doubt(struct table *table) {
    return table->is_in_doubt && atomic_exchange(&table->is_in_doubt, false);
}

/* --- Associations */

/* To repeat an association is allowed, and changes nothing. */
static void associate(struct hs_call *call, int number, uint64_t start, uint64_t bytes,
                      struct hs_handle memory) {
    struct table *table = table_of(device_or_host(call, number));
    if (!table || mapping_in(call, table, start, bytes).is_live)
        return;
    struct hs_handle block = hs_live_block_in(call, memory, 1).start;
    hs_create(call, (struct hs_handle){&table->association, start},
              HS_CREATION(BELONGS_TO(block), SPANS(bytes)));
}

static void disassociate(struct hs_call *call, int number, uint64_t start) {
    struct table *table = start ? table_of(device_or_host(call, number)) : NULL;
    struct hs_handle mapping = table ? mapping_in(call, table, start, 1).start : NO_HANDLE;
    if (table && mapping.type == &table->association)
        hs_destroy(call, mapping);
}

#define ASSOCIATES(address, memory, number, bytes)                                                 \
    ON_SUCCESS(associate(call, number, (uintptr_t)(address), bytes, memory))
#define DISASSOCIATES(address, number) BEFORE(disassociate(call, number, (uintptr_t)(address)))

/* --- Directives */

enum map_effect {
    HAS_NO_EFFECT,
    COUNTS,  /* adds a reference on entry, and takes one on exit */
    DELETES, /* takes every reference */
    /* The specification leaves the count alone, but the runtime may not. A compiler adds such an
     * item for the pointer `s.p` when the program maps only `s.p[0:n]`. */
    MAY_COUNT,
};

/* One item of a directive, as the compiler passes it. */
struct map_item {
    enum map_effect effect;
    uint64_t start, bytes;
    bool must_fit; /* on exit, the runtime passes over an item that sticks out of its mapping */
    bool is_close; /* it gets memory of its own even on a device that shares the host's */
};

/* The items of one directive that name the same mapping are nearly always neighbours. */
enum { REMEMBERED_MAPPINGS = 16 };

struct directive {
    struct hs_call *call;
    struct table *table; /* NULL if the directive is not followed */
    bool is_exit;
    ledger_id region_start; /* if it ends a `target data` region, the site of its start; or 0 */
    uint64_t newest;        /* the last mapping that it made, leaving out `close` ones; or 0 */
    size_t counted_count;
    uint64_t counted[REMEMBERED_MAPPINGS];
};

static void begin_directive(struct directive *directive, struct hs_call *call, int number,
                            bool is_exit) {
    directive->call = call;
    directive->table = table_of(number);
    directive->is_exit = is_exit;
    if (directive->table && !is_exit)
        directive->table->entries_begun++;
    directive->newest = directive->counted_count = directive->region_start = 0;
}

/* A directive changes a mapping's count once, however many of its items are in that mapping. */
static bool is_first_mention(struct directive *directive, struct hs_handle mapping) {
    for (size_t i = 0; i < directive->counted_count && i < REMEMBERED_MAPPINGS; i++) {
        if (directive->counted[i] == mapping.value)
            return false;
    }
    directive->counted[directive->counted_count++ % REMEMBERED_MAPPINGS] = mapping.value;
    return true;
}

/* Returns the mapping if it is new, or else no handle. An empty item only counts an existing one.
 */
static struct hs_handle enter_item(struct directive *directive, struct map_item item) {
    struct hs_call *call = directive->call;
    if (item.effect != COUNTS || !item.start)
        return NO_HANDLE;
    struct hs_found_block found = mapping_in(call, directive->table, item.start, item.bytes);
    if (found.is_live) {
        if (found.start.type == &directive->table->type && is_first_mention(directive, found.start))
            hs_acquire(call, found.start, HS_CREATION(BYTES(found.bytes)));
        return NO_HANDLE;
    }
    struct hs_handle mapping = {&directive->table->type, item.start};
    if (!item.bytes || hs_omp_may_be_global(item.start) || !is_first_mention(directive, mapping))
        return NO_HANDLE;
    hs_acquire(call, mapping, HS_CREATION(BYTES(item.bytes)));
    directive->newest = item.is_close ? directive->newest : item.start;
    return mapping;
}

/* Returns false if the item is in no mapping that the hooks count. */
static bool exit_item(struct directive *directive, struct map_item item) {
    struct hs_call *call = directive->call;
    if ((item.effect != COUNTS && item.effect != DELETES) || !item.start)
        return true;
    struct hs_found_block found = mapping_in(call, directive->table, item.start, item.bytes);
    struct hs_handle mapping = found.start;
    if (!found.is_live ||
        (item.must_fit &&
         (item.start < mapping.value || item.start + item.bytes > mapping.value + found.bytes)))
        return false;
    if (mapping.type == &directive->table->association)
        return true;
    if (item.effect == DELETES)
        hs_destroy(call, mapping);
    else if (is_first_mention(directive, mapping) &&
             !hs_cancel_retain(call, mapping, directive->region_start))
        hs_release(call, mapping);
    return true;
}

/* After the call. */
static void confirm_exit(const struct directive *directive, struct map_item item) {
    if (item.effect != HAS_NO_EFFECT && item.start)
        forget_if_absent(
            directive->call, directive->table,
            mapping_in(directive->call, directive->table, item.start, item.bytes).start);
}

/* After the call, and after confirm_exit. With unified shared memory, or a device that failed to
 * start, nothing was mapped. `has_run` is false for a directive that the runtime will carry out
 * later. */
static void end_directive(const struct directive *directive, bool has_run) {
    struct table *table = directive->table;
    if (!directive->is_exit)
        table->entries_done++;
    if (!has_run)
        return;
    if (directive->newest && !is_in_runtime(directive->call, table, directive->newest))
        forget_all_absent(directive->call, table);
    ask_again(directive->call, table);
}

#endif
