/* Walks the calling thread's stack. Takes no lock and makes no system call for a stack whose frames
 * have been seen before. */
#ifndef HANDLESAN_WALK_H
#define HANDLESAN_WALK_H

#include "shim/stacks/thread_state.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HS_MAX_OWN_FRAMES = 64, HS_MAX_FRAME_WORDS = 4 };

struct hs_registers {
    uintptr_t pc, sp, fp;
};

/* The registers of the function that this is inlined into. They describe its frame until it
 * returns. */
__attribute__((always_inline)) static inline struct hs_registers hs_registers_here(void) {
    /* Asking for the frame's address makes sure that the frame is set up by now. */
    struct hs_registers at = {.fp = (uintptr_t)__builtin_frame_address(0)};
#if defined(__x86_64__)
    __asm__ volatile("1: lea 1b(%%rip), %0\n mov %%rsp, %1"
                     : "=r"(at.pc), "=r"(at.sp)
                     : "r"(at.fp));
#else
    __asm__ volatile("adr %0, .\n mov %1, sp" : "=r"(at.pc), "=r"(at.sp) : "r"(at.fp));
#endif
    return at;
}

/* A stack word that the walk depended on. `offset` is from the trace's base. */
struct __attribute__((packed, aligned(4))) hs_stack_word {
    uint32_t offset;
    uintptr_t value;
};

/* The top byte of a real address is 0. In a word's value it holds a mark, and HS_LAST_WORD. */
enum hs_word_mark {
    /* A pointer into the stack, stored as its offset from the base, so that it matches on any
     * thread and at any depth. */
    HS_RELATIVE_MARK = 0x5a,
    HS_CUT_MARK,  /* it led into a library that has gone, but other stacks may fork here */
    HS_DEAD_MARK, /* no lookup gets this far */
};
#define HS_RELATIVE_WORD ((uint64_t)HS_RELATIVE_MARK << 56)
#define HS_LAST_WORD (UINT64_C(1) << 63) /* of a branch of the cache */

static inline uint8_t hs_mark_of(uintptr_t value) {
    return (uint8_t)((value & ~HS_LAST_WORD) >> 56);
}

static inline bool hs_is_last_word(uintptr_t value) {
    return value & HS_LAST_WORD;
}

/* Words in one of the shim's own frames, which a trace lists if the walk meets that frame. */
struct hs_frame_words {
    size_t count;
    bool are_enough; /* they decide the rest of the stack, so the trace ends with them */
    uintptr_t addresses[HS_MAX_FRAME_WORDS];
};

/* Every stack word that a walk read and depended on, in order. The values read so far decide which
 * word is read next. So a walk from the same function that meets the same values finds the same
 * frames. The caller sets the first four members. */
struct hs_trace {
    uintptr_t base; /* in one of the shim's frames; the frames below that one are left out */
    struct hs_stack_word *words;        /* NULL: only count them */
    uintptr_t *stack_pointers;          /* one for each frame; NULL if they are not wanted */
    const struct hs_frame_words *outer; /* or NULL */
    size_t count;
    bool is_repeatable;    /* false if it also depended on something that may change */
    bool needs_own_frames; /* it depended on a word below the base, so `words` is of no use */
    bool ends_at_outer_frame;
};

/* The most words in the trace of `limit` frames. */
#define HS_TRACE_WORDS(limit) (3 * ((limit) + HS_MAX_OWN_FRAMES) + HS_MAX_FRAME_WORDS)

/* For a function that is called once in a process, such as the one that calls `main`. Its callers
 * are always the same, so a trace ends at it. */
#define HS_CALLED_ONCE __attribute__((noinline, section("hs_called_once")))

/* Stores an address inside each frame's current instruction, innermost first, leaving out the
 * shim's own. The walk ends at code with no unwind information, which is its last frame, unless
 * that is generated code with a frame pointer. Each frame's stack pointer goes to the second array.
 */
size_t hs_walk_stack(uintptr_t *frames, uintptr_t *stack_pointers, size_t limit);
/* The same, starting from the registers of a function that has not returned. It also fills in
 * `trace`. */
size_t hs_trace_stack(struct hs_registers from, uintptr_t *frames, size_t limit,
                      struct hs_trace *trace);

/* How many bytes from this address up may be read. */
static inline uintptr_t hs_stack_room(uintptr_t address) {
    return address >= hs_stack_state.readable.low && address < hs_stack_state.readable.high
               ? hs_stack_state.readable.high - address
               : 0;
}

/* Whether the word that lies `offset` bytes above `base`, and all between, may be read. */
static inline bool hs_stack_reaches(uintptr_t base, uint32_t offset) {
    return __builtin_expect(base >= hs_stack_state.readable.low, true) &&
           __builtin_expect(base + offset < hs_stack_state.readable.high, true);
}

/* Reads a word of another function's frame, which sanitizers must not report. */
__attribute__((no_sanitize("address", "thread"))) static inline uintptr_t
hs_read_stack(uintptr_t address) {
#if defined(__aarch64__)
    return *(const uintptr_t *)address & (((uintptr_t)1 << 48) - 1); /* strips a signature */
#else
    return *(const uintptr_t *)address;
#endif
}

/* Whether the word at `address` can be read. If so, the readable part of the stack is extended or
 * moved to cover it. */
bool hs_probe_stack(uintptr_t address);

#endif
