#include "shim/base/arena.h"

#include "shim/base/system.h"

#include <string.h>
#include <sys/mman.h>

enum { SMALLEST = 16, LARGEST = 16 * 1024, LAST_CHUNK = 1024 * 1024 };
enum { CACHE_LINE = 64, PAGE = 4096, POOL = 128 * 1024 };

struct hs_free_block {
    struct hs_free_block *next;
};

/* A call reads a little from each of many arenas. If each began with a page of its own, the call
 * would miss the processor's cache of page addresses for each, since an interpreter fills that
 * cache between two calls. So all arenas take their first few blocks from one pool. Returns NULL
 * once that is used up. */
static char *take_from_pool(size_t size) {
    static _Atomic(char *) pool;
    static _Atomic size_t used;
    if (used > POOL)
        return NULL;
    char *fresh = pool ? NULL : hs_try_map(POOL);
    if (fresh && !atomic_compare_exchange_strong(&pool, &(char *){NULL}, fresh))
        hs_unmap(fresh, POOL);
    size_t start = atomic_fetch_add(&used, size);
    return pool && start + size <= POOL ? pool + start : NULL;
}

static size_t rounded_up(size_t size, size_t unit) {
    return (size + unit - 1) & -unit;
}

static bool add_chunk(struct hs_arena *arena, size_t least) {
    size_t size = rounded_up(least, CACHE_LINE);
    char *chunk = arena->taken + size <= PAGE ? take_from_pool(size) : NULL;
    if (!chunk) {
        size = arena->taken < LAST_CHUNK ? arena->taken : LAST_CHUNK;
        size = rounded_up(size < least ? least : size, PAGE);
        if (!(chunk = hs_map(size)))
            return false;
    }
    arena->next = chunk;
    arena->left = size;
    arena->taken += size;
    return true;
}

void *hs_keep(struct hs_arena *arena, size_t size) {
    size = rounded_up(size, sizeof(uint64_t));
    if (size > LARGEST)
        return hs_map(size);
    if (size > arena->left && !add_chunk(arena, size))
        return NULL;
    char *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

/* The start of a mapping that all arenas share, so that only one huge page is partly used. */
struct huge_chunk {
    _Alignas(CACHE_LINE) _Atomic size_t used;
};

void *hs_keep_in_huge_pages(struct hs_arena *arena, size_t size) {
    enum { HUGE_CHUNK = 8 * 1024 * 1024 };
    static _Atomic(struct huge_chunk *) current;
    size = rounded_up(size, CACHE_LINE);
    for (;;) {
        struct huge_chunk *chunk = current;
        size_t start = chunk ? sizeof *chunk + atomic_fetch_add(&chunk->used, size) : HUGE_CHUNK;
        if (start + size <= HUGE_CHUNK)
            return (char *)chunk + start;
        struct huge_chunk *fresh = hs_may_be_confined ? NULL : hs_try_map(HUGE_CHUNK);
        if (!fresh)
            return hs_keep(arena, size);
        HS_SYS(madvise, fresh, HUGE_CHUNK, MADV_HUGEPAGE);
        if (!atomic_compare_exchange_strong(&current, &chunk, fresh))
            hs_unmap(fresh, HUGE_CHUNK);
    }
}

char *hs_keep_text(struct hs_arena *arena, struct slice text) {
    char *copy = hs_keep(arena, text.length + 1);
    if (copy && text.length)
        memcpy(copy, text.start, text.length);
    return copy;
}

static unsigned size_class(size_t size) {
    return size <= SMALLEST ? 0 : (unsigned)(64 - __builtin_clzll((size - 1) / SMALLEST));
}

void *hs_allocate(struct hs_arena *arena, size_t size) {
    if (size > LARGEST)
        return hs_map(size);
    unsigned index = size_class(size);
    struct hs_free_block *block = arena->free[index];
    if (!block)
        return hs_keep(arena, (size_t)SMALLEST << index);
    arena->free[index] = block->next;
    return memset(block, 0, size);
}

void hs_free(struct hs_arena *arena, void *memory, size_t size) {
    if (size > LARGEST) {
        hs_unmap(memory, size);
    } else if (memory) {
        struct hs_free_block *block = memory;
        block->next = arena->free[size_class(size)];
        arena->free[size_class(size)] = block;
    }
}
