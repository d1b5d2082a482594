/* The other ways into an allocator: its own C++ operators, and its extensions.
 *
 * None is exported. The C++ library's operators call malloc and free, and need no help. An export
 * would replace a plugin's own operators, and would make an absent extension look present. */
#include "heap/sampler.h"

/* Every parameter is a word, and there are at most three, so one signature serves each group. */
typedef void *maker(size_t size, uintptr_t second, uintptr_t third);
typedef void *resizer(void *block, size_t size, uintptr_t third);
typedef void ender(void *block, uintptr_t second, uintptr_t third);

#define MAKERS(X)                                                                                  \
    X(_Znwm, new)                                                                                  \
    X(_Znam, new)                                                                                  \
    X(_ZnwmRKSt9nothrow_t, new)                                                                    \
    X(_ZnamRKSt9nothrow_t, new)                                                                    \
    X(_ZnwmSt11align_val_t, new)                                                                   \
    X(_ZnamSt11align_val_t, new)                                                                   \
    X(_ZnwmSt11align_val_tRKSt9nothrow_t, new)                                                     \
    X(_ZnamSt11align_val_tRKSt9nothrow_t, new)                                                     \
    X(mallocx, mallocx)                                                                            \
    X(tc_malloc, malloc)

#define RESIZERS(X) X(rallocx) X(tc_realloc)

#define ENDERS(X)                                                                                  \
    X(_ZdlPv)                                                                                      \
    X(_ZdaPv)                                                                                      \
    X(_ZdlPvm)                                                                                     \
    X(_ZdaPvm)                                                                                     \
    X(_ZdlPvRKSt9nothrow_t)                                                                        \
    X(_ZdaPvRKSt9nothrow_t)                                                                        \
    X(_ZdlPvSt11align_val_t)                                                                       \
    X(_ZdaPvSt11align_val_t)                                                                       \
    X(_ZdlPvmSt11align_val_t)                                                                      \
    X(_ZdaPvmSt11align_val_t)                                                                      \
    X(_ZdlPvSt11align_val_tRKSt9nothrow_t)                                                         \
    X(_ZdaPvSt11align_val_tRKSt9nothrow_t)                                                         \
    X(dallocx) X(sdallocx) X(tc_free) X(tc_free_sized) X(free_sized) X(free_aligned_sized)

/* If the gap has moved, the real function went through malloc, which has counted the block. */
static inline void *count_once(uint64_t gap_before, void *block, size_t size, enum heap_call call) {
    return heap_gap != gap_before || heap_passes(size) ? block : heap_sample(block, size, call);
}

#define DEFINE_MAKER(name, call)                                                                   \
    static void (*real_##name)(void);                                                              \
    static void *enter_##name(size_t size, uintptr_t second, uintptr_t third) {                    \
        uint64_t gap = heap_gap;                                                                   \
        return count_once(gap, ((maker *)real_##name)(size, second, third), size, HEAP_##call);    \
    }
MAKERS(DEFINE_MAKER)

#define DEFINE_RESIZER(name)                                                                       \
    static void (*real_##name)(void);                                                              \
    static void *enter_##name(void *block, size_t size, uintptr_t third) {                         \
        heap_before_resize(block);                                                                 \
        uint64_t gap = heap_gap;                                                                   \
        return count_once(gap, ((resizer *)real_##name)(block, size, third), size, HEAP_realloc);  \
    }
RESIZERS(DEFINE_RESIZER)

#define DEFINE_ENDER(name)                                                                         \
    static void (*real_##name)(void);                                                              \
    static void enter_##name(void *block, uintptr_t second, uintptr_t third) {                     \
        if (!heap_is_kept(block))                                                                  \
            ((ender *)real_##name)(block, second, third);                                          \
    }
ENDERS(DEFINE_ENDER)

#define ROW(name, ...) {#name, (void (*)(void))enter_##name, &real_##name},
const struct heap_detour heap_detours[] = {MAKERS(ROW) RESIZERS(ROW) ENDERS(ROW){0}};
