#include "cli/analysis/leaks/objects.h"

#include "cli/analysis/identity.h"
#include "cli/analysis/leaks/division.h"
#include "cli/analysis/leaks/pairing.h"
#include "cli/analysis/leaks/standing.h"
#include "cli/analysis/stacks.h"
#include "cli/ledger/tallies.h"
#include "cli/util/fail.h"
#include "cli/util/shim_catalog.h"
#include "common/file_pattern.h"

#include <inttypes.h>

/* --- Names */

static size_t runtime_depth(const struct stack *stack) {
    size_t depth = 0;
    while (depth < stack->frames.count && stack_frame(stack, depth)->layer == LAYER_RUNTIME)
        depth++;
    return depth;
}

/* The runtime's function that the program called. */
static const char *entry_function(const struct stack *stack) {
    for (size_t i = runtime_depth(stack); i-- > 0;)
        if (stack_frame(stack, i)->brief)
            return stack_frame(stack, i)->brief;
    return "";
}

/* Equal for all that a runtime does inside one call of the program's. */
static uint64_t programs_place(const struct stack *stack) {
    struct stack outer = *stack;
    size_t depth = runtime_depth(stack);
    if (depth) {
        outer.frames.items += depth;
        outer.frames.count -= depth;
    }
    return stack_place(&outer);
}

static const struct catalog_object *entry_for(const char *type, const struct stack *stack) {
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++)
        for (const struct catalog_object *entry = api->traits->objects; entry && entry->name;
             entry++)
            if (name_matches(type, entry->types) &&
                (!entry->makers || name_matches(entry_function(stack), entry->makers) ||
                 name_matches(or_empty(stack->call), entry->makers)))
                return entry;
    return NULL;
}

const char *object_name(const char *type, const struct stack *stack) {
    const struct catalog_object *entry = entry_for(type, stack);
    return entry ? entry->name : NULL;
}

/* --- Objects that share a cached handle */

/* A cached handle's creation, or its retains or releases from one site. */
struct site_calls {
    struct calls calls;
    ledger_id site;
    uint64_t place;                      /* see programs_place */
    const struct catalog_object *object; /* that the program's call makes, or NULL */
};

typedef LIST(struct site_calls) calls_list;

static void add_calls(const struct subject *subject, calls_list *steps, ledger_id type,
                      const struct ledger_tally *tally) {
    struct stack stack = stack_new(subject, (struct stack_request){.site = tally->site});
    list_append(steps,
                (struct site_calls){.calls = {.callers = callers_new(subject->pool, &stack),
                                              .count = tally->count,
                                              .first_step = tally->first_step,
                                              .last_step = tally->last_step,
                                              .thread = tally->thread,
                                              .is_release = tally->is_release},
                                    .site = tally->site,
                                    .place = programs_place(&stack),
                                    .object = entry_for(subject_type(subject, type), &stack)});
    stack_free(&stack);
}

/* What the retains at one of the program's places have been for. */
struct place_use {
    struct map last_for_object; /* the last of them, as a number in the steps, from 1 */
    struct map has_other; /* whether a call that makes no object, such as a launch, took one */
};

/* A call that makes an object takes the cache's references first, and the object's last. A launch
 * gives its own references back itself. Any other release is that of an object's destructor. */
static bool is_objects_step(const struct place_use *use, const calls_list *steps, size_t index) {
    const struct site_calls *step = &steps->items[index];
    return step->calls.is_release ? !map_number_get(&use->has_other, step->place)
                                  : map_number_get(&use->last_for_object, step->place) == index + 1;
}

