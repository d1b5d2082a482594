/* blocks CASE [SEED]: memory and work on the shelf runtime. The seeded cases keep a plain model,
 * and print how many findings of each kind it expects. */
#include "tests/programs/core/shelf.h"
#include "tests/support/cases.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SPACE = 1 << 16, STEPS = 4000 };

static __thread unsigned seed;

static size_t below(size_t limit) {
    return (size_t)rand_r(&seed) % limit;
}

static unsigned number(void) {
    return (unsigned)strtoul(arguments[0], NULL, 10);
}

/* Like a device's memory, it cannot be read by the host. */
static char *reserve(size_t bytes) {
    char *space = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(space != MAP_FAILED);
    return space;
}

static shelf_queue queue_at(size_t index) {
    return (shelf_queue)(0x1000 + 64 * index);
}

/* --- Ranges */

struct block {
    size_t start, end;
    bool is_alive;
};

static __thread struct block *blocks;
static __thread size_t block_count;

static struct block *block_at(size_t offset) {
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i].start <= offset && offset < blocks[i].end)
            return &blocks[i];
    }
    return NULL;
}

static bool overlap(struct block one, struct block other) {
    return one.start < other.end && other.start < one.end;
}

/* A start is a multiple of 16. */
static void allocate_if_free(char *space) {
    struct block added = {.start = below(SPACE / 16) * 16, .is_alive = true};
    added.end = added.start + 1 + below(below(8) ? 64 : 4096);
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i].is_alive && overlap(blocks[i], added))
            return;
    }
    for (size_t i = block_count; i-- > 0;) {
        if (overlap(blocks[i], added))
            blocks[i] = blocks[--block_count];
    }
    blocks[block_count++] = added;
    shelfAllocate(space + added.start, added.end - added.start);
}

static atomic_long invalid_frees, freed_uses;

static void *walk_ranges(void *own_seed) {
    seed = (unsigned)(uintptr_t)own_seed;
    char *space = reserve((size_t)2 * SPACE);
    CHECK((blocks = calloc(STEPS, sizeof *blocks)));
    for (int step = 0; step < STEPS; step++) {
        size_t offset = below(SPACE), move = below(8);
        struct block *block = block_at(offset);
        if (move < 3) {
            allocate_if_free(space);
        } else if (move < 5 && block && block->is_alive) {
            block->is_alive = false;
            shelfFree(space + block->start);
        } else if (move == 5 && block && offset % 16) {
            invalid_frees++;
            shelfFree(space + offset);
        } else {
            size_t bytes = below(4);
            freed_uses += bytes && block && !block->is_alive;
            shelfRead(space + offset, bytes);
        }
    }
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i].is_alive)
            shelfFree(space + blocks[i].start);
    }
    free(blocks);
    return NULL;
}

/* Each thread has addresses of its own, but all change the one index. */
static void ranges(void) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, walk_ranges,
                              (void *)((uintptr_t)number() * THREADS + i)));
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld %ld\n", invalid_frees, freed_uses);
}

/* --- Work. The model knows exactly what the program has waited for, by vector clocks. */

enum { QUEUES = 4, SLOTS = 24, EVENTS = 8, SLOT_BYTES = 256 };

struct progress {
    unsigned of[QUEUES]; /* how many commands of each queue */
};

static struct progress known, queued[QUEUES], needs[SLOTS];
static struct {
    shelf_event handle;
    struct progress after;
} events[EVENTS];

static void join(struct progress *into, struct progress other) {
    for (size_t i = 0; i < QUEUES; i++)
        into->of[i] = other.of[i] > into->of[i] ? other.of[i] : into->of[i];
}

static bool covers(struct progress one, struct progress other) {
    for (size_t i = 0; i < QUEUES; i++) {
        if (one.of[i] < other.of[i])
            return false;
    }
    return true;
}

static void learn(struct progress progress) {
    join(&known, progress);
    for (size_t i = 0; i < EVENTS; i++) {
        if (events[i].handle && covers(known, events[i].after))
            finish_event(events[i].handle);
    }
}

