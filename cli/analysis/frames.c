#include "cli/analysis/frames.h"

#include "cli/analysis/bare_names.h"
#include "cli/analysis/location.h"
#include "cli/analysis/python/weave.h"
#include "cli/analysis/runtimes.h"
#include "cli/symbols/symbols.h"
#include "cli/util/fail.h"
#include "common/file_pattern.h"

static const char system_libraries[] = "libc.so* libc-2.*.so libpthread.so* libpthread-2.*.so "
                                       "libdl.so* libdl-2.*.so ld-linux*.so* ld-2.*.so";

static struct symbols_address address_of(const struct ledger *ledger, struct ledger_frame frame) {
    const struct ledger_module *module = ledger_module_at(ledger, frame.module);
    return (struct symbols_address){
        .module = module ? ledger_string(ledger, module->path) : NULL,
        .build_id = module ? ledger_string(ledger, module->build_id) : NULL,
        .offset = frame.offset,
    };
}

/* --- One frame */

static void classify(const struct subject *subject, const struct symbols_frame *found,
                     bool is_in_runtime, struct frame *frame) {
    char *brief = found->function ? runtimes_brief_name(found->function) : NULL;
    frame->brief = pool_text(subject->pool, brief);
    if (brief || is_in_runtime)
        frame->layer = LAYER_RUNTIME;
    else if (file_name_matches(found->module, system_libraries))
        frame->layer = LAYER_SYSTEM;
    else
        frame->part_of = frame_language_part(frame);
    free(brief);
    if (found->function)
        return;
    enum symbols_state state =
        symbols_module_state(subject->frames->symbols, found->module, found->build_id);
    if (state != SYMBOLS_FOUND)
        frame->module_state = state == SYMBOLS_MISSING ? MODULE_MISSING : MODULE_CHANGED;
}

static const struct frame *frame_of(const struct subject *subject,
                                    const struct symbols_frame *found, ledger_id module_id) {
    const struct ledger_module *module = ledger_module_at(subject->ledger, module_id);
    bool is_in_runtime = module && module->api;
    /* The symbols' strings stay where they are, so their addresses can stand for them. */
    const uint64_t key[] = {(uintptr_t)found->function,
                            (uintptr_t)found->file,
                            (uintptr_t)found->module,
                            (uintptr_t)found->build_id,
                            found->offset,
                            found->line,
                            found->origin,
                            is_in_runtime};
    struct frame_cache *cache = subject->frames;
    uint64_t *number = map_slot(&cache->index, key, sizeof key);
    if (!*number) {
        struct frame frame = {
            .function = pool_text(subject->pool, found->function),
            .file = pool_text(subject->pool, found->file),
            .module = pool_text(subject->pool, found->module),
            .build_id = pool_text(subject->pool, found->build_id),
            .line = found->line,
            .debug_problem = found->debug_problem,
            .offset = count_clamp(found->offset),
            .is_inlined = found->origin == SYMBOLS_INLINED,
            .is_tail_call = found->origin == SYMBOLS_TAIL_CALL,
        };
        if (found->module)
            classify(subject, found, is_in_runtime, &frame);
        list_append(&cache->frames, frame_intern(subject->pool, &frame));
        *number = cache->frames.count;
    }
    return cache->frames.items[*number - 1];
}

/* False if the ledger has only the function's module, or not even that. */
static bool find_entry_point(const struct subject *subject, struct ledger_frame entry,
                             struct symbols_frame *found) {
    struct symbols_address address = address_of(subject->ledger, entry);
    if (!address.module || !address.offset)
        return false;
    *found = symbols_function_at(subject->frames->symbols, &address);
    return true;
}

const struct frame *frame_of_entry_point(const struct subject *subject, struct ledger_frame entry) {
    struct symbols_frame found;
    return find_entry_point(subject, entry, &found) ? frame_of(subject, &found, entry.module)
                                                    : NULL;
}

const char *frame_variable_name(const struct subject *subject, struct ledger_frame address) {
    struct symbols_address variable = address_of(subject->ledger, address);
    char *found =
        variable.module ? symbols_variable_at(subject->frames->symbols, &variable, false) : NULL;
    const char *name = pool_text(subject->pool, found);
    free(found);
    return name;
}

const struct frame *frame_without_name(const struct subject *subject, struct ledger_frame address) {
    struct symbols_address caller = address_of(subject->ledger, address);
    return frame_intern(subject->pool,
                        &(struct frame){.module = pool_text(subject->pool, caller.module),
                                        .build_id = pool_text(subject->pool, caller.build_id),
                                        .offset = count_clamp(caller.offset)});
}

/* --- Layers that follow from a frame's neighbours */

static void set_layer(struct pool *pool, struct stack *stack, size_t index, enum layer layer) {
    struct frame frame = *stack->frames.items[index];
    frame.has_inferred_layer |= frame.layer == LAYER_PROGRAM;
    frame.layer = layer;
    stack->frames.items[index] = frame_intern(pool, &frame);
}

static bool is_system(const struct stack *stack, size_t index) {
    return stack_frame(stack, index)->layer == LAYER_SYSTEM;
}

static void extend_runtime(struct pool *pool, struct stack *stack, size_t from, size_t next) {
    if (stack_frame(stack, from)->layer != LAYER_RUNTIME ||
        stack_frame(stack, next)->layer != LAYER_PROGRAM)
        return;
    const char *bare = bare_name_of(stack_frame(stack, next)->function);
    if (strstr(bare, "std::") == bare || strstr(bare, "__gnu_cxx::") == bare)
        set_layer(pool, stack, next, LAYER_RUNTIME);
}

