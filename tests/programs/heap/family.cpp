/* Keeps 4 MiB by each way of allocating, from a function named after it. */
#include "tests/support/cases.h"

#include <cerrno>
#include <cstdint>
#include <handlesan.h>
#include <malloc.h>
#include <new>

extern "C" void *mallocx(size_t size, int flags) __attribute__((weak));
extern "C" void sdallocx(void *block, size_t size, int flags) __attribute__((weak));

namespace {

constexpr size_t ROUNDS = 128, PER_ROUND = 32, SIZE = 1024, ALIGNMENT = 64;

using Block = void *;

struct Plain {
    char bytes[SIZE];
};
struct alignas(ALIGNMENT) Aligned {
    char bytes[SIZE];
};

void *aligned_by_posix() {
    void *block = nullptr;
    CHECK(posix_memalign(&block, ALIGNMENT, SIZE) == 0);
    return block;
}

#define WAYS(X)                                                                                    \
    X(malloc, malloc(SIZE), free(block))                                                           \
    X(calloc, calloc(4, SIZE / 4), free(block))                                                    \
    X(realloc, realloc(malloc(SIZE / 2), SIZE), free(block))                                       \
    X(reallocarray, reallocarray(nullptr, 4, SIZE / 4), free(block))                               \
    X(posix_memalign, aligned_by_posix(), free(block))                                             \
    X(aligned_alloc, aligned_alloc(ALIGNMENT, SIZE), free(block))                                  \
    X(memalign, memalign(ALIGNMENT, SIZE), free(block))                                            \
    X(valloc, valloc(SIZE), free(block))                                                           \
    X(new, new Plain, delete static_cast<Plain *>(block))                                          \
    X(array_new, new char[SIZE], delete[] static_cast<char *>(block))                              \
    X(nothrow_new, new (std::nothrow) Plain, operator delete(block, std::nothrow))                 \
    X(aligned_new, new Aligned, delete static_cast<Aligned *>(block))                              \
    X(extension, mallocx ? mallocx(SIZE, 0) : malloc(SIZE),                                        \
      sdallocx ? sdallocx(block, SIZE, 0) : free(block))

#define DEFINE(name, make, end)                                                                    \
    Block by_##name##_() {                                                                         \
        return make;                                                                               \
    }                                                                                              \
    void end_##name(void *block) {                                                                 \
        end;                                                                                       \
    }
WAYS(DEFINE)

struct Way {
    void *(*make)();
    void (*end)(void *block);
    void *kept[ROUNDS * PER_ROUND];
};
#define ROW(name, make, end) {by_##name##_, end_##name, {}},
Way ways[] = {WAYS(ROW)};

void end_range(size_t first, size_t end) {
    for (Way &way : ways) {
        for (size_t i = first; i < end; i++)
            way.end(way.kept[i]);
    }
}

void every_way() {
    for (size_t made = 0; made < ROUNDS * PER_ROUND; made += PER_ROUND) {
        for (Way &way : ways) {
            for (size_t i = made; i < made + PER_ROUND; i++)
                way.kept[i] = way.make();
        }
        if (fixed)
            end_range(made, made + PER_ROUND);
        handlesan_checkpoint("round");
    }
    if (!fixed)
        end_range(0, ROUNDS * PER_ROUND);
}

void failures() {
    volatile size_t huge = SIZE_MAX / 2;
    errno = 0;
    CHECK(!malloc(huge) && errno == ENOMEM);
    CHECK(!calloc(huge, 4) && !reallocarray(nullptr, huge, 4));
    CHECK(!operator new(huge, std::nothrow));
    void *block = nullptr;
    CHECK(posix_memalign(&block, 3, SIZE) == EINVAL);
    static int handled;
    std::set_new_handler([] {
        handled++;
        std::set_new_handler(nullptr);
    });
    try {
        operator delete(operator new(huge));
    } catch (const std::bad_alloc &) {
        handled++;
    }
    CHECK(handled == 2);
    free(nullptr);
    every_way();
}

} // namespace

MAIN(CASE(every_way), CASE(failures))
