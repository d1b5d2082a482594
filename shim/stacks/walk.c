#include "shim/stacks/walk.h"

#include "shim/stacks/frame_pointer.h"

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));
extern const char __start_hs_called_once[] __attribute__((visibility("hidden")));
extern const char __stop_hs_called_once[] __attribute__((visibility("hidden")));

enum { PAGE = 4096, NEARBY = 256 * 1024, MAX_WORD_OFFSET = 1 << 30 };

__thread struct hs_stack_state hs_stack_state;

static bool is_readable_through(uintptr_t low, uintptr_t high) {
    for (; low < high; low += PAGE) {
        if (!hs_readable(low))
            return false;
    }
    return true;
}

bool hs_probe_stack(uintptr_t address) {
    uintptr_t page = address & -(uintptr_t)PAGE;
    uintptr_t low = hs_stack_state.readable.low, high = hs_stack_state.readable.high;
    if (address % sizeof address || !hs_readable(page))
        return false;
    if (page - high < NEARBY && is_readable_through(high, page)) {
        high = page + PAGE;
    } else if (low - page < NEARBY && is_readable_through(page + PAGE, low)) {
        low = page;
    } else { /* another stack: a coroutine's, or a signal handler's */
        low = page;
        high = page + PAGE;
    }
    hs_stack_state.readable = (struct hs_address_range){low, high};
    return true;
}

struct walk {
    struct hs_registers at;
    enum { BELOW_BASE, LISTING, PAST_LAST_WORD } stage;
    /* Where `at.fp` was loaded from. It joins the trace only when a rule needs it, because most
     * code uses that register for ordinary values, which would cause needless misses. */
    uintptr_t fp_source;
    struct hs_trace *trace;
};

static inline bool is_own_code(uintptr_t pc) {
    return pc >= (uintptr_t)__ehdr_start && pc < (uintptr_t)__etext;
}

static inline void add_to_trace(struct walk *walk, uintptr_t address, uintptr_t value,
                                bool is_relative) {
    struct hs_trace *trace = walk->trace;
    if (walk->stage != LISTING)
        return;
    uintptr_t offset = address - trace->base;
    if (HS_UNLIKELY(address < trace->base))
        trace->needs_own_frames = true;
    else if (offset >= MAX_WORD_OFFSET ||
             (is_relative ? value - trace->base >= MAX_WORD_OFFSET : value >> 56))
        trace->is_repeatable = false;
    value += is_relative ? HS_RELATIVE_WORD - trace->base : 0;
    if (trace->words)
        trace->words[trace->count] = (struct hs_stack_word){(uint32_t)offset, value};
    trace->count++;
}

/* Call it before the words of each of the shim's frames, which ends at `caller_sp`. */
static void meet_own_frame(struct walk *walk, union hs_rule rule, uintptr_t caller_sp) {
    struct hs_trace *trace = walk->trace;
    if (walk->stage == BELOW_BASE && caller_sp > trace->base)
        walk->stage = LISTING;
    if (walk->at.pc >= (uintptr_t)__start_hs_called_once &&
        walk->at.pc < (uintptr_t)__stop_hs_called_once)
        walk->stage = PAST_LAST_WORD;
    /* In a frame of fixed size, the return address that led here tells where its words lie. */
    const struct hs_frame_words *outer = trace->outer;
    if (!outer || walk->stage != LISTING || rule.sp_base != HS_FROM_SP ||
        outer->addresses[0] < walk->at.sp || outer->addresses[0] >= caller_sp)
        return;
    for (size_t i = 0; i < outer->count; i++)
        add_to_trace(walk, outer->addresses[i], hs_read_stack(outer->addresses[i]), false);
    trace->ends_at_outer_frame = outer->are_enough;
    if (trace->ends_at_outer_frame)
        walk->stage = PAST_LAST_WORD;
}

static inline bool load(const struct walk *walk, uintptr_t address, uintptr_t *value) {
    if ((!hs_stack_room(address) || address % sizeof address) && !hs_probe_stack(address))
        return walk->trace->is_repeatable = false;
    *value = hs_read_stack(address);
    return true;
}

static inline bool step(struct walk *walk, union hs_rule rule) {
    struct hs_registers *at = &walk->at;
    uintptr_t sp = (rule.sp_base == HS_FROM_SP ? at->sp : at->fp) + (uintptr_t)rule.sp_offset;
    if (is_own_code(at->pc))
        meet_own_frame(walk, rule, sp);
    else if (HS_UNLIKELY(walk->stage == BELOW_BASE)) /* AddressSanitizer has moved the base */
        walk->trace->needs_own_frames = true;
    if (walk->fp_source &&
        (rule.sp_base == HS_FROM_FP || rule.pc_base == HS_FROM_FP || rule.fp_base == HS_FROM_FP)) {
        add_to_trace(walk, walk->fp_source, at->fp, true);
        walk->fp_source = 0;
    }
    if (rule.sp_is_loaded) {
        uintptr_t source = sp;
        if (!load(walk, source, &sp))
            return false;
        add_to_trace(walk, source, sp, true);
    }
    /* Only a signal's frame has the stack pointer saved on the stack, and may change stacks. */
    bool was_interrupted = rule.sp_is_loaded && rule.sp_base == HS_FROM_SP;
    const uintptr_t bases[] = {
        [HS_FROM_SP] = at->sp, [HS_FROM_FP] = at->fp, [HS_FROM_CALLER_SP] = sp};
    uintptr_t pc_source = bases[rule.pc_base] + (uintptr_t)rule.pc_offset;
    if ((sp <= at->sp && !was_interrupted) || !load(walk, pc_source, &at->pc))
        return false;
    add_to_trace(walk, pc_source, at->pc, false);
    if (rule.fp_base != HS_NOWHERE) {
        walk->fp_source = bases[rule.fp_base] + (uintptr_t)rule.fp_offset;
        if (!load(walk, walk->fp_source, &at->fp))
            return false;
    }
    at->sp = sp;
    at->pc -= !was_interrupted;
    return at->pc + 1 > PAGE;
}

size_t hs_trace_stack(struct hs_registers from, uintptr_t *frames, size_t limit,
                      struct hs_trace *trace) {
    struct walk walk = {.at = from, .trace = trace};
    trace->count = 0;
    trace->is_repeatable = true;
    trace->needs_own_frames = trace->ends_at_outer_frame = false;
    size_t depth = 0;
    for (size_t steps = 0;; steps++) {
        union hs_rule rule = hs_rule_at(walk.at.pc);
        if (HS_UNLIKELY(!rule.is_known)) {
            trace->is_repeatable = false; /* other code may be at that address later */
            if (rule.pc_base == HS_NOWHERE)
                rule = hs_frame_pointer_rule(walk.at);
        }
        if (depth == limit || steps == limit + HS_MAX_OWN_FRAMES || rule.pc_base == HS_NOWHERE ||
            !step(&walk, rule))
            return depth;
        if (is_own_code(walk.at.pc))
            continue;
        if (trace->stack_pointers)
            trace->stack_pointers[depth] = walk.at.sp;
        frames[depth++] = walk.at.pc;
    }
}

__attribute__((noinline)) size_t hs_walk_stack(uintptr_t *frames, uintptr_t *stack_pointers,
                                               size_t limit) {
    struct hs_trace trace = {.base = UINTPTR_MAX}; /* so no word is listed */
    trace.stack_pointers = stack_pointers;
    return hs_trace_stack(hs_registers_here(), frames, limit, &trace);
}
