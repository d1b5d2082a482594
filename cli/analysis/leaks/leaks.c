#include "cli/analysis/leaks/leaks.h"

#include "cli/analysis/growth/growth.h"
#include "cli/analysis/identity.h"
#include "cli/analysis/leaks/division.h"
#include "cli/analysis/leaks/handle_names.h"
#include "cli/analysis/leaks/histories.h"
#include "cli/analysis/leaks/holders.h"
#include "cli/analysis/leaks/interpreter.h"
#include "cli/analysis/leaks/leak.h"
#include "cli/analysis/leaks/objects.h"
#include "cli/analysis/leaks/reach.h"
#include "cli/analysis/leaks/standing.h"
#include "cli/analysis/regions.h"
#include "cli/analysis/releasers.h"
#include "cli/util/fail.h"

/* The handles that are alike by their ids alone. A million handles usually make a few batches, and
 * only the batches are symbolised. */
struct batch {
    struct batch_key {
        const struct batch *holder; /* for handles that are folded into its finding; else NULL */
        struct leak_key leak;
        uint32_t padding; /* keys are compared as bytes */
    } key;
    struct retain_counts retains;
    uint64_t count, references, bytes, sharers;
    struct names names; /* they move to the finding */
    uint32_t thread;    /* that created the last one counted */
    bool is_proven;
    size_t leak;             /* unless it is folded: an index into the search's `leaks` */
    struct finding *finding; /* that leak */
};

/* A thread that created some of a leak's handles. */
struct creator {
    uint32_t leak, thread;
};

struct search {
    const struct subject *subject;
    struct holders holders;
    struct sharers sharers;
    struct retains *retains;
    struct map names; /* see handle_names_find */
    LIST(struct batch *) batches;
    struct map batch_numbers;     /* by key, from 1 */
    struct batch *last_batch;     /* neighbouring handles are usually alike */
    struct batch **batch_of_root; /* by ledger_handle_slot */
    finding_list leaks;
    struct map leak_numbers; /* by id, from 1 */
    LIST(struct creator) creators;
    leak_root_list roots; /* only for a report that is saved or compared */
};

/* --- Sorting handles into batches */

/* The index of the leak for such handles. Different sites may turn out to be the same place. */
static size_t leak_for(struct search *search, const struct leak_key *key) {
    struct finding *leak = leak_new(search->subject, key);
    uint64_t *number = map_text_slot(&search->leak_numbers, leak->id);
    if (!*number) {
        list_append(&search->leaks, leak);
        *number = search->leaks.count;
        return *number - 1;
    }
    struct finding *same = search->leaks.items[*number - 1];
    if (suspects_listed(&key->suspects) &&
        !stacks_are_one_place(leak_created_stack(same), leak_created_stack(leak)))
        FACT(same->evidence, has_several_origins) = true;
    finding_free(leak);
    return *number - 1;
}

static struct leak_key key_of(const struct ledger *ledger, const struct ledger_handle *handle) {
    return (struct leak_key){.site = handle->created,
                             .type = handle->type,
                             .scope = handle->scope,
                             .flags = handle->flags & LEAK_KEY_FLAGS,
                             .standing = handle_standing(ledger, handle)};
}

static struct batch *batch_for(struct search *search, const struct ledger_handle *handle,
                               struct batch_key key) {
    if (search->last_batch && memcmp(&search->last_batch->key, &key, sizeof key) == 0)
        return search->last_batch;
    uint64_t *number = map_slot(&search->batch_numbers, &key, sizeof key);
    if (!*number) {
        struct batch *batch = xcalloc(1, sizeof *batch);
        batch->key = key;
        batch->is_proven = handle_is_proven_leak(search->subject->ledger, handle);
        if (!key.holder) {
            batch->leak = leak_for(search, &key.leak);
            batch->finding = search->leaks.items[batch->leak];
        }
        list_append(&search->batches, batch);
        *number = search->batches.count;
    }
    return search->last_batch = search->batches.items[*number - 1];
}

