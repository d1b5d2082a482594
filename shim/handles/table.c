/* With a million live handles, each step of a lookup misses the processor's caches, and a miss
 * costs more than all the instructions of a call. So a lookup has two steps. It reads a slot of the
 * index, which is small, and the slot gives the addresses of both parts of the record, which are
 * then fetched together. It seldom reads another handle's record. */
#include "shim/handles/table.h"

#include <errno.h>

/* A slot is 0, or holds a record's number, and above that a tag: some bits of its hash. A record is
 * in the first slot from its home on that was free. */
enum { NUMBER_BITS = 24, MOST_RECORDS = (1 << NUMBER_BITS) - 1, FIRST_SLOTS = 16 };

/* With this many slots in each stripe the table has over 150,000 records, which outgrow the
 * processor's caches and its cache of page addresses. */
static bool is_crowded(const struct hs_stripe *stripe) {
    return stripe->slot_count >= 2048;
}

/* --- Making records */

/* The first blocks are smaller, since most stripes have few records. The rest of their numbers are
 * never used. */
static uint32_t capacity_of(uint32_t block) {
    enum { SMALL_BLOCKS = 4 };
    return HS_BLOCK_RECORDS >> (block < SMALL_BLOCKS ? SMALL_BLOCKS - block : 0);
}

/* The array of blocks is full when their count is a power of two. */
static bool make_room_for_block(struct hs_stripe *stripe, uint32_t count) {
    if (count & (count - 1))
        return true;
    size_t size = count * sizeof *stripe->blocks;
    struct hs_record_block *larger = hs_allocate(&stripe->arena, count ? 2 * size : sizeof *larger);
    if (!larger)
        return false;
    for (uint32_t i = 0; i < count; i++)
        larger[i] = stripe->blocks[i];
    hs_free(&stripe->arena, stripe->blocks, size);
    stripe->blocks = larger;
    return true;
}

/* Returns the id of the block's first stored part, or 0. */
static ledger_id add_block(struct hs_tracker *tracker, struct hs_stripe *stripe, uint32_t block) {
    if (block == MOST_RECORDS / HS_BLOCK_RECORDS) {
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
        return 0;
    }
    uint32_t capacity = capacity_of(block);
    size_t size = capacity * sizeof(struct hs_record);
    struct hs_record *records = is_crowded(stripe) ? hs_keep_in_huge_pages(&stripe->arena, size)
                                                   : hs_keep(&stripe->arena, size);
    ledger_id first =
        records ? hs_new_aligned_records(&tracker->ledger, sizeof(struct ledger_handle), capacity)
                : 0;
    if (!first || !make_room_for_block(stripe, block))
        return 0;
    stripe->blocks[block] = (struct hs_record_block){
        records, (struct ledger_handle *)hs_ledger_record(&tracker->ledger, first)};
    return first;
}

struct hs_record *hs_new_handle_record(struct hs_tracker *tracker, struct hs_stripe *stripe) {
    uint32_t block = stripe->newest / HS_BLOCK_RECORDS, index = stripe->newest % HS_BLOCK_RECORDS;
    if (index == capacity_of(block))
        block++, index = 0;
    ledger_id id = index ? stripe->blocks[block].records[index - 1].id +
                               (ledger_id)sizeof(struct ledger_handle) / 8
                         : add_block(tracker, stripe, block);
    if (!id)
        return NULL;
    struct hs_record *record = &stripe->blocks[block].records[index];
    record->number = stripe->newest = block * HS_BLOCK_RECORDS + index + 1;
    record->id = id;
    record->stored = &stripe->blocks[block].stored[index];
    record->stripe = (uint8_t)(stripe - tracker->stripes);
    record->extra = &hs_no_extra;
    hs_publish_record(&record->stored->record, LEDGER_HANDLE);
    return record;
}

struct hs_record *hs_next_record(const struct hs_stripe *stripe, struct hs_stripe_cursor *at) {
    hs_record_number number = at->passed ? at->passed - 1 : stripe->newest;
    if (!number)
        return NULL;
    if (number % HS_BLOCK_RECORDS == 0)
        number -= HS_BLOCK_RECORDS - capacity_of(number / HS_BLOCK_RECORDS - 1);
    return hs_numbered_record(stripe, at->passed = number);
}

/* --- The index */

/* Where a search of the index has got to. */
struct search {
    uint32_t slot, tag;
};

/* The hash is mixed again because addresses with a regular stride would crowd some slots. */
HS_INLINE struct search search_for(const struct hs_stripe *stripe, struct hs_type *type,
                                   uint64_t value) {
    uint64_t hash = hs_mix(0, hs_hash_of((struct hs_key){type, value, 0}));
    return (struct search){(uint32_t)hash & (stripe->slot_count - 1),
                           (uint32_t)(hash >> 32) & ~(uint32_t)MOST_RECORDS};
}

