#include "shim/user/scopes.h"

#include "shim/base/lasting.h"
#include "shim/ledger/interned.h"
#include "shim/user/open_scopes.h"
#include "shim/user/scope_list.h"
#include "shim/user/tests.h"

#include <string.h>

/* Opening a scope does not create a tracker, and a scope stays open in a forked child. So scopes
 * are in lasting memory. */
struct hs_scope {
    struct hs_scope_link link; /* `is_running` is a task's flag, or one of the constants below */
    const struct hs_tracker *tracker; /* the one that `name_id` and `created` refer to */
    ledger_id name_id;
    struct hs_scope_list created;
    uint64_t test;   /* the number of the test that it began in, or 0 */
    uint64_t thread; /* its thread's `thread_number` */
    size_t size, pauses;
    bool is_python; /* hs_open_python_scope made it */
    char name[];
};

/* How many open scopes could not be allocated. They are counted so that each end still matches its
 * begin. */
static __thread size_t unallocated_depth;

/* From 1, once the thread has opened a scope. An address would not do: a new thread may have the
 * thread-local storage of one that has ended, or that a fork has left behind. */
static __thread uint64_t thread_number;
static _Atomic uint64_t numbered_threads;

static __thread struct hs_open_scopes scopes, disabled_blocks;

/* A generator can be resumed on any thread, so another thread may close a block, before or after
 * the block's own thread ends. Each of the two leaves its mark, and the later one frees it. */
static const int always = 1, closed_elsewhere = 0, thread_has_ended = 0;

/* A thread's pauses of a test, which are forgotten when the next test begins. */
static __thread uint64_t paused_test;
static __thread size_t test_pauses;

static struct hs_scope *scope_of(struct hs_scope_link *link) {
    return (struct hs_scope *)link;
}

static struct hs_scope *innermost_running(void) {
    return scope_of(hs_running_scope(&scopes));
}

static void stop_disabling(const struct hs_scope *scope) {
    if (scope->link.set == &disabled_blocks) {
        hs_thread.disabled_by_python--;
        hs_thread.disabled--;
    }
}

static void free_scope(struct hs_scope *scope) {
    hs_free_scope_list(&scope->created);
    hs_free_lasting(scope, scope->size);
}

static void pop(struct hs_scope *scope) {
    hs_unlink_scope(&scope->link);
    stop_disabling(scope);
    free_scope(scope);
}

static struct hs_scope *push(struct hs_open_scopes *set, const char *name, const int *task_flag) {
    if (hs_is_updating)
        return NULL;
    struct hs_scope_link **list = hs_list_for_scope(set, task_flag);
    while (*list && (*list)->is_running == &closed_elsewhere)
        pop(scope_of(*list));
    size_t length = slice_of(name).length, size = sizeof(struct hs_scope) + length + 1;
    struct hs_scope *scope = hs_allocate_lasting(size);
    if (!scope)
        return NULL;
    memcpy(scope->name, name ? name : "", length);
    if (!thread_number)
        thread_number = ++numbered_threads;
    scope->thread = thread_number;
    scope->size = size;
    scope->test = hs_running_test();
    scope->link.is_running = task_flag ? task_flag : &always;
    hs_link_scope(set, list, &scope->link);
    hs_listen_for_scopes();
    return scope;
}

void hs_begin_scope(const char *name) {
    if (unallocated_depth || !push(&scopes, name, NULL))
        unallocated_depth++;
}

/* A scope that a wider fixture has opened lies around the test, and not within it. */
static bool is_test_innermost(const struct hs_scope *scope, uint64_t test) {
    return test && (!scope || scope->test != test);
}

/* This thread's count of pauses for its innermost scope or test; NULL if it is in neither. */
HS_INLINE size_t *current_pauses(struct hs_scope *scope, uint64_t test) {
    if (!is_test_innermost(scope, test))
        return scope ? &scope->pauses : NULL;
    if (paused_test != test)
        test_pauses = 0;
    paused_test = test;
    return &test_pauses;
}

void hs_pause_scope(void) {
    size_t *pauses = current_pauses(innermost_running(), hs_running_test());
    if (pauses)
        ++*pauses;
}

void hs_resume_scope(void) {
    size_t *pauses = current_pauses(innermost_running(), hs_running_test());
    if (pauses && *pauses)
        --*pauses;
}

HS_INLINE void remember(struct hs_tracker *tracker, struct hs_scope *scope,
                        struct hs_scope_entry entry) {
    if (scope->tracker != tracker) {
        scope->tracker = tracker;
        scope->name_id = hs_text_id(&tracker->ledger, slice_of(scope->name));
        scope->created.count = 0;
    }
    hs_list_in_scope(&scope->created, entry);
}

