/* An allocator that takes its memory straight from mmap, because the shim must not call the
 * program's malloc. An arena has no lock of its own: the lock of the structure that contains it
 * guards it. A zeroed arena is empty and ready for use. */
#ifndef HANDLESAN_ARENA_H
#define HANDLESAN_ARENA_H

#include "common/option_text.h"

enum { HS_SIZE_CLASSES = 16 };

struct hs_arena {
    char *next;
    size_t left, taken; /* in bytes: of the last chunk, and of all */
    struct hs_free_block *free[HS_SIZE_CLASSES];
};

/* Returns zeroed memory that is never freed, or NULL. hs_keep_text returns a NUL-terminated
 * copy. */
void *hs_keep(struct hs_arena *arena, size_t size);
char *hs_keep_text(struct hs_arena *arena, struct slice text);

/* As hs_keep, but in huge pages if the system has them, and then on a cache line's start. It is for
 * pieces of up to HS_LARGEST_HUGE_PIECE bytes, of a structure that has many megabytes and is read
 * at random. */
enum { HS_LARGEST_HUGE_PIECE = 64 * 1024 };
void *hs_keep_in_huge_pages(struct hs_arena *arena, size_t size);

/* Returns zeroed memory, or NULL. Pass hs_free the same size that was allocated. */
void *hs_allocate(struct hs_arena *arena, size_t size);
void hs_free(struct hs_arena *arena, void *memory, size_t size);

#endif