HS_INLINE uint32_t slot_after(const struct hs_stripe *stripe, uint32_t slot) {
    return (slot + 1) & (stripe->slot_count - 1);
}

/* Both numbers are multiples of 8. */
HS_INLINE void prefetch_all(uintptr_t start, size_t size) {
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size - 8; offset += 64)
        __builtin_prefetch((const void *)(start + offset));
    __builtin_prefetch((const void *)(start + size - 8));
}

/* The next record that has the search's tag, or NULL. The stripe has slots. */
HS_INLINE struct hs_record *next_with_tag(const struct hs_stripe *stripe, struct search *search) {
    for (uint32_t entry; (entry = stripe->slots[search->slot]);) {
        search->slot = slot_after(stripe, search->slot);
        hs_record_number number = entry ^ search->tag;
        if (number > MOST_RECORDS)
            continue;
        const struct hs_record_block *block = &stripe->blocks[(number - 1) / HS_BLOCK_RECORDS];
        size_t index = (number - 1) % HS_BLOCK_RECORDS;
        prefetch_all((uintptr_t)&block->stored[index], sizeof *block->stored);
        prefetch_all((uintptr_t)&block->records[index], sizeof *block->records);
        return &block->records[index];
    }
    return NULL;
}

static void add_to_slots(struct hs_stripe *stripe, const struct hs_record *record) {
    struct search search = search_for(stripe, record->type, record->address);
    while (stripe->slots[search.slot])
        search.slot = slot_after(stripe, search.slot);
    stripe->slots[search.slot] = search.tag | record->number;
}

/* An arena keeps what is freed, and has no use for outgrown slots. So larger ones are mapped by
 * themselves, but for two sizes that gain more from huge pages, which cannot be given back. */
enum storage { IN_ARENA, IN_MAPPING, IN_HUGE_PAGES };

static enum storage storage_for(size_t size) {
    if (size < 8192)
        return IN_ARENA;
    return size >= HS_LARGEST_HUGE_PIECE / 2 && size <= HS_LARGEST_HUGE_PIECE ? IN_HUGE_PAGES
                                                                              : IN_MAPPING;
}

static uint32_t *allocate_slots(struct hs_stripe *stripe, uint32_t count) {
    size_t size = count * sizeof *stripe->slots;
    if (storage_for(size) == IN_HUGE_PAGES)
        return hs_keep_in_huge_pages(&stripe->arena, size);
    return storage_for(size) == IN_ARENA ? hs_allocate(&stripe->arena, size) : hs_map(size);
}

static void free_slots(struct hs_stripe *stripe) {
    size_t size = stripe->slot_count * sizeof *stripe->slots;
    if (storage_for(size) == IN_ARENA)
        hs_free(&stripe->arena, stripe->slots, size);
    else if (storage_for(size) == IN_MAPPING)
        hs_unmap(stripe->slots, size);
}

static bool grow_index(struct hs_stripe *stripe) {
    uint32_t count = stripe->slots ? 2 * stripe->slot_count : FIRST_SLOTS;
    uint32_t *slots = allocate_slots(stripe, count);
    if (!slots)
        return false;
    free_slots(stripe);
    stripe->slots = slots;
    stripe->slot_count = count;
    struct hs_stripe_cursor at = {0};
    for (const struct hs_record *record; (record = hs_next_record(stripe, &at));)
        if (record->is_indexed)
            add_to_slots(stripe, record);
    return true;
}

static void make_latest(struct hs_stripe *stripe, struct hs_handle handle,
                        struct hs_record *record) {
    stripe->latest = handle;
    stripe->latest_record = record;
}

atomic_bool hs_recorded_families[HS_FAMILY_FLAGS];

bool hs_index_record(struct hs_record *record) {
    if (!hs_may_have_records(record->type))
        *hs_family_flag(record->type) = true;
    struct hs_stripe *stripe = hs_stripe_of(record);
    if (stripe->indexed_count >= stripe->slot_count / 8 * 5 && !grow_index(stripe))
        return false;
    record->is_indexed = true;
    add_to_slots(stripe, record);
    stripe->indexed_count++;
    make_latest(stripe, (struct hs_handle){record->type, record->address}, record);
    return true;
}

/* A search ends at a free slot, so each later record whose search would pass the hole fills it. */
static void close_hole(struct hs_stripe *stripe, uint32_t hole) {
    uint32_t mask = stripe->slot_count - 1;
    for (uint32_t slot = hole; stripe->slots[slot = slot_after(stripe, slot)];) {
        const struct hs_record *record =
            hs_numbered_record(stripe, stripe->slots[slot] & MOST_RECORDS);
        uint32_t home = search_for(stripe, record->type, record->address).slot;
        if (((slot - home) & mask) >= ((slot - hole) & mask)) {
            stripe->slots[hole] = stripe->slots[slot];
            hole = slot;
        }
    }
    stripe->slots[hole] = 0;
}