/* Returns the name of the scope that findings should give for the handle, or 0. */
HS_INLINE ledger_id add_creation(struct hs_tracker *tracker, struct hs_scope_entry entry,
                                 bool has_test) {
    struct hs_scope *scope = innermost_running();
    uint64_t test = has_test ? hs_running_test() : 0;
    const size_t *pauses = current_pauses(scope, test);
    if (pauses && *pauses)
        return 0;
    ledger_id name = has_test ? hs_add_to_test(tracker, entry) : 0;
    if (scope && !scope->pauses) {
        remember(tracker, scope, entry);
        if (!name || !is_test_innermost(scope, test))
            name = scope->name_id;
    }
    return name;
}

/* The compiler makes two versions of the one rule, so a program with no tests pays nothing for
 * them. */
__attribute__((noinline)) static ledger_id add_creation_in_test(struct hs_tracker *tracker,
                                                                struct hs_ref ref, bool is_known) {
    return add_creation(tracker, (struct hs_scope_entry){.ref = ref, .is_known = is_known}, true);
}

static void on_creation(struct hs_tracker *tracker, struct hs_ref ref, bool is_known) {
    ledger_id name =
        HS_UNLIKELY(hs_test_number)
            ? add_creation_in_test(tracker, ref, is_known)
            : add_creation(tracker, (struct hs_scope_entry){.ref = ref, .is_known = is_known},
                           false);
    if (HS_UNLIKELY(name != hs_thread.likely_scope))
        hs_label_with_scope(ref, hs_thread.likely_scope = name);
}

/* Returns NULL, having begun no update, if the scope has no handles in this process. */
static struct hs_tracker *begin_update_for(const struct hs_scope *scope) {
    return scope->tracker && scope->tracker == hs_current_tracker() ? hs_begin_update() : NULL;
}

/* Passes the live handles on to the scope around this one. Without `reports`, that is the first to
 * answer for them. */
static size_t end_scope(struct hs_scope *scope, bool reports) {
    /* The garbage collector closes an abandoned task's block in the middle of some other task. */
    struct hs_scope *outer = *scope->link.is_running
                                 ? scope_of(hs_running_scope_below(&scopes, scope->link.number))
                                 : NULL;
    struct hs_tracker *tracker = begin_update_for(scope);
    size_t alive = 0;
    for (size_t i = 0; tracker && i < scope->created.count; i++) {
        struct hs_scope_entry entry = scope->created.entries[i];
        alive += reports && hs_check_outlived(tracker, entry.ref);
        if (!outer || outer->pauses || !hs_is_still_owned(entry.ref))
            continue;
        remember(tracker, outer, entry);
        if (!reports && !is_test_innermost(outer, hs_running_test()))
            hs_label_with_scope(entry.ref, outer->name_id);
    }
    if (tracker)
        hs_end_update();
    pop(scope);
    return alive;
}

size_t hs_end_scope(void) {
    struct hs_scope *scope = scope_of(scopes.innermost);
    while (scope && scope->is_python)
        scope = scope_of(scope->link.outer);
    if (unallocated_depth || !scope || hs_is_updating) {
        unallocated_depth -= unallocated_depth > 0;
        return 0;
    }
    return end_scope(scope, true);
}

struct hs_scope *hs_open_python_scope(const char *name, const int *is_running) {
    struct hs_scope *block = push(name ? &scopes : &disabled_blocks, name, is_running);
    if (block)
        block->is_python = true;
    if (block && !name) {
        hs_thread.disabled++;
        hs_thread.disabled_by_python++;
    }
    return block;
}

static bool is_on_this_thread(const struct hs_scope *block) {
    return block->thread == thread_number && block->link.is_running != &thread_has_ended;
}

bool hs_scope_has_survivors(const struct hs_scope *block) {
    struct hs_tracker *tracker = block && is_on_this_thread(block) ? begin_update_for(block) : NULL;
    if (!tracker)
        return false;
    bool has_any = false;
    for (size_t i = 0; !has_any && i < block->created.count; i++)
        has_any = hs_would_outlive(tracker, block->created.entries[i].ref);
    hs_end_update();
    return has_any;
}

size_t hs_close_python_scope(struct hs_scope *block, bool reports) {
    if (!block || hs_is_updating)
        return 0;
    if (is_on_this_thread(block))
        return end_scope(block, reports);
    if (atomic_exchange(&block->link.is_running, &closed_elsewhere) == &thread_has_ended)
        free_scope(block);
    return 0;
}

static bool is_disabled_by_python(void) {
    return hs_running_scope(&disabled_blocks) != NULL;
}

static void abandon(struct hs_scope_link *link) {
    struct hs_scope *scope = scope_of(link);
    stop_disabling(scope);
    if (!scope->is_python ||
        atomic_exchange(&link->is_running, &thread_has_ended) == &closed_elsewhere)
        free_scope(scope);
}

/* The scopes that a thread leaves open end with no findings. */
static void on_thread_end(void) {
    hs_empty_scopes(&scopes, abandon);
    hs_empty_scopes(&disabled_blocks, abandon);
}

void hs_listen_for_scopes(void) {
    static const struct hs_scope_listener listener = {on_creation, hs_blame_test,
                                                      is_disabled_by_python, on_thread_end};
    if (!hs_scope_listener)
        hs_scope_listener = &listener;
}
