#include "cli/symbols/symbol_cursor.h"

#include <string.h>

struct symbol_cursor symbol_cursor_at(Elf *elf, Elf_Scn *section) {
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return (struct symbol_cursor){0};
    Elf_Data *names = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
    const char *last = names && names->d_buf ? memrchr(names->d_buf, '\0', names->d_size) : NULL;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t size = gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT);
    if (!last || !data || !data->d_buf || data->d_type != ELF_T_SYM || !size)
        return (struct symbol_cursor){0};
    return (struct symbol_cursor){.data = data,
                                  .names = names->d_buf,
                                  .names_end = (size_t)(last + 1 - (const char *)names->d_buf),
                                  .count = data->d_size / size,
                                  .symbols = size == sizeof(GElf_Sym) ? data->d_buf : NULL};
}
