/* The shim's cache of stacks and its sweeps, on made-up stacks. core_stacks_test.c checks that real
 * stacks come out right. These tests check what a report cannot show: which stacks stay cached, and
 * that memory is used again. */
#include "shim/stacks/cache.c" // NOLINT(bugprone-suspicious-include): with the stand-ins below
#include "shim/stacks/sweep.c" // NOLINT(bugprone-suspicious-include)

#include <criterion/criterion.h>
#include <stdlib.h>

enum { STACKS = 200, DEEPEST = 20, PLUGINS = 2, MODULE_SIZE = 4096 };

static struct hs_stack_cache cache;
static struct hs_module host = {.start = MODULE_SIZE}, plugins[PLUGINS];

/* The stack's `site` stands for it in the cache. */
static struct stack {
    struct hs_site site;
    const struct hs_module *library; /* that has the hooked function */
    struct hs_edge root;
    size_t depth;
    struct frame {
        const struct hs_module *module;
        uintptr_t offset;
    } frames[DEEPEST];
} stacks[STACKS];

/* --- Stand-ins for the rest of the shim */

_Atomic uint64_t hs_site_changes;
_Atomic(struct hs_python *) hs_pythons;
__thread struct hs_stack_state hs_stack_state;

void *hs_keep(struct hs_arena *arena, size_t size) {
    static uint64_t memory[1 << 20];
    uint64_t *kept = memory + arena->taken;
    arena->taken += size / sizeof *memory + 1;
    cr_assert_leq(arena->taken, HS_COUNT(memory));
    return kept;
}

bool hs_site_is_tied_to(const struct hs_site *site, const struct hs_module *module) {
    return ((const struct stack *)site)->library == module;
}

/* --- Made-up stacks */

static void load(struct hs_module *plugin) {
    static uintptr_t loads = 1;
    plugin->start = ++loads * 2 * MODULE_SIZE;
    plugin->end = plugin->start + MODULE_SIZE;
    plugin->is_in_a_site = true;
}

/* There are few places to call from, so the stacks fork from each other. Only the last frame has
 * an offset of 0, so no stack begins with the whole of another. */
static void make_stacks(unsigned seed) {
    for (size_t i = 0; i < PLUGINS; i++)
        load(&plugins[i]);
    for (struct stack *stack = stacks; stack < stacks + STACKS; stack++) {
        size_t function = (size_t)rand_r(&seed) % 4;
        stack->root =
            (struct hs_edge){8 + 8 * function, rand_r(&seed) % 2 ? LEDGER_MAIN : LEDGER_EXIT};
        stack->library = function ? &host : &plugins[1];
        stack->depth = 2 + (size_t)rand_r(&seed) % (DEEPEST - 1);
        for (size_t i = 0; i < stack->depth; i++) {
            int choice = rand_r(&seed) % 16;
            stack->frames[i] =
                (struct frame){choice < PLUGINS ? &plugins[choice] : &host, choice % 4 ? 1 : 2};
        }
        stack->frames[stack->depth - 2].offset = 3 + (uintptr_t)(stack - stacks);
        stack->frames[stack->depth - 1] = (struct frame){&host, 0};
    }
}

/* Returns whether the stack was in the cache, and adds it if `adds`. */
static bool look_up(struct stack *stack, bool adds) {
    uintptr_t memory[3 * DEEPEST] = {0};
    struct hs_trace trace = {.base = (uintptr_t)memory, .words = cache.scratch};
    for (size_t slot = 0; trace.count < stack->depth; trace.count++) {
        struct frame frame = stack->frames[trace.count];
        memory[slot] = frame.module->start + frame.offset;
        trace.words[trace.count] = (struct hs_stack_word){slot * sizeof *memory, memory[slot]};
        slot += 1 + frame.offset % 2;
    }
    hs_stack_state.readable = (struct hs_address_range){trace.base, trace.base + sizeof memory};
    cr_assert(hs_is_swept(&cache, hs_site_changes));
    const struct hs_branch *branch = hs_branch_at(&cache, stack->root);
    if (branch && (branch = hs_follow_branch(&cache, branch, branch->words, trace.base)))
        cr_assert_eq(branch->site, &stack->site);
    else if (adds)
        cr_assert(hs_cache_site(&cache, stack->root, &trace, &stack->site));
    return branch != NULL;
}

