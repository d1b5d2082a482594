/* Raw system calls, the shim's memory budget, and small macros that every layer uses. Nothing here
 * changes errno, is a cancellation point, or passes through a function that a sanitizer or another
 * preload may have replaced. "The host" is the program that the shim is loaded into. */
#ifndef HANDLESAN_SYSTEM_H
#define HANDLESAN_SYSTEM_H

#include "common/text.h"
#include "shim/interface/call.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#define HS_EXPORT __attribute__((visibility("default")))
#define HS_COUNT(array) (sizeof(array) / sizeof *(array))
#define HS_LIKELY(condition) __builtin_expect(!!(condition), true)
#define HS_UNLIKELY(condition) __builtin_expect(!!(condition), false)
/* For the hot path of every create and release, where a function call would cost more than the
 * work. */
#define HS_INLINE __attribute__((always_inline)) static inline
/* For the functions of that path. The linker puts them side by side, on as few pages as it can.
 * Each starts a cache line, so that its speed does not change with the size of its neighbours. */
#define HS_HOT __attribute__((hot, aligned(64)))
/* The same for the variables that it reads. */
#define HS_HOT_DATA __attribute__((section(".data.hot")))
/* For rarely needed code that must stay out of the hot path. */
#define HS_RARE __attribute__((cold, noinline))

/* A plain assignment to an atomic is a full barrier, which the hot path cannot afford. */
#define HS_STORE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_release)

/* Returns the system call's result, or a negative error number. */
long hs_syscall(long number, long a, long b, long c, long d, long e, long f);
#define HS_SYS(...) HS_SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define HS_SYS_PADDED(name, a, b, c, d, e, f, ...)                                                 \
    hs_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Returns a close-on-exec descriptor, or a negative error number. Close it before returning to the
 * host, which may assume that it knows all of its descriptors. */
int hs_open(const char *path, int flags);
/* Reads up to `size` - 1 bytes and adds a NUL. A file that cannot be read is empty. */
size_t hs_read_file(const char *path, char *buffer, size_t size);
/* Adds the working folder and a slash, unless `path` is absolute, and then `path`. */
void hs_add_absolute(struct hs_text *text, struct slice path);
/* Whether a file may grow to `size`. Going past the limit would raise SIGXFSZ. */
bool hs_file_size_allowed(uint64_t size);

/* Zeroed private pages, or NULL. A failure ends all tracking, whatever the pages were for. */
void *hs_map(size_t size);
void hs_unmap(void *memory, size_t size);
/* As hs_map, for work that may be left undone: a failure ends nothing. */
void *hs_try_map(size_t size);
/* Goes through what those two have mapped. */
void hs_for_each_own_mapping(void (*visit)(void *context, uintptr_t start, size_t size),
                             void *context);
/* Charges a mapping to the shim's budget, or returns false if it does not fit. Under RLIMIT_AS or
 * RLIMIT_DATA, the budget is a sixteenth of the limit, and at least 4 MiB. */
bool hs_claim_address_space(size_t size);
/* When hs_map fails, it stores the pid here, and then calls hs_on_out_of_memory if that is set. */
extern _Atomic(int) hs_out_of_memory_pid; /* a forked child inherits its ancestor's */
extern void (*hs_on_out_of_memory)(void);

/* The program has set up a sandbox, so work that can be left undone must make no system call. */
extern atomic_bool hs_may_be_confined;

/* Whether the pointer that is stored at `pointer` equals `target`. Its memory may be gone. It costs
 * a system call. */
bool hs_points_to(const void *pointer, const void *target);

/* Blocks every signal, and returns the mask to restore. */
uint64_t hs_block_signals(void);
void hs_restore_signals(uint64_t mask);

static inline uint64_t hs_mix(uint64_t hash, uint64_t word) {
    __uint128_t product = (__uint128_t)(hash ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#endif
