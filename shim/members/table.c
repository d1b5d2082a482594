#include "shim/members/table.h"

/* An entry is one word, so that threads need no lock: a tag, and below it the serial. An aligned
 * address of 48 bits has 45 that matter: a page's number, which is mixed one to one, and a place in
 * that page. The line and the tag together hold all of them, so no two addresses are ever taken for
 * each other. */
enum { ADDRESS_BITS = 48, ALIGNMENT_BITS = 3, KEY_BITS = ADDRESS_BITS - ALIGNMENT_BITS };
enum { PAGE_BITS = 12, PLACE_BITS = PAGE_BITS - ALIGNMENT_BITS, PLACES = 1 << PLACE_BITS };
enum { TAG_BITS = 32, FIRST_LINE_BITS = 13, BITS_PER_LEVEL = 2 };
_Static_assert(TAG_BITS + FIRST_LINE_BITS >= KEY_BITS, "a line and a tag make a whole key");

/* LLVM allocates one instruction next to the last. So in the first level, the members within 128
 * bytes share a line, and a page's lines lie together, which saves most cache misses. The further
 * levels spread them, to fill evenly. */
enum { PLACES_PER_FIRST_LINE = 16 };

/* It stands for the serial 0, so that an entry which is in use is never all zeros. */
#define FORGOTTEN UINT32_MAX

static bool fits(uint64_t address) {
    return !(address & ~(((1ULL << KEY_BITS) - 1) << ALIGNMENT_BITS));
}

/* The mixed number of the page is in the highest bits, and the place in the lowest. */
static uint64_t key_of(uint64_t address) {
    return (address >> PAGE_BITS) * 0x9e3779b97U << (64 - ADDRESS_BITS + PAGE_BITS) |
           (address >> ALIGNMENT_BITS) % PLACES;
}

static uint32_t tag_of(uint64_t key) {
    return (uint32_t)(key >> (64 - KEY_BITS) | key % PLACES);
}

static unsigned line_bits(unsigned level) {
    return FIRST_LINE_BITS + level * BITS_PER_LEVEL;
}

/* NULL if the table has no such level yet. */
HS_INLINE struct hs_member_line *line_of(const struct hs_member_table *table, unsigned level,
                                         uint64_t key) {
    struct hs_member_line *lines = level < HS_MEMBER_LEVELS ? table->levels[level] : NULL;
    size_t place = level ? key % PLACES : key % PLACES / PLACES_PER_FIRST_LINE;
    return lines ? &lines[key >> (64 - line_bits(level)) ^ place] : NULL;
}

uint32_t hs_find_serial(const struct hs_member_table *table, uint64_t address) {
    uint64_t key = key_of(address);
    const struct hs_member_line *line;
    for (unsigned level = 0; (line = line_of(table, level, key)); level++) {
        for (size_t i = 0; i < HS_LINE_ENTRIES; i++) {
            uint64_t entry = line->entries[i];
            if (!entry)
                return 0;
            if (entry >> TAG_BITS == tag_of(key))
                return fits(address) && (uint32_t)entry != FORGOTTEN ? (uint32_t)entry : 0;
        }
    }
    return 0;
}

static void add_level(struct hs_member_table *table, unsigned level) {
    size_t size = sizeof(struct hs_member_line) << line_bits(level);
    struct hs_member_line *lines = hs_try_map(size), *none = NULL;
    if (!lines)
        table->is_out_of_memory = true;
    else if (!atomic_compare_exchange_strong(&table->levels[level], &none, lines))
        hs_unmap(lines, size);
}

/* For a key whose lines are full in each level before this one. */
HS_RARE static void spill(struct hs_member_table *table, unsigned level, uint64_t key,
                          uint64_t entry) {
    if (level < HS_MEMBER_LEVELS && !table->is_out_of_memory)
        add_level(table, level);
    struct hs_member_line *line = line_of(table, level, key);
    if (line) {
        HS_STORE(line->entries[0], entry);
        return;
    }
    hs_note_limit(LEDGER_LIMIT_MEMBERS);
    if (level)
        HS_STORE(line_of(table, level - 1, key)->entries[hs_mix(key, entry) % HS_LINE_ENTRIES],
                 entry);
}

void hs_set_serial(struct hs_member_table *table, uint64_t address, uint32_t serial) {
    if (HS_UNLIKELY(!fits(address)))
        return;
    uint64_t key = key_of(address);
    uint64_t wanted = (uint64_t)tag_of(key) << TAG_BITS | (serial ? serial : FORGOTTEN);
    bool is_done = !serial;
    unsigned level = 0;
    /* Two threads may each have added the address, so this goes on after a match. */
    for (struct hs_member_line *line; (line = line_of(table, level, key)); level++) {
        for (size_t i = 0; i < HS_LINE_ENTRIES; i++) {
            uint64_t entry = line->entries[i];
            if (!entry) {
                if (!is_done)
                    HS_STORE(line->entries[i], wanted);
                return;
            }
            if (entry >> TAG_BITS != tag_of(key))
                continue;
            if (entry != wanted)
                HS_STORE(line->entries[i], wanted);
            is_done = true;
        }
    }
    if (!is_done)
        spill(table, level, key, wanted);
}
