/* The pool of entries that binding.c hands out and entries.S defines. */
#ifndef HANDLESAN_ENTRIES_H
#define HANDLESAN_ENTRIES_H

/* Rows and groups have a share each, so that a library's thousands of functions cannot take the
 * entries that a runtime needs in order to be tracked. */
#define HS_ENTRIES_FOR_ROWS 4096
#define HS_ENTRIES_FOR_GROUPS 8192
#define HS_POOLED_ENTRIES (HS_ENTRIES_FOR_ROWS + HS_ENTRIES_FOR_GROUPS)
#define HS_POOLED_ENTRY_SIZE 16
#define HS_BINDING_SIZE 80
/* How many signal handlers can interrupt each other between an entry and its wrapper. */
#define HS_HANDOVER_DEPTH 8

#endif
