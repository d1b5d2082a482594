/* The shim's private copies of the string functions that it and the compiler call. A sanitizer
 * replaces the C library's versions, but calls the shim's dlsym during its own start-up, when its
 * replacements do not work yet. Later, they would also report the shim's accesses as the
 * program's. */
#include <stdint.h>
#include <string.h>

/* Keeps the compiler from turning a loop into a call to the function that holds it. */
#define STAY_A_LOOP() __asm__("")

/* Both types may be unaligned and may alias any other type. */
typedef uint64_t word __attribute__((aligned(1), may_alias));
typedef uint64_t chunk __attribute__((vector_size(16), aligned(1), may_alias));

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    char *target = to;
    const char *source = from;
    if (size >= sizeof(chunk)) {
        size_t last = size - sizeof(chunk);
        for (size_t i = 0; i < last; i += sizeof(chunk)) {
            *(chunk *)(target + i) = *(const chunk *)(source + i);
            STAY_A_LOOP();
        }
        *(chunk *)(target + last) = *(const chunk *)(source + last);
    } else if (size >= sizeof(word)) {
        size_t last = size - sizeof(word);
        *(word *)target = *(const word *)source;
        *(word *)(target + last) = *(const word *)(source + last);
    } else {
        for (size_t i = 0; i < size; i++) {
            target[i] = source[i];
            STAY_A_LOOP();
        }
    }
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    if ((uintptr_t)to - (uintptr_t)from >= size && (uintptr_t)from - (uintptr_t)to >= size)
        return memcpy(to, from, size);
    size_t done = 0;
    for (; size - done >= sizeof(chunk); done += sizeof(chunk)) {
        size_t at = target < source ? done : size - done - sizeof(chunk);
        chunk moved = *(const chunk *)(source + at);
        *(chunk *)(target + at) = moved;
        STAY_A_LOOP();
    }
    for (; done < size; done++) {
        size_t at = target < source ? done : size - 1 - done;
        target[at] = source[at];
        STAY_A_LOOP();
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    char *target = to;
    if (size < sizeof(chunk)) {
        for (size_t i = 0; i < size; i++) {
            target[i] = (char)byte;
            STAY_A_LOOP();
        }
        return to;
    }
    uint64_t filled = (uint8_t)byte * (UINT64_MAX / UINT8_MAX);
    size_t last = size - sizeof(chunk);
    for (size_t i = 0; i < last; i += sizeof(chunk)) {
        *(chunk *)(target + i) = (chunk){filled, filled};
        STAY_A_LOOP();
    }
    *(chunk *)(target + last) = (chunk){filled, filled};
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    size_t i = 0;
    while (size - i >= sizeof(word) && *(const word *)(a + i) == *(const word *)(b + i))
        i += sizeof(word);
    for (; i < size; i++) {
        if (a[i] != b[i])
            return a[i] - b[i];
    }
    return 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    for (; text[length]; length++)
        STAY_A_LOOP();
    return length;
}

int strcmp(const char *left, const char *right) {
    for (; *left && *left == *right; left++)
        right++;
    return (unsigned char)*left - (unsigned char)*right;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
