/* The shim's private copies of the string functions that it and the compiler call. A sanitizer's
 * versions cannot be used while it starts up, which is when it calls our dlsym, and would later
 * take the shim's accesses for the program's. */
#include <string.h>

/* Keeps the compiler from turning a loop into a call to the function that holds it. */
#define STAY_A_LOOP() __asm__("")

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *memmove(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    for (size_t i = 0; i < size; i++) {
        size_t at = target < source ? i : size - 1 - i;
        target[at] = source[at];
        STAY_A_LOOP();
    }
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    return memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((char *)to)[i] = (char)byte;
        STAY_A_LOOP();
    }
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < size; i++) {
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