/* Returns the step of an object that was never destroyed, with its `left_over` set; or NULL. */
static const struct site_calls *find_left_over(calls_list *steps) {
    struct place_use use = {0};
    for (size_t i = 0; i < steps->count; i++) {
        const struct site_calls *step = &steps->items[i];
        if (step->calls.is_release)
            continue;
        uint64_t *last =
            map_number_slot(step->object ? &use.last_for_object : &use.has_other, step->place);
        if (!*last || steps->items[*last - 1].calls.last_step < step->calls.last_step)
            *last = i + 1;
    }
    struct calls *calls = xcalloc(steps->count, sizeof *calls);
    size_t count = 0;
    for (size_t i = 0; i < steps->count; i++)
        if (is_objects_step(&use, steps, i))
            calls[count++] = steps->items[i].calls;
    pair_up(calls, count);

    struct site_calls *found = NULL;
    for (size_t i = 0, next = 0; i < steps->count && !found; i++) {
        if (!is_objects_step(&use, steps, i))
            continue;
        steps->items[i].calls = calls[next++];
        if (!steps->items[i].calls.is_release && steps->items[i].calls.left_over)
            found = &steps->items[i];
    }
    free(calls);
    map_free(&use.last_for_object);
    map_free(&use.has_other);
    return found;
}

/* The leaked handle that a cached one is reported under, if no object but a context explains it. */
static ledger_id bare_context_of(const struct holders *holders, ledger_id id) {
    const struct ledger *ledger = holders->ledger;
    const struct ledger_handle *handle = ledger_handle_at(ledger, id);
    if (handle_standing(ledger, handle) != STANDING_MANAGED ||
        !handle_has_cached_type(ledger, handle))
        return 0;
    ledger_id root = holders_root(holders, id);
    return root && root != id && !has_parent(&holders->parents, root) &&
                   handle_standing(ledger, ledger_handle_at(ledger, root)) == STANDING_MANAGED
               ? root
               : 0;
}

struct cached_handle {
    ledger_id id;
    calls_list steps;
};

typedef LIST(struct cached_handle) cached_list;

static cached_list gather_cached(const struct subject *subject, const struct holders *holders) {
    const struct ledger *ledger = subject->ledger;
    const struct ledger_ids *handles = &ledger->records[LEDGER_HANDLE];
    cached_list cached = {0};
    struct tallies tallies = tallies_open(ledger);
    for (size_t i = 0; i < handles->count; i++) {
        if (!bare_context_of(holders, handles->ids[i]))
            continue;
        const struct ledger_handle *handle = ledger_handle_at(ledger, handles->ids[i]);
        calls_list steps = {0};
        add_calls(
            subject, &steps, handle->type,
            &(struct ledger_tally){.site = handle->created, .thread = handle->thread, .count = 1});
        const tally_list *own = tallies_of(&tallies, handles->ids[i]);
        list_each (tally, own)
            if (!tally->is_internal)
                add_calls(subject, &steps, handle->type, tally);
        list_append(&cached, (struct cached_handle){handles->ids[i], steps});
    }
    tallies_close(&tallies);
    return cached;
}

/* A kernel keeps its bundle, so of several objects the first in the catalog is the one to name. */
struct sharers sharers_find(const struct subject *subject, const struct holders *holders) {
    struct sharers sharers = {0};
    struct map chosen = {0}; /* by context: its sharer's entry in the catalog */
    cached_list cached = gather_cached(subject, holders);
    list_each (each, &cached) {
        const struct site_calls *step = find_left_over(&each->steps);
        ledger_id context = holders_root(holders, each->id);
        uint64_t *entry = map_number_slot(&chosen, context);
        if (step && (!*entry || (uintptr_t)step->object < *entry)) {
            *entry = (uintptr_t)step->object;
            list_append(&sharers.list,
                        (struct sharer){step->site,
                                        ledger_handle_at(subject->ledger, each->id)->type,
                                        step->calls.left_over});
            *map_number_slot(&sharers.numbers, context) = sharers.list.count;
        }
        list_each (done, &each->steps)
            free((struct callers *)done->calls.callers);
        list_free(&each->steps);
    }
    list_free(&cached);
    map_free(&chosen);
    return sharers;
}

void sharers_free(struct sharers *sharers) {
    map_free(&sharers->numbers);
    list_free(&sharers->list);
}

struct sharer sharer_of(const struct sharers *sharers, ledger_id root) {
    uint64_t number = map_number_get(&sharers->numbers, root);
    return number ? sharers->list.items[number - 1] : (struct sharer){0};
}