/* The standard library's smart pointers and function objects between a runtime and the program are
 * not where the mistake is, whichever of the two calls the other. They count as the runtime's. */
static void mark_standard_library(struct pool *pool, struct stack *stack) {
    for (size_t i = 1; i < stack->frames.count; i++)
        extend_runtime(pool, stack, i - 1, i);
    for (size_t i = stack->frames.count; i-- > 1;)
        extend_runtime(pool, stack, i, i - 1);
}

/* Whether a stub's name holds this function's in mangled form, as __device_stub__Z4fillPi does. */
static bool is_stub_of(const char *stub, const char *function) {
    const char *bare = bare_name_of(function), *colon = strrchr(bare, ':');
    const char *name = colon ? colon + 1 : bare;
    char *mangled = xasprintf("%zu%s", strlen(name), name);
    bool is_named = *name && strstr(stub, mangled);
    free(mangled);
    return is_named;
}

/* nvcc also makes a host function with the kernel's own name and line, which calls the stubs. */
bool frame_is_launch_code(const struct stack *stack, size_t index) {
    const char *function = stack_frame(stack, index)->function;
    bool is_generated = runtimes_is_launch_stub(function);
    for (size_t i = index; !is_generated && i-- > 0;) {
        const char *callee = stack_frame(stack, i)->function;
        if (!runtimes_is_launch_stub(callee))
            break;
        is_generated = is_stub_of(callee, function);
    }
    return is_generated;
}

/* A statically linked runtime shares its caller's module. Its frames are all those up to the
 * outermost one that has a name of the runtime's, or that was generated to launch a kernel. */
static void mark_linked_runtime(struct pool *pool, struct stack *stack) {
    const char *module = stack_frame(stack, 0)->module;
    size_t count = 0;
    for (size_t i = 0; i < stack->frames.count && same_text(stack_frame(stack, i)->module, module);
         i++)
        if (runtimes_is_linked_function(stack_frame(stack, i)->function) ||
            frame_is_launch_code(stack, i))
            count = i + 1;
    for (size_t i = 0; i < count; i++)
        set_layer(pool, stack, i, LAYER_RUNTIME);
}

/* The index of the first frame that only starts the program or the thread. */
static size_t startup_begins(const struct stack *stack, bool ends_in_program) {
    size_t end = stack->frames.count;
    for (size_t i = end; i-- > 0;)
        if (same_text(stack_frame(stack, i)->function, "main"))
            return i + 1;
    /* A stripped program's _start has no name. */
    const char *last = stack_frame(stack, end - 1)->function;
    if (end >= 2 && is_system(stack, end - 2) &&
        (same_text(last, "_start") || (ends_in_program && !has_text(last))))
        end--;
    while (end > 0 && is_system(stack, end - 1))
        end--;
    return end;
}

/* --- A site's frames */

/* A destructor that left the stack by a tail call belongs just inside the C library's frames. */
static void restore_destructor(const struct subject *subject, const struct ledger_site *site,
                               count_list *recorded, struct stack *stack) {
    struct symbols_frame found;
    if (!find_entry_point(subject, site->destructor_entry, &found))
        return;
    size_t place = 0;
    while (place < recorded->count && !is_system(stack, place))
        place++;
    if (place == recorded->count || (place > 0 && !found.function))
        return;
    list_each_value (frame, &stack->frames)
        if (found.function && same_text(frame->function, found.function))
            return;
    found.origin = SYMBOLS_TAIL_CALL;
    list_insert(recorded, place, recorded->items[place]);
    list_insert(&stack->frames, place, frame_of(subject, &found, site->destructor_entry.module));
}

/* The functions of handlesan.h are compiled into the program, but are the hooked call itself. */
static bool is_header_frame(const struct symbols_frame *frame, const char *call) {
    return frame->bare && strncmp(frame->bare, "handlesan_", strlen("handlesan_")) == 0 &&
           ((call && strcmp(frame->bare, call) == 0) ||
            (frame->file && file_name_matches(frame->file, "handlesan.h")));
}

void frames_add_all(const struct subject *subject, const struct ledger_site *site,
                    struct stack *stack) {
    if (site->depth == 0)
        return;
    const struct ledger *ledger = subject->ledger;
    const char *call = ledger_string(ledger, site->call);
    struct symbols_address addresses[LEDGER_MAX_DEPTH];
    for (size_t i = 0; i < site->depth; i++)
        addresses[i] = address_of(ledger, site->frames[i]);
    count_list recorded = {0};
    struct symbols_stack resolved =
        symbols_resolve(subject->frames->symbols, call, addresses, site->depth);
    for (const struct symbols_frame *found = resolved.frames;
         found < resolved.frames + resolved.count; found++) {
        if (is_header_frame(found, call))
            continue;
        list_append(&stack->frames, frame_of(subject, found, site->frames[found->address].module));
        list_append(&recorded, found->address);
    }
    free(resolved.frames);
    restore_destructor(subject, site, &recorded, stack);
    mark_linked_runtime(subject->pool, stack);
    mark_standard_library(subject->pool, stack);

    const struct ledger_module *last =
        ledger_module_at(ledger, site->frames[site->depth - 1].module);
    for (size_t i = startup_begins(stack, last && (last->flags & LEDGER_MODULE_PROGRAM));
         i < stack->frames.count; i++)
        set_layer(subject->pool, stack, i, LAYER_STARTUP);
    weave_python(subject, site, &recorded, stack);
    list_free(&recorded);
}