static struct batch *batch_of_root(struct search *search, ledger_id root) {
    struct batch **batch = &search->batch_of_root[ledger_handle_slot(root)];
    if (!*batch) {
        struct blame blame = retains_blame(search->retains, root);
        const struct ledger_handle *handle = ledger_handle_at(search->subject->ledger, root);
        struct sharer sharer = suspects_listed(&blame.suspects) ? (struct sharer){0}
                                                                : sharer_of(&search->sharers, root);
        struct leak_key key = key_of(search->subject->ledger, handle);
        key.suspects = blame.suspects;
        key.stranded_by = handle->flags & LEDGER_HANDLE_STRANDED ? handle->ended : 0;
        key.sharer_site = sharer.site;
        key.sharer_type = sharer.type;
        if (object_left_only_surplus(search->subject, search->retains, root, &blame.suspects))
            key.standing = STANDING_KEPT;
        *batch = batch_for(search, handle, (struct batch_key){.leak = key});
        count_add(&(*batch)->sharers, sharer.count);
        retain_counts_add(&(*batch)->retains, &blame.counts);
        histories_add_handle(search->subject, search->retains, (*batch)->finding, root);
    }
    return *batch;
}

/* The program cannot release the references that a runtime holds on its leaked handle. */
static uint32_t leaked_references(const struct ledger *ledger, const struct ledger_handle *handle) {
    bool is_shared = handle_standing(ledger, handle) == STANDING_OWN &&
                     (uint32_t)handle->own_references < handle->references;
    return is_shared ? (uint32_t)handle->own_references : handle->references;
}

static void count_handle(struct search *search, ledger_id id) {
    const struct ledger *ledger = search->subject->ledger;
    ledger_id root = holders_root(&search->holders, id);
    if (!root)
        return;
    const struct ledger_handle *handle = ledger_handle_at(ledger, id);
    struct batch *batch = batch_of_root(search, root);
    if (root == id && search->subject->is_saved)
        list_append(&search->roots,
                    (struct leak_root){id, (uint32_t)batch->leak, handle->thread, NULL});
    reach_add(search->subject, batch->finding, handle,
              root != id                    ? AS_FOLDED
              : batch->key.leak.sharer_site ? AS_SHARED
                                            : AS_OWN);
    if (root == id && (handle->flags & LEDGER_HANDLE_SHARED))
        FACT(batch->finding->evidence, is_shared_by_threads) = true;
    if (root != id)
        batch = batch_for(search, handle,
                          (struct batch_key){.holder = batch, .leak = key_of(ledger, handle)});
    else if (batch->count == 0 || batch->thread != handle->thread)
        list_append(&search->creators, (struct creator){(uint32_t)batch->leak, handle->thread});
    batch->thread = handle->thread;
    batch->count++;
    handle_names_add(search->subject, &search->names, id, &batch->names);
    batch->references += leaked_references(ledger, handle);
    batch->bytes = sum_of_counts(batch->bytes, handle->bytes);
}

/* --- Adding batches to their findings */

static void add_retains(struct finding *leak, const struct batch *batch) {
    const struct retain_counts *counts = &batch->retains;
    for (size_t i = 0; i < suspects_listed(&batch->key.leak.suspects) && i < leak->stacks.count;
         i++) {
        struct stack *stack = &leak->stacks.items[i];
        bool is_same_thread = !stack->count || stack->thread == counts->threads[i];
        stack->thread = is_same_thread ? counts->threads[i] : 0;
        count_add(&stack->count, counts->left_over[i]);
    }
    count_add(&FACT(leak->evidence, paired), counts->paired);
    for (size_t i = 0; i <= MAX_PAIR_PLACES && counts->places[i]; i++)
        texts_add_once(&FACT(leak->evidence, paired_in), counts->places[i]);
}

