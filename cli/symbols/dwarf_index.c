#include "cli/symbols/dwarf_index.h"

#include "cli/symbols/dwarf_names.h"

#include <dwarf.h>
#include <gelf.h>
#include <stdlib.h>

static uint64_t start_of_code(Elf *elf) {
    uint64_t start = UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            header.sh_addr < start)
            start = header.sh_addr;
    }
    return start;
}

/* Adds the ranges that the linker kept, and returns the start of the first; 0 if there is none. */
static uint64_t add_ranges(const struct dwarf_index *index, struct unit *unit, Dwarf_Die *die,
                           struct spans *spans, size_t item) {
    uint64_t first = 0;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;) {
        if (low < index->code_start) {
            if (high > unit->discarded_end)
                unit->discarded_end = high;
        } else if (low < high) {
            spans_add(spans, low, high, item, 0);
            first = first ? first : low;
        }
    }
    return first;
}

bool dwarf_index_read(struct dwarf_index *index, Dwarf *dwarf) {
    index->code_start = start_of_code(dwarf_getelf(dwarf));
    Dwarf_Die die;
    uint8_t type;
    int result;
    Dwarf_CU *cu = NULL;
    bool is_whole = true;
    while ((result = dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, NULL)) == 0) {
        is_whole &= dwarf_tag(&die) > 0;
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        struct unit unit = {.die = die};
        if (add_ranges(index, &unit, &die, &index->spans, index->units.count))
            list_append(&index->units, unit);
    }
    spans_sort(&index->spans);
    return is_whole && result > 0 && cu;
}

void dwarf_index_free(struct dwarf_index *index) {
    for (size_t i = 0; i < index->units.count; i++) {
        struct unit *unit = &index->units.items[i];
        for (size_t j = 0; j < unit->functions.count; j++)
            list_free(&unit->functions.items[j].calls);
        list_free(&unit->functions);
        spans_free(&unit->spans);
    }
    list_free(&index->units);
    spans_free(&index->spans);
}

static void add_function(const struct dwarf_index *index, struct unit *unit, Dwarf_Die *die,
                         int depth) {
    uint64_t entry = add_ranges(index, unit, die, &unit->spans, unit->functions.count);
    if (entry)
        list_append(&unit->functions,
                    (struct function){.die = *die,
                                      .entry = entry,
                                      .unit = unit,
                                      .is_in_no_scope =
                                          depth == 0 && die_declaration(die).addr == die->addr});
}

/* libdw's dwarf_getfuncs skips the methods of unions, and has no bound on its recursion.
 *
 * Returns the address of the null entry that ends the children, or NULL if that is not known. clang
 * writes no links to siblings, so dwarf_siblingof alone would read each entry again for every scope
 * around it, and C++ headers nest deeply. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static unsigned char *add_functions(const struct dwarf_index *index, struct unit *unit,
                                    Dwarf_Die *parent, int depth) {
    Dwarf_Die die;
    if (depth > DWARF_MAX_NESTING || dwarf_child(parent, &die) != 0)
        return NULL;
    for (;;) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            add_function(index, unit, &die, depth);
        /* Lambdas and the methods of local classes lie inside other functions. */
        unsigned char *end = tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type
                                 ? add_functions(index, unit, &die, depth + 1)
                                 : NULL;
        Dwarf_Die next = {0};
        if (end && dwarf_die_addr_die(dwarf_cu_getdwarf(die.cu), end + 1, &next) &&
            next.cu == die.cu) {
            if (end[1] == 0)
                return end + 1;
        } else {
            next.addr = NULL;
            int result = dwarf_siblingof(&die, &next);
            if (result != 0)
                return result > 0 ? next.addr : NULL;
        }
        die = next;
    }
}

struct unit *dwarf_index_unit(struct dwarf_index *index, uint64_t address) {
    const struct span *span = spans_find(&index->spans, address);
    if (!span)
        return NULL;
    struct unit *unit = &index->units.items[span->item];
    if (!unit->functions_read) {
        unit->functions_read = true;
        uint8_t type;
        Dwarf_Die split;
        bool is_split =
            dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
            type == DW_UT_skeleton && split.cu;
        add_functions(index, unit, is_split ? &split : &unit->die, 0);
        spans_sort(&unit->spans);
    }
    return unit;
}

struct function *dwarf_index_function(struct dwarf_index *index, uint64_t address) {
    struct unit *unit = dwarf_index_unit(index, address);
    const struct span *span = unit ? spans_find(&unit->spans, address) : NULL;
    return span ? &unit->functions.items[span->item] : NULL;
}

/* Call sites have one spelling in DWARF 5, and another as GNU's extension of DWARF 4. */
static Dwarf_Attribute *standard_or_gnu(Dwarf_Die *die, unsigned standard, unsigned gnu,
                                        Dwarf_Attribute *value) {
    return dwarf_attr(die, standard, value) ? value : dwarf_attr(die, gnu, value);
}

static struct call_site read_call(Dwarf_Die *die) {
    struct call_site call = {0};
    Dwarf_Attribute value;
    Dwarf_Addr address;
    if (dwarf_formaddr(standard_or_gnu(die, DW_AT_call_return_pc, DW_AT_low_pc, &value),
                       &address) == 0)
        call.offset = address - 1;
    else if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &value), &address) == 0)
        call.offset = address;
    dwarf_formflag(standard_or_gnu(die, DW_AT_call_tail_call, DW_AT_GNU_tail_call, &value),
                   &call.is_tail);
    call.has_target =
        dwarf_formref_die(standard_or_gnu(die, DW_AT_call_origin, DW_AT_abstract_origin, &value),
                          &call.target) &&
        dwarf_tag(&call.target) == DW_TAG_subprogram;
    return call;
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static void add_calls(struct function *function, Dwarf_Die *parent, int depth) {
    Dwarf_Die die;
    if (depth > DWARF_MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
            list_append(&function->calls, read_call(&die));
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            add_calls(function, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

void function_read_calls(struct function *function) {
    if (!function->calls_read)
        add_calls(function, &function->die, 0);
    function->calls_read = true;
}
