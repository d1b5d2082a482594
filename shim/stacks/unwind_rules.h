/* An unwind rule says how to get from a frame to its caller's. libunwind derives the rule once for
 * each code address, without touching the real stack. walk.c then applies the cached rule, which is
 * much faster than unwinding with libunwind. */
#ifndef HANDLESAN_UNWIND_RULES_H
#define HANDLESAN_UNWIND_RULES_H

#include "shim/base/lock.h"
#include "shim/base/system.h"

enum hs_base { HS_FROM_SP, HS_FROM_FP, HS_FROM_CALLER_SP, HS_NOWHERE };
enum { HS_SP_OFFSET_BITS = 28, HS_SLOT_OFFSET_BITS = 14 };

/* The caller's stack pointer is a register plus an offset, or is loaded from there. Its program
 * counter and frame pointer are loaded, each from a base plus an offset. */
union hs_rule {
    struct {
        int64_t sp_offset : HS_SP_OFFSET_BITS;
        int64_t pc_offset : HS_SLOT_OFFSET_BITS, fp_offset : HS_SLOT_OFFSET_BITS;
        uint64_t sp_base : 2, sp_is_loaded : 1;
        uint64_t pc_base : 2;  /* HS_NOWHERE: the stack ends here */
        uint64_t fp_base : 2;  /* HS_NOWHERE: it is unchanged */
        uint64_t is_known : 1; /* it holds for as long as the module is loaded */
    };
    uint64_t bits;
};
_Static_assert(sizeof(union hs_rule) == sizeof(uint64_t), "a rule is read in one load");

/* Entries are read with no lock. `check` is a hash of the address and the rule, so a reader that
 * sees half of an update gets a miss. */
struct hs_cached_rule {
    _Atomic uint64_t check, rule;
};

enum { HS_RULE_BITS = 15, HS_RULE_WAYS = 4 };
extern struct hs_cached_rule hs_rules[(1 << HS_RULE_BITS) + HS_RULE_WAYS];

static inline struct hs_cached_rule *hs_rule_ways(uintptr_t pc) {
    return &hs_rules[(pc * 0x9e3779b97f4a7c15U) >> (64 - HS_RULE_BITS)];
}

static inline uint64_t hs_rule_check(uintptr_t pc, uint64_t rule) {
    return pc ^ (rule * 0xd6e8feb86659fd93U);
}

union hs_rule hs_derive_and_cache_rule(uintptr_t pc);

/* The rule for the frame that is executing the instruction at `pc`. */
static inline union hs_rule hs_rule_at(uintptr_t pc) {
    struct hs_cached_rule *ways = hs_rule_ways(pc);
    for (int way = 0; way < HS_RULE_WAYS; way++) {
        uint64_t rule = atomic_load_explicit(&ways[way].rule, memory_order_relaxed);
        if (atomic_load_explicit(&ways[way].check, memory_order_relaxed) == hs_rule_check(pc, rule))
            return (union hs_rule){.bits = rule};
    }
    return hs_derive_and_cache_rule(pc);
}

/* Call it once, under the loader's lock, after hs_load_unwinder has succeeded and the modules have
 * been scanned again. Until then, every stack is empty. */
void hs_start_unwinder(void);

/* Drops the rules for the addresses of a module that was unloaded. */
struct hs_module;
void hs_forget_unwind_rules(struct hs_module *module);

/* Guards libunwind and writes to the cache. It is public so that a fork can pin it. */
extern struct hs_lock hs_unwinder_lock;

#endif