static void fill(char *block, size_t slot, size_t queue, size_t event) {
    bool has_event = below(2);
    if (has_event && events[event].handle)
        shelfDestroyEvent(events[event].handle);
    shelfFill(queue_at(queue), block + below(SLOT_BYTES), 1,
              has_event ? &events[event].handle : NULL);
    needs[slot].of[queue] = ++queued[queue].of[queue];
    if (has_event)
        events[event].after = queued[queue];
}

/* Frees the block if that is right, and allocates it again. */
static bool renew(char *block, size_t slot, size_t queue, bool is_ordered) {
    struct progress before = known;
    if (is_ordered)
        join(&before, queued[queue]);
    if (!covers(before, needs[slot]))
        return false;
    is_ordered ? shelfFreeInOrder(block, queue_at(queue)) : shelfFree(block);
    shelfAllocate(block, SLOT_BYTES);
    bool had_work = !covers((struct progress){{0}}, needs[slot]);
    needs[slot] = (struct progress){{0}};
    return had_work;
}

/* Unless it is fixed, it also frees blocks right after it has submitted work on them. */
static void waits(void) {
    seed = number();
    char *space = reserve((size_t)SLOTS * SLOT_BYTES);
    long right_frees = 0, early_frees = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        shelfAllocate(space + slot * SLOT_BYTES, SLOT_BYTES);
    for (int step = 0; step < STEPS; step++) {
        size_t slot = below(SLOTS), queue = below(QUEUES), event = below(EVENTS), move = below(16);
        char *block = space + slot * SLOT_BYTES;
        if (move < 5) {
            fill(block, slot, queue, event);
        } else if (move < 7 && events[event].handle) {
            shelfOrderAfter(queue_at(queue), events[event].handle);
            join(&queued[queue], events[event].after);
        } else if (move == 7 && events[event].handle) {
            shelfWait(events[event].handle);
            learn(events[event].after);
        } else if (move == 8) {
            shelfFinish(queue_at(queue));
            learn(queued[queue]);
        } else if (move == 9 && !fixed) {
            fill(block, slot, queue, event);
            below(2) ? shelfFree(block) : shelfFreeInOrder(block, queue_at((queue + 1) % QUEUES));
            shelfAllocate(block, SLOT_BYTES);
            needs[slot] = (struct progress){{0}};
            early_frees++;
        } else {
            right_frees += renew(block, slot, queue, move % 2);
        }
    }
    for (size_t i = 0; i < QUEUES; i++)
        shelfFinish(queue_at(i));
    for (size_t slot = 0; slot < SLOTS; slot++)
        shelfFree(space + slot * SLOT_BYTES);
    for (size_t i = 0; i < EVENTS; i++) {
        if (events[i].handle)
            shelfDestroyEvent(events[i].handle);
    }
    printf("%ld %ld\n", early_frees, right_frees);
}

/* Queue 1 follows queue 0, which waits for a value that later work on queue 2 sets. */
static void chain_through_a_value(void) {
    char *block = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    shelf_event event;
    if (fixed)
        shelfAwaitValue(queue_at(0));
    shelfFill(queue_at(0), NULL, 0, &event);
    shelfOrderAfter(queue_at(1), event);
    shelfFill(queue_at(2), block, 1, NULL);
    shelfFinish(queue_at(1));
    shelfFree(block);
    shelfDestroyEvent(event);
}

/* Two waits are missing. The first would have covered two blocks. */
static void two_missing_waits(void) {
    char *first = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    char *second = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    char *third = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfFill(queue_at(0), first, 1, NULL);
    shelfFill(queue_at(0), second, 1, NULL);
    shelfFree(first); /* @first_wait */
    shelfFree(second);
    shelfFill(queue_at(0), third, 1, NULL);
    shelfFree(third); /* @second_wait */
}

/* --- Addresses that are in use again */

