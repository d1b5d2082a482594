/* Opens ELF files quietly, whatever lies at the path, and finds their parts. */
#ifndef HANDLESAN_SYMBOLS_ELF_FILE_H
#define HANDLESAN_SYMBOLS_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdbool.h>

struct elf_file {
    Elf *elf; /* NULL if the file is not open */
    int fd;
    Dwarf *dwarf; /* set by elf_file_read_dwarf */
    char *path;   /* with links resolved */
};

/* A descriptor for reading, or -1 unless `path` is a regular file. Never waits on a FIFO. */
int open_regular_file(const char *path);

bool elf_file_open(struct elf_file *file, const char *path);
/* Returns file->dwarf, which is NULL if there is no debug information. */
Dwarf *elf_file_read_dwarf(struct elf_file *file);
/* Gives up the descriptor, since a report may hold more modules than a process may open files. */
void elf_file_detach(struct elf_file *file);
void elf_file_close(struct elf_file *file);

/* In hexadecimal, for the caller to free; NULL if there is none. */
char *elf_build_id(Elf *elf);
char *build_id_text(const unsigned char *bytes, size_t length);
/* `build_id` may be NULL, which only a file with none has. */
bool elf_has_build_id(Elf *elf, const char *build_id);

/* The first such section that has contents in this file, or NULL. `elf` may be NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);
Elf_Scn *elf_section_of_type(Elf *elf, GElf_Word type);

/* Reads a symbol table from start to end. `section` may be NULL. */
struct symbol_cursor {
    Elf_Data *data;
    const char *names;
    size_t names_end; /* just past the last NUL */
    int next;
};
struct symbol_cursor symbol_cursor_at(Elf *elf, Elf_Scn *section);
/* Returns the next symbol's name, or NULL at the end. */
const char *symbol_cursor_next(struct symbol_cursor *cursor, GElf_Sym *symbol);

#endif