static void add_batch(struct finding *leak, struct batch *batch) {
    const struct leak_key *key = &batch->key.leak;
    count_add(&leak->count, batch->count);
    count_add(&leak->references, batch->references);
    count_add(&leak->bytes, batch->bytes);
    names_move(&leak->names, &batch->names);
    if (leak_created_stack(leak))
        count_add(&leak_created_stack(leak)->count, batch->count);
    add_retains(leak, batch);
    count_add(&finding_stack(leak, 0)->count, batch->sharers);
    count_add(&FACT(leak->evidence, most_per_process), batch->count);
    /* The program can only have a reference to a handle that it did not create by a retain. */
    bool is_held_by_another =
        !(key->flags & LEDGER_HANDLE_CREATION_SEEN) || (key->flags & LEDGER_HANDLE_INTERNAL);
    if (key->standing == STANDING_OWN &&
        (batch->references > batch->count || (is_held_by_another && leak->evidence->is_counted)))
        FACT(leak->evidence, is_retained) = true;
}

/* One long-lived owner, such as a context, can hold many handles from one place. That place is the
 * code to fix, so this returns its stack, or NULL if there is just one such handle. If the handles
 * are proven leaks, --leaks=repeated no longer accepts the owner. Others may be a higher runtime's
 * own, so their stack is only shown. `counts` has how many came from each place. */
static struct stack *repeated_stack(const struct subject *subject, struct finding *leak,
                                    const struct batch *batch, struct map *counts) {
    if (!(batch->is_proven || batch->key.leak.standing == STANDING_MANAGED) || leak->count != 1)
        return NULL;
    struct finding *held = leak_new(subject, &batch->key.leak);
    uint64_t *count = map_format_slot(counts, "%s %s", leak->id, held->id);
    count_add(count, batch->count);
    struct stack *stack = NULL;
    if (*count > 1) {
        if (batch->is_proven)
            FACT(leak->evidence, holds_repeated) = true;
        stack = stack_box(held->stacks.items[--held->stacks.count]);
        stack->count = *count;
    }
    finding_free(held);
    return stack;
}

static void fold_batches(const struct search *search) {
    struct map counts = {0};
    list_each_value (batch, &search->batches) {
        if (!batch->key.holder)
            continue;
        struct finding *leak = batch->key.holder->finding;
        struct folded entry = subject_folded(search->subject, batch->key.leak.type, batch->count);
        entry.stack = repeated_stack(search->subject, leak, batch, &counts);
        entry.bytes = count_clamp(batch->bytes);
        names_move(&entry.names, &batch->names);
        finding_add_folded(leak, entry);
    }
    map_free(&counts);
}

static void mark_rising(const struct search *search) {
    list_each_value (batch, &search->batches) {
        const struct batch *root = batch->key.holder ? batch->key.holder : batch;
        if (growth_is_rising(search->subject, batch->key.leak.site, batch->key.leak.type))
            FACT(search->leaks.items[root->leak]->evidence, is_rising) = true;
    }
}

/* --- The threads that created them */

static int by_leak_then_thread(const void *left, const void *right) {
    const struct creator *a = left, *b = right;
    return a->leak != b->leak ? compare_counts(a->leak, b->leak)
                              : compare_counts(a->thread, b->thread);
}

enum thread_fate { THREAD_ENDED, THREAD_RUNNING_AT_EXIT, THREAD_UNREMARKABLE };

/* By thread number. A thread with no record has ended. */
static struct map thread_fates(const struct ledger *ledger) {
    struct map fates = {0};
    const struct ledger_ids *threads = &ledger->records[LEDGER_THREAD];
    for (size_t i = threads->count; i-- > 0;) {
        const struct ledger_thread *thread = ledger_thread_at(ledger, threads->ids[i]);
        *map_number_slot(&fates, thread->number) =
            thread->exiting || !ledger_ran_to_end(&ledger->header) ? THREAD_UNREMARKABLE
                                                                   : THREAD_RUNNING_AT_EXIT;
    }
    /* An unknown thread, and the main one. */
    *map_number_slot(&fates, 0) = THREAD_UNREMARKABLE;
    *map_number_slot(&fates, 1) = THREAD_UNREMARKABLE;
    return fates;
}

