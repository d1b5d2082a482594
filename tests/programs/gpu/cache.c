/* A caching allocator, as frameworks have: a freed block is kept for the next request. */
#include "tests/programs/gpu/gpu.h"

enum { MAX_BLOCKS = 16, MEBIBYTE = 1 << 20 };

static struct block {
    void *memory;
    size_t bytes;
    bool in_use;
} blocks[MAX_BLOCKS];

static struct block *cache_allocate(size_t bytes) {
    struct block *block = blocks;
    while (block->memory && (block->in_use || block->bytes != bytes))
        block++;
    if (!block->memory)
        OK(GPU(Malloc)(&block->memory, bytes)); /* @grown */
    block->bytes = bytes;
    block->in_use = true;
    return block;
}

static void cache_empty(void) {
    for (struct block *block = blocks; block->memory; block++)
        OK(GPU(Free)(block->memory));
}

static void forward(void) {
    struct block *input = cache_allocate(2 * MEBIBYTE);
    struct block *output = cache_allocate(2 * MEBIBYTE);
    input->in_use = output->in_use = false;
}

static void backward(void) {
    cache_allocate(4 * MEBIBYTE)->in_use = false;
}

static void train(void) {
    for (int step = 0; step < 10; step++) {
        forward();
        backward();
    }
}

/* Three blocks and 8 MiB, from three stacks. */
static void held(void) {
    train();
    if (fixed)
        cache_empty();
}

/* Accepting the cache must not hide this. */
static void held_and_leaked(void) {
    train();
    void *memory;
    OK(GPU(Malloc)(&memory, 100)); /* @beside */
    if (fixed)
        OK(GPU(Free)(memory));
}

/* Its name says "cache", but this is no caching allocator, so each caller must keep a stack of its
 * own. */
static void *kv_cache_alloc(size_t bytes) {
    void *memory;
    OK(GPU(Malloc)(&memory, bytes));
    return memory;
}

static void wrapped(void) {
    void *keys = kv_cache_alloc(200);   /* @keys */
    void *values = kv_cache_alloc(100); /* @values */
    if (fixed) {
        OK(GPU(Free)(keys));
        OK(GPU(Free)(values));
    }
}

MAIN(CASE(wrapped), CASE(held), CASE(held_and_leaked))