/* --- References that a runtime takes on top of its object's */

/* The program's place, if this site is inside a call that the catalog lists as making an object of
 * this type; else 0. */
static uint64_t makers_place(const struct subject *subject, ledger_id type, ledger_id site) {
    struct stack stack = stack_new(subject, (struct stack_request){.site = site});
    const struct catalog_object *entry = entry_for(subject_type(subject, type), &stack);
    uint64_t place = entry && entry->makers ? programs_place(&stack) : 0;
    stack_free(&stack);
    return place;
}

/* Each such call makes one object, which has one reference. This counts the others that it takes.
 */
static uint64_t surplus_of_makers(const struct subject *subject, struct retains *retains,
                                  ledger_id id) {
    ledger_id type = ledger_handle_at(subject->ledger, id)->type;
    size_t count = 0;
    struct calls *calls = retains_calls(retains, id, &count);
    struct map places = {0};
    uint64_t surplus = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t place = calls[i].is_release
                             ? 0
                             : makers_place(subject, type, retains_site(retains, calls[i].callers));
        if (place && !first_visit(map_number_slot(&places, place)))
            count_add(&surplus, calls[i].count);
    }
    map_free(&places);
    free(calls);
    return surplus;
}

bool object_left_only_surplus(const struct subject *subject, struct retains *retains, ledger_id id,
                              const struct suspects *suspects) {
    const struct ledger_handle *handle = ledger_handle_at(subject->ledger, id);
    /* What a cache has taken is no surplus, and tells nothing about the object. */
    if (!suspects_listed(suspects) || handle_has_cached_type(subject->ledger, handle))
        return false;
    if (suspects->creation != VERDICT_PAIRED &&
        !makers_place(subject, handle->type, handle->created))
        return false;
    for (size_t i = 0; i < suspects_listed(suspects); i++)
        if (!makers_place(subject, handle->type, suspects->sites[i]))
            return false;
    return handle->own_references > 0 &&
           (uint64_t)handle->own_references <= surplus_of_makers(subject, retains, id);
}

/* --- Objects that have handles of two types */

/* The entry that has named the leak, if its own handles are the object's. */
static const struct catalog_object *entry_of(const struct finding *leak) {
    const struct stack *stack = finding_stack(leak, 0);
    bool is_named = leak->evidence->holder == HOLDER_OBJECT && leak->type_label;
    return is_named && stack->role == ROLE_CREATED ? entry_for(leak->type, stack) : NULL;
}

static uint64_t *object_slot(struct map *objects, const struct finding *leak) {
    return map_format_slot(objects, "%s %" PRIx64 " %u %s", leak->type_label,
                           programs_place(finding_stack(leak, 0)), leak->evidence->doubt,
                           or_empty(leak->scope));
}

static void fold_into(struct finding *whole, struct finding *part) {
    finding_add_folded(whole,
                       (struct folded){.api = part->api, .type = part->type, .count = part->count});
    list_each (entry, &part->folded)
        finding_add_folded(whole, *entry);
    part->folded.count = 0;
    division_fold(whole, part);
    if (part->evidence->is_rising)
        FACT(whole->evidence, is_rising) = true;
    finding_free(part);
}

void objects_fold_parts(finding_list *leaks) {
    struct map numbers = {0}; /* by object: the leak whose entry comes first, from 1 */
    for (size_t i = 0; i < leaks->count; i++) {
        const struct finding *leak = leaks->items[i];
        uint64_t *number = entry_of(leak) ? object_slot(&numbers, leak) : NULL;
        if (number && (!*number || entry_of(leak) < entry_of(leaks->items[*number - 1])))
            *number = i + 1;
    }
    finding_list kept = {0};
    list_each_value (leak, leaks) {
        struct finding *whole =
            entry_of(leak) ? leaks->items[*object_slot(&numbers, leak) - 1] : leak;
        if (same_text(whole->type, leak->type))
            list_append(&kept, leak);
        else
            fold_into(whole, leak);
    }
    list_free(leaks);
    *leaks = kept;
    map_free(&numbers);
}