static void mapped_where_another_family_was(void) {
    char *address = shelfReserve(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfUnreserve(address);
    if (fixed)
        shelfMap(address, SLOT_BYTES);
    shelfReadReserved(address + 8);
}

/* One call reads a freed block again and again, and then ordinary memory where another one was. */
static void reused_after_many_errors(void) {
    enum { READS = 1000 };
    static char ordinary[SLOT_BYTES];
    char *block = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfFree(block);
    shelfFree(shelfAllocate(ordinary, SLOT_BYTES));
    for (volatile int i = 0; i <= READS; i++)
        shelfRead(i < READS ? block : ordinary, 1);
}

/* --- Asking the runtime */

static shelf_event asked;
static pthread_t destroyer;
static atomic_bool is_destroying;

static void *destroy_asked(void *unused) {
    is_destroying = true;
    shelfDestroyEvent(asked);
    return unused;
}

/* The nap only gives a destroy that does not wait the time to arrive. */
static void start_destroyer(void) {
    CHECK(!pthread_create(&destroyer, NULL, destroy_asked, NULL));
    while (!is_destroying)
        usleep(100);
    usleep(20000);
    errno = EBUSY;
}

static void event_destroyed_during_query(void) {
    char *block = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfFill(queue_at(0), block, 1, &asked);
    shelfWait(asked);
    during_query = start_destroyer;
    errno = 0;
    shelfFree(block);
    CHECK(errno == 0 && is_destroying);
    pthread_join(destroyer, NULL);
}

static void race_that_was_won(void) {
    char *block = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfFill(queue_at(0), block, 1, &asked); /* @submitted */
    finish_event(asked);
    shelfFree(block); /* @freed */
    shelfDestroyEvent(asked);
}

/* The second argument is the end of the first block, and also the start of the next. */
static void begin_and_end(void) {
    char *first = shelfAllocate(reserve((size_t)2 * SLOT_BYTES), SLOT_BYTES);
    char *second = shelfAllocate(first + SLOT_BYTES, SLOT_BYTES);
    shelf_kernel kernel = shelfCreateKernel((shelf_kernel)0x100);
    shelfSetArgument(kernel, 0, first);
    shelfSetArgument(kernel, 1, fixed ? second : second + 8);
    shelfLaunch(queue_at(0), kernel, NULL);
    shelfFree(second);
    shelfLaunch(queue_at(0), kernel, NULL);
    shelfFinish(queue_at(0));
    shelfFree(first);
    shelfDestroyKernel(kernel);
}

/* The thread remembers which block a pointer was in. Here the runtime gives out part of that block
 * again, with no free that a hook sees. */
static void pointer_changes_block(void) {
    char *first = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES), *pointer = first + SLOT_BYTES / 2;
    shelfFill(queue_at(0), pointer, 1, NULL);
    shelfFinish(queue_at(0));
    shelfAllocate(pointer, SLOT_BYTES / 2);
    shelfFill(queue_at(0), pointer, 1, NULL);
    if (fixed)
        shelfFinish(queue_at(0));
    shelfFree(pointer);
    shelfRead(pointer, !fixed);
    shelfFree(first);
}

/* --- What a thread remembers of a pointer. Each case uses one while it is right, so that the
 * answer is remembered, and again once its block is freed. The twins read no bytes then. */

/* A pointer is not looked up at all until a block near it has been freed. */
static char *reserve_near_freed(size_t bytes) {
    char *space = reserve(bytes);
    shelfFree(shelfAllocate(space, bytes));
    return shelfMap(space, bytes);
}

static char *used_block(void) {
    char *block = shelfAllocate(reserve_near_freed(SLOT_BYTES), SLOT_BYTES);
    shelfRead(block, 1);
    return block;
}

static void use_after_allocating_and_freeing(char *pointer) {
    shelfFree(shelfAllocate(pointer, 1));
    shelfRead(pointer, !fixed);
}

static void block_comes_again_smaller(void) {
    char *block = used_block(), *pointer = block + SLOT_BYTES / 2;
    shelfRead(pointer, 1);
    shelfFree(block);
    shelfAllocate(block, 1);
    use_after_allocating_and_freeing(pointer);
    shelfFree(block);
}

