/* Puts stacks together from places and tail calls, and remembers both. */
#include "cli/symbols/symbols.h"

#include "cli/symbols/tail_calls.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct symbols {
    char *debug_root;
    void *modules, *places, *gaps; /* trees of tsearch */
};

/* What lies between a caller and the frame or symbol that its call arrived at. */
struct gap {
    const struct place *caller, *callee;
    char *symbol;
    size_t length;
    struct tail_call chain[];
};

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

static int compare_modules(const void *left, const void *right) {
    const struct module *a = left, *b = right;
    int order = compare_text(a->build_id, b->build_id);
    return order ? order : compare_text(a->path, b->path);
}

static int compare_places(const void *left, const void *right) {
    const struct place *a = left, *b = right;
    int order = compare_numbers(a->offset, b->offset);
    return order ? order : compare_numbers((uintptr_t)a->module, (uintptr_t)b->module);
}

static int compare_gaps(const void *left, const void *right) {
    const struct gap *a = left, *b = right;
    int order = compare_numbers((uintptr_t)a->caller, (uintptr_t)b->caller);
    order = order ? order : compare_numbers((uintptr_t)a->callee, (uintptr_t)b->callee);
    return order ? order : compare_text(a->symbol, b->symbol);
}

static void *recall(const void *key, void *const *tree, comparison_fn_t compare) {
    void **node = tfind(key, tree, compare);
    return node ? *node : NULL;
}

static void *remember(void *item, void **tree, comparison_fn_t compare) {
    if (!tsearch(item, tree, compare))
        fail_out_of_memory();
    return item;
}

static struct module *module_of(struct symbols *symbols, const char *path, const char *build_id) {
    struct module key = {.path = (char *)path,
                         .build_id = build_id && *build_id ? (char *)build_id : NULL};
    struct module *module = recall(&key, &symbols->modules, compare_modules);
    return module ? module
                  : remember(module_open(path, key.build_id, symbols->debug_root),
                             &symbols->modules, compare_modules);
}

static const struct place *place_in(struct symbols *symbols, struct module *module,
                                    uint64_t offset) {
    struct place key = {.module = module, .offset = offset};
    struct place *place = recall(&key, &symbols->places, compare_places);
    return place ? place
                 : remember(place_describe(module, offset), &symbols->places, compare_places);
}

static const struct place *place_of(struct symbols *symbols,
                                    const struct symbols_address *address) {
    return place_in(symbols, module_of(symbols, address->module, address->build_id),
                    address->offset);
}

static const struct gap *gap_between(struct symbols *symbols, const struct place *caller,
                                     struct arrival arrival) {
    struct gap key = {.caller = caller, .callee = arrival.place, .symbol = (char *)arrival.symbol};
    struct gap *gap = recall(&key, &symbols->gaps, compare_gaps);
    if (gap)
        return gap;
    struct tail_call chain[MAX_TAIL_CALLS];
    key.length = tail_calls_between(caller, arrival, chain);
    key.symbol = arrival.symbol ? xstrdup(arrival.symbol) : NULL;
    gap = xmalloc(sizeof *gap + key.length * sizeof *chain);
    *gap = key;
    memcpy(gap->chain, chain, key.length * sizeof *chain);
    return remember(gap, &symbols->gaps, compare_gaps);
}

static struct symbols_frame frame_of(const struct place *place, size_t level) {
    const struct level *source = &place->levels[level];
    return (struct symbols_frame){.function = source->function,
                                  .bare = source->bare,
                                  .file = source->file,
                                  .line = source->line,
                                  .module = place->module->path,
                                  .build_id = place->module->build_id,
                                  .offset = place->offset};
}

struct assembly {
    struct symbols_stack stack;
    size_t address;
    /* The bare name of the last frame, if that is in a part that gcc split off its function. The
     * function's head calls that part, and the two are one frame in the source. */
    const char *split_function;
};

static void add_frames(struct assembly *assembly, const struct place *place,
                       enum symbols_origin origin) {
    struct symbols_stack *stack = &assembly->stack;
    bool starts_in_head = assembly->split_function &&
                          compare_text(place->levels[0].bare, assembly->split_function) == 0 &&
                          (origin == SYMBOLS_TAIL_CALL || place->level_count > 1);
    for (size_t level = starts_in_head ? 1 : 0; level < place->level_count; level++) {
        struct symbols_frame frame = frame_of(place, level);
        frame.origin = level + 1 < place->level_count ? SYMBOLS_INLINED : origin;
        frame.address = assembly->address;
        *APPEND(stack->frames, stack->count) = frame;
    }
    bool is_part = place->symbol && strstr(place->symbol->name, ".part.");
    assembly->split_function = is_part ? place->levels[place->level_count - 1].bare : NULL;
}

static void add_tail_call(struct symbols *symbols, struct assembly *assembly,
                          const struct tail_call *call) {
    struct place place = *place_in(symbols, call->module, call->offset);
    struct level function = place.levels[place.level_count - 1];
    if (!call->is_jump) {
        function.line = 0;
        place.levels = &function;
        place.level_count = 1;
    }
    add_frames(assembly, &place, SYMBOLS_TAIL_CALL);
}

struct symbols_stack symbols_resolve(struct symbols *symbols, const char *callee,
                                     const struct symbols_address *addresses, size_t count) {
    struct assembly assembly = {0};
    struct arrival arrival = {.symbol = callee};
    for (; assembly.address < count; assembly.address++) {
        const struct place *place = place_of(symbols, &addresses[assembly.address]);
        const struct gap *gap = place->function ? gap_between(symbols, place, arrival) : NULL;
        for (size_t i = gap ? gap->length : 0; i > 0; i--)
            add_tail_call(symbols, &assembly, &gap->chain[i - 1]);
        add_frames(&assembly, place, SYMBOLS_RECORDED);
        arrival = (struct arrival){.place = place};
    }
    return assembly.stack;
}

struct symbols_frame symbols_function_at(struct symbols *symbols,
                                         const struct symbols_address *entry) {
    const struct place *place = place_of(symbols, entry);
    return frame_of(place, place->level_count - 1);
}

enum symbols_state symbols_module_state(struct symbols *symbols, const char *module,
                                        const char *build_id) {
    return module_of(symbols, module, build_id)->state;
}

struct symbols *symbols_open(void) {
    struct symbols *symbols = xcalloc(1, sizeof *symbols);
    symbols_set_debug_root(symbols, "/usr/lib/debug");
    return symbols;
}

void symbols_set_debug_root(struct symbols *symbols, const char *folder) {
    free(symbols->debug_root);
    symbols->debug_root = xstrdup(folder);
}

static void drop_gap(void *item) {
    struct gap *gap = item;
    free(gap->symbol);
    free(gap);
}

static void drop_place(void *place) {
    place_free(place);
}

static void drop_module(void *module) {
    module_close(module);
}

void symbols_close(struct symbols *symbols) {
    if (!symbols)
        return;
    tdestroy(symbols->gaps, drop_gap);
    tdestroy(symbols->places, drop_place);
    tdestroy(symbols->modules, drop_module);
    free(symbols->debug_root);
    free(symbols);
}