static void add_all(void) {
    for (size_t i = 0; i < STACKS; i++)
        look_up(&stacks[i], true);
}

static bool depends_on(const struct stack *stack, const struct hs_module *module) {
    bool depends = stack->library == module;
    for (size_t i = 0; i < stack->depth; i++)
        depends |= stack->frames[i].module == module;
    return depends;
}

/* Each branch must fork from a word that a lookup can get to. */
static void expect_no_orphans(void) {
    size_t branches = 0, reached = 0;
    for (const struct hs_branch *branch = cache.first; branch; branch = branch->later) {
        branches++;
        reached += branch->is_root;
        const struct hs_stack_word *word = branch->words;
        do {
            for (const struct hs_branch *fork = branch; (fork = fork->later);)
                reached += fork->edge.from == (uintptr_t)word;
        } while (hs_mark_of(word->value) != HS_CUT_MARK && !hs_is_last_word(word++->value));
    }
    cr_assert_eq(reached, branches);
}

static void expect_empty_cache(void) {
    for (size_t i = 0; i < STACKS; i++)
        cr_assert_not(look_up(&stacks[i], false));
}

/* --- Tests */

Test(stack_cache, drops_just_the_stacks_of_an_unloaded_library) {
    make_stacks(1);
    for (size_t round = 0; round < 20; round++) {
        add_all();
        struct hs_module *gone = &plugins[round % PLUGINS];
        hs_note_unloaded_stacks(gone);
        for (size_t i = 0; i < STACKS; i++)
            cr_assert_eq(look_up(&stacks[i], false), !depends_on(&stacks[i], gone));
        expect_no_orphans();
        if (round % 3)
            load(gone);
    }
}

Test(stack_cache, stops_growing_when_libraries_are_reloaded_elsewhere) {
    make_stacks(2);
    size_t early_size = 0;
    for (size_t round = 0; round < 400; round++) {
        add_all();
        hs_note_unloaded_stacks(&plugins[round % PLUGINS]);
        load(&plugins[round % PLUGINS]);
        early_size = round < 20 ? cache.size : early_size;
    }
    cr_assert_eq(cache.size, early_size);
}

Test(stack_cache, drops_everything_after_more_unloads_than_it_has_notes_of) {
    make_stacks(3);
    add_all();
    hs_note_unloaded_stacks(&plugins[0]);
    for (int i = 0; i < NOTES; i++)
        hs_note_unloaded_stacks(&plugins[1]);
    expect_empty_cache();
}

Test(stack_cache, drops_everything_when_an_interpreter_comes) {
    static struct hs_python python;
    make_stacks(4);
    add_all();
    hs_pythons = &python;
    hs_site_changes++;
    expect_empty_cache();
}

Test(stack_cache, is_not_used_until_it_has_been_swept) {
    make_stacks(5);
    hs_note_unloaded_stacks(&plugins[0]);
    cr_assert(hs_try_lock(&cache.lock));
    cr_assert_not(hs_is_swept(&cache, hs_site_changes));
}

/* Another thread may be held up in the middle of any branch, for any time. */
Test(stack_cache, never_changes_where_a_branch_reads_or_ends) {
    static struct {
        const struct hs_stack_word *word;
        struct hs_stack_word before;
    } seen[STACKS * (DEEPEST + 1)];
    size_t count = 0;
    make_stacks(6);
    add_all();
    for (const struct hs_branch *branch = cache.first; branch; branch = branch->later) {
        const struct hs_stack_word *word = branch->words;
        do {
            seen[count].word = word;
            seen[count++].before = *word;
        } while (!hs_is_last_word(word++->value));
    }
    hs_note_unloaded_stacks(&plugins[0]);
    hs_note_unloaded_stacks(&plugins[1]);
    for (unsigned seed = 7; seed < 20; seed++) {
        for (int i = 0; i < NOTES; i++)
            hs_note_unloaded_stacks(&plugins[0]);
        make_stacks(seed);
        add_all();
    }
    for (size_t i = 0; i < count; i++) {
        cr_assert_eq(seen[i].word->offset, seen[i].before.offset);
        cr_assert_eq(hs_is_last_word(seen[i].word->value), hs_is_last_word(seen[i].before.value));
    }
}
