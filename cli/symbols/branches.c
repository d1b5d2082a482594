/* x86-64 code is not decoded instruction by instruction. Each byte that could start a branch is
 * tried, and it counts only if its target is an import or the exact start of a function. */
#include "cli/symbols/branches.h"

#include <string.h>

enum { LONGEST_BRANCH = 6 };

struct code {
    const uint8_t *bytes;
    uint64_t address, size;
};

/* The sections of one module that matter here. */
struct layout {
    GElf_Half machine;
    LIST(struct code) code;
    struct spans imports;
};

static struct layout layout_of(Elf *elf) {
    struct layout layout = {0};
    GElf_Ehdr file_header;
    size_t names;
    if (!elf || !gelf_getehdr(elf, &file_header) || elf_getshdrstrndx(elf, &names) != 0)
        return layout;
    layout.machine = file_header.e_machine;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || header.sh_type != SHT_PROGBITS)
            continue;
        if (strncmp(name, ".plt", strlen(".plt")) == 0 ||
            strncmp(name, ".got", strlen(".got")) == 0) {
            spans_add(&layout.imports, header.sh_addr, header.sh_addr + header.sh_size, 0, 0);
            continue;
        }
        Elf_Data *data = header.sh_flags & SHF_EXECINSTR ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            list_append(&layout.code, (struct code){data->d_buf, header.sh_addr, data->d_size});
    }
    spans_sort(&layout.imports);
    return layout;
}

static int32_t word_at(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* A branch that goes `distance` bytes from its own end, or from its start on AArch64. A `size` of 0
 * means that the bytes are no branch. */
struct decoded {
    uint64_t size;
    int64_t distance;
};

static struct decoded decode_x86_64(const uint8_t *bytes, uint64_t left) {
    enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, THROUGH_MEMORY = 0xff };
    enum { CALL_THROUGH_SLOT = 0x15, JUMP_THROUGH_SLOT = 0x25 };
    if (left >= 5 && (bytes[0] == CALL || bytes[0] == JUMP))
        return (struct decoded){5, word_at(bytes + 1)};
    if (left >= 2 && bytes[0] == SHORT_JUMP)
        return (struct decoded){2, (int8_t)bytes[1]};
    /* -fno-plt, which Rust uses too, calls an import through its slot in the GOT. */
    if (left >= LONGEST_BRANCH && bytes[0] == THROUGH_MEMORY &&
        (bytes[1] == CALL_THROUGH_SLOT || bytes[1] == JUMP_THROUGH_SLOT))
        return (struct decoded){LONGEST_BRANCH, word_at(bytes + 2)};
    return (struct decoded){0};
}

/* B and BL differ only in their top bit, and hold a signed count of words in their low 26 bits. */
static struct decoded decode_aarch64(const uint8_t *bytes, uint64_t left) {
    if (left < 4 || (word_at(bytes) & 0x7c000000) != 0x14000000)
        return (struct decoded){0};
    int32_t words = word_at(bytes);
    return (struct decoded){4, 4 * (int64_t)((words & 0x1ffffff) - (words & 0x2000000))};
}

static void add_branches(struct module *module, const struct layout *layout, struct code code,
                         uint64_t low, uint64_t high, branch_list *branches) {
    bool is_x86 = layout->machine == EM_X86_64;
    for (uint64_t at = low > code.address ? low - code.address : 0;
         at < code.size && code.address + at < high; at++) {
        struct decoded decoded = {0};
        if (is_x86)
            decoded = decode_x86_64(code.bytes + at, code.size - at);
        else if (layout->machine == EM_AARCH64 && at % 4 == 0)
            decoded = decode_aarch64(code.bytes + at, code.size - at);
        if (!decoded.size)
            continue;
        struct branch branch = {.address = code.address + at,
                                .end = code.address + at + decoded.size};
        branch.target = (is_x86 ? branch.end : branch.address) + (uint64_t)decoded.distance;
        bool is_import = spans_find(&layout->imports, branch.target);
        branch.symbol = is_import ? NULL : symbol_table_at(&module->symbols, branch.target);
        if (is_import || (branch.symbol && branch.symbol->address == branch.target))
            list_append(branches, branch);
    }
}

branch_list branches_between(struct module *module, uint64_t low, uint64_t high) {
    struct layout layout = layout_of(module->file.elf);
    branch_list branches = {0};
    list_each (code, &layout.code)
        add_branches(module, &layout, *code, low, high, &branches);
    list_free(&layout.code);
    spans_free(&layout.imports);
    return branches;
}

bool branch_at(struct module *module, uint64_t address, struct branch *found) {
    uint64_t low = address < LONGEST_BRANCH ? 0 : address - LONGEST_BRANCH + 1;
    branch_list near = branches_between(module, low, address + 1);
    bool is_found = false;
    list_each (branch, &near) {
        if (!is_found && (branch->address == address || branch->end == address + 1)) {
            *found = *branch;
            is_found = true;
        }
    }
    list_free(&near);
    return is_found;
}