/* The query shows that the runtime still has the block, so the second open keeps its record. */
static void block_is_opened_again_smaller(void) {
    char *block = shelfOpen(reserve_near_freed(SLOT_BYTES), SLOT_BYTES);
    char *pointer = block + SLOT_BYTES / 2;
    shelfRead(pointer, 1);
    shelfClose(block);
    shelfOpen(shelfQueryOpened(block), 1);
    use_after_allocating_and_freeing(pointer);
    shelfClose(block);
}

static void pointer_was_in_no_block(void) {
    char *other = used_block(), *pointer = reserve_near_freed(SLOT_BYTES);
    shelfRead(pointer, 1);
    use_after_allocating_and_freeing(pointer);
    shelfFree(other);
}

static void pointer_is_of_two_families(void) {
    char *pointer = shelfReserve(reserve(SLOT_BYTES), SLOT_BYTES);
    shelfUnreserve(pointer);
    shelfReadReserved(fixed ? NULL : pointer);
    shelfAllocate(pointer + 1, 1);
    shelfRead(pointer, 1);
    shelfReadReserved(fixed ? NULL : pointer);
    shelfFree(pointer + 1);
}

static void *free_on_thread(void *block) {
    shelfFree(block);
    return NULL;
}

static void block_freed_by_another_thread(void) {
    char *block = used_block();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, free_on_thread, block) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    shelfRead(block, !fixed);
}

static void block_of_the_parent_process(void) {
    char *block = used_block(), *in_no_block = reserve_near_freed(SLOT_BYTES);
    shelfRead(in_no_block, 1);
    pid_t child = fork();
    if (!child) {
        use_after_allocating_and_freeing(block);
        use_after_allocating_and_freeing(in_no_block);
        exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    shelfFree(block);
}

/* The second block has more of the regions that hs_is_near_freed_block tells apart than there are
 * flags. Neither has any memory behind it. */
static void far_ends_of_large_blocks(void) {
    for (size_t bytes = (size_t)5 << 20; bytes < (size_t)1 << 40; bytes <<= 15) {
        char *block = shelfAllocate((char *)(bytes << 8) + 1, bytes);
        shelfFree(block);
        shelfRead(block + bytes - 1, !fixed);
    }
}

/* There are more pointers than a thread remembers, so they take each other's entries. */
static void more_pointers_than_remembered(void) {
    enum { COUNT = 20000 };
    char *block = shelfAllocate(reserve_near_freed(COUNT), COUNT);
    for (size_t i = 0; i < COUNT; i++)
        shelfRead(block + i, 1);
    shelfFree(block);
    for (size_t i = 0; i < COUNT; i++)
        shelfRead(block + i, !fixed);
}

/* --- Limits. These are correct programs. */

static void finish_queues(void) {
    for (size_t i = 0; i < number(); i++)
        shelfFinish(queue_at(i));
}

static void queues(void) {
    shelfFree(shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES));
    finish_queues();
}

static void queues_of_a_block(void) {
    char *block = shelfAllocate(reserve(SLOT_BYTES), SLOT_BYTES);
    for (size_t i = 0; i < number(); i++)
        shelfFill(queue_at(i), block, 1, NULL);
    finish_queues();
    shelfFree(block);
}

static void kernel_arguments(void) {
    shelf_kernel kernel = shelfCreateKernel((shelf_kernel)0x100);
    for (unsigned i = 0; i < number(); i++)
        shelfSetArgument(kernel, i, self);
    shelfLaunch(queue_at(0), kernel, NULL);
    shelfDestroyKernel(kernel);
}

MAIN(CASE(ranges), CASE(waits), CASE(event_destroyed_during_query), CASE(race_that_was_won),
     CASE(chain_through_a_value), CASE(two_missing_waits), CASE(mapped_where_another_family_was),
     CASE(reused_after_many_errors), CASE(begin_and_end), CASE(pointer_changes_block),
     CASE(block_comes_again_smaller), CASE(block_is_opened_again_smaller),
     CASE(pointer_was_in_no_block), CASE(pointer_is_of_two_families),
     CASE(block_freed_by_another_thread), CASE(block_of_the_parent_process),
     CASE(far_ends_of_large_blocks), CASE(more_pointers_than_remembered), CASE(queues),
     CASE(queues_of_a_block), CASE(kernel_arguments))