void hs_unindex_record(struct hs_record *record) {
    if (!record->is_indexed)
        return;
    struct hs_stripe *stripe = hs_stripe_of(record);
    struct search search = search_for(stripe, record->type, record->address);
    while (stripe->slots[search.slot] != (search.tag | record->number))
        search.slot = slot_after(stripe, search.slot);
    close_hole(stripe, search.slot);
    record->is_indexed = false;
    stripe->indexed_count--;
    if (stripe->latest_record == record)
        make_latest(stripe, (struct hs_handle){0}, NULL);
}

/* --- Lookups */

HS_INLINE bool has_key(const struct hs_record *record, struct hs_key key) {
    return HS_LIKELY(record->address == key.value) &&
           hs_are_of_one_family(record->type, key.type) &&
           (HS_LIKELY(!(key.type->flags & HS_NUMBERED_PER_PARENT)) ||
            record->extra->scope == key.scope ||
            (!record->extra->scope && (key.type->flags & HS_MAY_REPEAT))); /* see repeats.h */
}

HS_INLINE struct hs_record *find_record(const struct hs_stripe *stripe, struct hs_key key) {
    if (!stripe->slots)
        return NULL;
    struct search search = search_for(stripe, key.type, key.value);
    struct hs_record *record;
    do
        record = next_with_tag(stripe, &search);
    while (record && !has_key(record, key));
    return record;
}

struct hs_record *hs_find_record(const struct hs_stripe *stripe, struct hs_key key) {
    return find_record(stripe, key);
}

/* Starts the call's other misses, so that they overlap the lookup's. Most handles point to an
 * object from malloc, which the real call is about to read. A prefetch of any other value cannot
 * fault. And the stripe's next creation will count its delayed record. */
HS_INLINE void prefetch_for_call(const struct hs_stripe *stripe, struct hs_handle handle) {
    enum { MALLOC_HEADER = 8, USUAL_OBJECT = 256 };
    if (!(handle.type->flags & HS_RANGE))
        prefetch_all((uintptr_t)handle.value - MALLOC_HEADER, USUAL_OBJECT);
    if (stripe->delayed) {
        prefetch_all((uintptr_t)stripe->delayed, sizeof *stripe->delayed);
        __builtin_prefetch(&stripe->delayed->stored->bytes);
    }
}

HS_HOT struct hs_record *hs_find_as_latest(struct hs_stripe *stripe, struct hs_handle handle,
                                           uint64_t scope) {
    if (HS_UNLIKELY(is_crowded(stripe)))
        prefetch_for_call(stripe, handle);
    struct hs_record *record =
        find_record(stripe, (struct hs_key){handle.type, handle.value, scope});
    if (record)
        make_latest(stripe, handle, record);
    return record;
}

struct hs_place hs_lock_handle(const struct hs_call *call, struct hs_handle handle) {
    return hs_lock_place(call->tracker, hs_key_in(call, handle));
}

struct hs_ref hs_ref_of(const struct hs_call *call, struct hs_handle handle) {
    if (!handle.type)
        return (struct hs_ref){0};
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_ref ref = place.record ? hs_ref(place.record) : (struct hs_ref){0};
    hs_unlock_place(place);
    return ref;
}

/* The next live record of the cursor's present type, in a locked stripe. */
static struct hs_record *next_of_type(const struct hs_stripe *stripe,
                                      struct hs_address_cursor *at) {
    size_t count = 0;
    struct search search = search_for(stripe, at->type->type, at->address);
    for (struct hs_record *record; stripe->slots && (record = next_with_tag(stripe, &search));) {
        if (record->address != at->address || record->type != at->type->type ||
            ++count <= at->passed)
            continue;
        at->passed = count;
        uint64_t scope = record->extra->scope;
        if (hs_is_alive(record) && (!scope || !at->scope || scope == at->scope))
            return record;
    }
    return NULL;
}

struct hs_record *hs_lock_next_at(struct hs_address_cursor *at) {
    for (; at->type; at->type = at->type->next, at->passed = 0) {
        uint64_t hash = hs_hash_of((struct hs_key){at->type->type, at->address, 0});
        struct hs_stripe *stripe = &at->tracker->stripes[hs_stripe_index(hash)];
        hs_lock(&stripe->lock);
        struct hs_record *record = next_of_type(stripe, at);
        if (record)
            return record;
        hs_unlock(&stripe->lock);
    }
    return NULL;
}
