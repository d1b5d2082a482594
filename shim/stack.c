#include "shim/stack.h"

#include "shim/unwind_rules.h"

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

enum { PAGE = 4096, NEARBY = 256 * 1024, MAX_OWN_FRAMES = 64 };

/* The stretch of this thread's stack that is known to be readable. Hand-written unwind information
 * can be wrong, and must not make the shim crash. */
static __thread struct { uintptr_t low, size; } known;

static bool is_readable_through(uintptr_t low, uintptr_t high) {
    for (; low < high; low += PAGE) {
        if (!hs_readable(low))
            return false;
    }
    return true;
}

__attribute__((noinline)) static bool get_to_know(uintptr_t address) {
    uintptr_t page = address & -(uintptr_t)PAGE, high = known.low + known.size;
    if (address % sizeof address || !hs_readable(page))
        return false;
    if (page - high < NEARBY && is_readable_through(high, page)) {
        high = page + PAGE;
    } else if (known.low - page < NEARBY && is_readable_through(page + PAGE, known.low)) {
        known.low = page;
    } else { /* another stack: a coroutine's, or a signal handler's */
        known.low = page;
        high = page + PAGE;
    }
    known.size = high - known.low;
    return true;
}

/* Reads other functions' frames, which is not for a sanitizer to judge. */
__attribute__((no_sanitize("address", "thread"))) static inline bool load(uintptr_t address,
                                                                          uintptr_t *value) {
    if ((address - known.low >= known.size || address % sizeof address) && !get_to_know(address))
        return false;
    *value = *(const uintptr_t *)address;
    return true;
}

struct registers {
    uintptr_t pc, sp, fp;
};

static inline bool step(struct registers *at) {
    union hs_rule rule = hs_rule_at(at->pc);
    if (rule.pc_base == HS_NOWHERE)
        return false;
    uintptr_t sp = (rule.sp_base == HS_FROM_SP ? at->sp : at->fp) + (uintptr_t)rule.sp_offset;
    if (rule.sp_is_loaded && !load(sp, &sp))
        return false;
    /* Only a signal's frame has the stack pointer saved on the stack, and may change stacks. */
    bool was_interrupted = rule.sp_is_loaded && rule.sp_base == HS_FROM_SP;
    const uintptr_t bases[] = {
        [HS_FROM_SP] = at->sp, [HS_FROM_FP] = at->fp, [HS_FROM_CALLER_SP] = sp};
    if ((sp <= at->sp && !was_interrupted) ||
        !load(bases[rule.pc_base] + (uintptr_t)rule.pc_offset, &at->pc) ||
        (rule.fp_base != HS_NOWHERE &&
         !load(bases[rule.fp_base] + (uintptr_t)rule.fp_offset, &at->fp)))
        return false;
    at->sp = sp;
#if defined(__aarch64__)
    at->pc &= ((uintptr_t)1 << 48) - 1; /* a signed return address */
#endif
    at->pc -= !was_interrupted;
    return at->pc + 1 > PAGE;
}

__attribute__((noinline)) size_t hs_walk_stack(uintptr_t *frames, size_t limit) {
    struct registers at;
    /* Asking for the frame's address makes sure that the frame is set up by now. */
    at.fp = (uintptr_t)__builtin_frame_address(0);
#if defined(__x86_64__)
    __asm__ volatile("1: lea 1b(%%rip), %0\n mov %%rsp, %1"
                     : "=r"(at.pc), "=r"(at.sp)
                     : "r"(at.fp));
#else
    __asm__ volatile("adr %0, .\n mov %1, sp" : "=r"(at.pc), "=r"(at.sp) : "r"(at.fp));
#endif
    size_t depth = 0;
    for (size_t steps = 0; depth < limit && steps < limit + MAX_OWN_FRAMES && step(&at); steps++) {
        if (at.pc < (uintptr_t)__ehdr_start || at.pc >= (uintptr_t)__etext)
            frames[depth++] = at.pc;
    }
    return depth;
}