static void count_threads(struct search *search) {
    struct map fates = thread_fates(search->subject->ledger);
    list_sort(&search->creators, by_leak_then_thread);
    list_each (creator, &search->creators) {
        bool is_first = creator == search->creators.items || creator[-1].leak != creator->leak;
        if (!is_first && creator[-1].thread == creator->thread)
            continue;
        struct finding *leak = search->leaks.items[creator->leak];
        if (leak_created_stack(leak))
            leak_created_stack(leak)->thread = is_first ? creator->thread : 0;
        enum thread_fate fate = (enum thread_fate)map_number_get(&fates, creator->thread);
        if (fate == THREAD_ENDED)
            FACT(leak->evidence, threads_ended)++;
        else if (fate == THREAD_RUNNING_AT_EXIT)
            FACT(leak->evidence, threads_running)++;
    }
    map_free(&fates);
}

/* --- The order of the leaks. Where a handle's record lies in the ledger depends on its address,
 * which changes from run to run. Sites lie in the order of their first calls. */

static int by_site(const void *left, const void *right) {
    const struct batch *a = *(struct batch *const *)left, *b = *(struct batch *const *)right;
    return compare_counts(a->key.leak.site, b->key.leak.site);
}

/* No index into `leaks` holds after this. */
static void order_leaks_as_batches(struct search *search) {
    finding_list ordered = {0};
    list_each_value (batch, &search->batches) {
        if (!batch->key.holder && search->leaks.items[batch->leak]) {
            list_append(&ordered, batch->finding);
            search->leaks.items[batch->leak] = NULL;
        }
    }
    list_free(&search->leaks);
    search->leaks = ordered;
}

/* --- The whole search */

static void name_releasers(const struct search *search) {
    struct pool *pool = search->subject->pool;
    list_each_value (leak, &search->leaks)
        FACT(leak->evidence, releasers) =
            releasers_for_stack(pool, leak->api, leak->type, leak_created_stack(leak));
}

static void search_free(struct search *search) {
    list_each_value (batch, &search->batches)
        free(batch);
    list_free(&search->batches);
    list_free(&search->leaks);
    list_free(&search->creators);
    list_free(&search->roots);
    map_free(&search->batch_numbers);
    map_free(&search->leak_numbers);
    map_free(&search->names);
    free(search->batch_of_root);
    retains_close(search->retains);
    sharers_free(&search->sharers);
    holders_free(&search->holders);
}

void leaks_find(const struct subject *subject) {
    const struct ledger_ids *handles = &subject->ledger->records[LEDGER_HANDLE];
    struct search search = {
        .subject = subject,
        .holders = holders_find(subject->ledger),
        .retains = retains_open(subject),
        .names = handle_names_find(subject->ledger),
        .batch_of_root =
            xcalloc(ledger_handle_slot(subject->ledger->word_count) + 1, sizeof(struct batch *)),
    };
    search.sharers = sharers_find(subject, &search.holders);
    for (size_t i = 0; i < handles->count; i++)
        count_handle(&search, handles->ids[i]);
    list_sort(&search.batches, by_site);
    list_each_value (batch, &search.batches)
        if (!batch->key.holder)
            add_batch(batch->finding, batch);
    fold_batches(&search);
    mark_rising(&search);
    count_threads(&search);
    name_releasers(&search);
    list_each_value (leak, &search.leaks)
        interpreter_add_doubt(subject, leak);
    if (subject->is_saved)
        leaks_divide(subject, &search.holders, &search.leaks, &search.roots);
    order_leaks_as_batches(&search);
    objects_fold_parts(&search.leaks);
    subject->process->has_unjudged_leaks = search.leaks.count > 0 && leak_process_doubt(subject);
    list_each_value (leak, &search.leaks) {
        if (subject->ledger->header.ending == LEDGER_EXITED && regions_hold_leak(leak)) {
            finding_free(leak);
            continue;
        }
        /* After a direct exit, this doubt applies to some leaks and not to the process. */
        subject->process->has_unjudged_leaks |= leak->evidence->doubt == DOUBT_CUT_SHORT;
        finding_judge_reach(leak);
        subject_report(subject, leak);
    }
    search_free(&search);
}
