/* Finds separate debug files on this machine, and accepts only those of the very same build.
 * `root` is the folder that they are installed in. Each function opens `found`, or returns false.
 */
#ifndef HANDLESAN_SYMBOLS_DEBUG_FILE_H
#define HANDLESAN_SYMBOLS_DEBUG_FILE_H

#include "cli/symbols/elf_file.h"

bool debug_file_by_build_id(struct elf_file *found, const char *root, const char *build_id);
/* Follows the .gnu_debuglink of `file`. */
bool debug_file_by_link(struct elf_file *found, const char *root, const struct elf_file *file);

/* Whether the DWARF of `file` is whole: it needs no dwz file, or that is now open in `found`. */
bool debug_file_join_shared(struct elf_file *found, const char *root, const struct elf_file *file);

#endif
