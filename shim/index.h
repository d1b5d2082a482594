/* uthash on an arena. Its macros need a `struct hs_arena *arena` in scope. An item that could not
 * be added for lack of memory is left with HS_INDEXED false. */
#ifndef HANDLESAN_INDEX_H
#define HANDLESAN_INDEX_H

#include "shim/arena.h"

#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) hs_allocate(arena, size)
#define uthash_free(memory, size) hs_free(arena, memory, size)
#define uthash_bzero(memory, size) ((void)0) /* arenas hand out zeroed memory */
#define HASH_KEYCMP(a, b, size) __builtin_memcmp(a, b, size)

#include <uthash.h>

#define HS_INDEXED(item) ((item)->hh.tbl != NULL)

#endif
