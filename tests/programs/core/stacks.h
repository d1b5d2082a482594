/* What stacks.c, its plugin and their test share. */
#ifndef TESTS_CORE_STACKS_H
#define TESTS_CORE_STACKS_H

#include <stdint.h>
#include <string.h>

#define NOT_A_TAIL_CALL() __asm__ volatile("")

typedef void step(void (*next)(void));

/* Only the frames of the program and its plugins count. */
static inline uint64_t add_frame(uint64_t hash, const char *module, uint64_t offset) {
    const char *name = strrchr(module, '/') ? strrchr(module, '/') + 1 : module;
    if (strcmp(name, "stacks") != 0 && strncmp(name, "step_", 5) != 0)
        return hash;
    for (; *name; name++)
        hash = hash * 31 + (uint8_t)*name;
    return (hash ^ hash >> 29 ^ offset) * 0x9e3779b97f4a7c15U;
}

#endif
