/* Rules are derived symbolically. libunwind's remote interface unwinds one frame of a fake process,
 * in which each register, and each word loaded from the stack, has a value that encodes where it
 * came from. Decoding the values that libunwind computes for the caller's registers gives the
 * rule. */
#include "shim/stacks/unwind_rules.h"

#include "shim/base/valgrind.h"
#include "shim/modules/generated.h"
#include "shim/modules/imports.h"
#include "shim/stacks/unwind_signing.h"
#include "shim/stacks/unwinder.h"

#include <errno.h>
#include <signal.h>

#if defined(__x86_64__)
enum { FRAME_POINTER = UNW_X86_64_RBP, MAY_SIGN = false };
#else
enum { FRAME_POINTER = UNW_AARCH64_X29, MAY_SIGN = true };
#endif

struct hs_lock hs_unwinder_lock;
struct hs_cached_rule hs_rules[(1 << HS_RULE_BITS) + HS_RULE_WAYS];
static unw_addr_space_t address_space; /* NULL until hs_start_unwinder has succeeded */

/* A fake value is a tag, which says where it came from, plus a signed offset. */
enum source_tag { STACK_POINTER, FRAME_BASE, OTHER_REGISTER, FIRST_LOAD, TAG_COUNT = 64 };
enum { TAG_SHIFT = 40 };
#define FIRST_VALUE UINT64_C(0x4000000000000000)

static unw_word_t value_of(unsigned source_tag) {
    return FIRST_VALUE + ((uint64_t)source_tag << TAG_SHIFT) + ((uint64_t)1 << (TAG_SHIFT - 1));
}

static uint64_t tag_of(unw_word_t value) {
    return (value - FIRST_VALUE) >> TAG_SHIFT;
}

/* The function's entry is found in `module`'s table. For generated code that is NULL, and the entry
 * is `fde`. */
struct source {
    const struct hs_module *module;
    struct hs_fde fde;
};

struct probe {
    struct source source;
    uintptr_t pc;
    bool has_table_entry;
    struct hs_frame_program program;
    unsigned load_count;
    unw_word_t loaded_from[TAG_COUNT - FIRST_LOAD];
};

static int access_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value,
                           int is_write, void *argument) {
    (void)space, (void)is_write;
    const struct probe *probe = argument;
    if (number == UNW_REG_IP)
        *value = probe->pc;
#if defined(__aarch64__)
    else if (number == UNW_AARCH64_PC)
        *value = probe->pc;
#endif
    else if (number == UNW_REG_SP)
        *value = value_of(STACK_POINTER);
    else
        *value = value_of(number == FRAME_POINTER ? FRAME_BASE : OTHER_REGISTER);
    return 0;
}

/* libunwind finds an entry only through an index. This one has a single row, which says that the
 * code and the entry are at their bases. */
static const struct hs_frame_entry only_row[2] __attribute__((aligned(8)));

/* libunwind reads whole aligned words. */
static bool overlaps(struct hs_bytes bytes, unw_word_t address) {
    return address + sizeof address > (uintptr_t)bytes.start && address < (uintptr_t)bytes.end;
}

static bool is_real_memory(const struct source *source, unw_word_t address) {
    if (source->module)
        return address >= source->module->start && address < source->module->end;
    return address % sizeof address == 0 &&
           (address - (uintptr_t)only_row < sizeof only_row ||
            overlaps(source->fde.record, address) || overlaps(source->fde.common, address));
}

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value,
                         int is_write, void *argument) {
    (void)space;
    struct probe *probe = argument;
    if (is_write)
        return -UNW_EINVAL;
    if (is_real_memory(&probe->source, address)) {
        __builtin_memcpy(value, (const char *)address, sizeof *value);
        if (MAY_SIGN)
            *value = hs_hide_signing(probe->program, address, *value);
        return 0;
    }
    unsigned load = 0;
    while (load < probe->load_count && probe->loaded_from[load] != address)
        load++;
    if (load == HS_COUNT(probe->loaded_from))
        return -UNW_EINVAL;
    probe->load_count += load == probe->load_count;
    probe->loaded_from[load] = address;
    *value = value_of(FIRST_LOAD + load);
    return 0;
}

static int find_generated(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t *info,
                          int need_unwind_info, struct probe *probe) {
    const struct hs_fde *fde = &probe->source.fde;
    unw_dyn_info_t table = {
        .start_ip = fde->code_start,
        .end_ip = fde->code_end,
        .format = UNW_INFO_FORMAT_IP_OFFSET,
        .u.rti = {.segbase = (uintptr_t)fde->record.start,
                  .table_data = (uintptr_t)only_row,
                  .table_len = sizeof *only_row / sizeof(unw_word_t)},
    };
    probe->program = (struct hs_frame_program){fde->instructions, fde->record.end};
    return hs_unwinder.call_unw_search_table(space, pc, &table, info, need_unwind_info, probe);
}

static int find_in_module(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t *info,
                          int need_unwind_info, struct probe *probe) {
    /* .eh_frame_hdr, in the encodings that every linker uses. */
    struct header {
        uint8_t version, frame_encoding, count_encoding, table_encoding;
        int32_t frame;
        uint32_t count;
    };
    enum { UNSIGNED_32 = 0x03, SIGNED_32 = 0x0b, FROM_HEADER = 0x30, ENTRY_SIZE = 8 };
    const struct hs_module *module = probe->source.module;
    const Elf64_Phdr *segment = hs_module_segment(module, PT_GNU_EH_FRAME);
    if (!segment || segment->p_memsz < sizeof(struct header))
        return -UNW_ENOINFO;
    const struct header *header = (struct header *)(module->elf.base + segment->p_vaddr);
    if ((header->frame_encoding & 0x0f) != SIGNED_32 || header->count_encoding != UNSIGNED_32 ||
        header->table_encoding != (FROM_HEADER | SIGNED_32))
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {
        .start_ip = module->start,
        .end_ip = module->end,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = (uintptr_t)header,
                  .table_data = (uintptr_t)(header + 1),
                  .table_len = (size_t)header->count * ENTRY_SIZE / sizeof(unw_word_t)},
    };
    int result =
        hs_unwinder.call_unw_search_table(space, pc, &table, info, need_unwind_info, probe);
    if (MAY_SIGN && result >= 0)
        probe->program = hs_frame_program_of(
            (struct hs_frame_index){(uintptr_t)header, (const struct hs_frame_entry *)(header + 1),
                                    header->count},
            info->start_ip);
    return result;
}

static int find_procedure(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t *info,
                          int need_unwind_info, void *argument) {
    struct probe *probe = argument;
    int result = (probe->source.module ? find_in_module : find_generated)(space, pc, info,
                                                                          need_unwind_info, probe);
    probe->has_table_entry = result >= 0;
    return result;
}

static void put_procedure(unw_addr_space_t space, unw_proc_info_t *info, void *argument) {
    (void)space, (void)info, (void)argument;
}

static int find_dynamic_list(unw_addr_space_t space, unw_word_t *list, void *argument) {
    (void)space, (void)list, (void)argument;
    return -UNW_ENOINFO;
}

/* The address that `value` was loaded from, or 0 if it is not exactly a loaded word. */
static unw_word_t source_of(const struct probe *probe, unw_word_t value) {
    uint64_t load = tag_of(value) - FIRST_LOAD;
    bool is_load = load < probe->load_count && value == value_of(FIRST_LOAD + (unsigned)load);
    return is_load ? probe->loaded_from[load] : 0;
}

struct location {
    enum hs_base base;
    int64_t offset;
};

static struct location location_of(unw_word_t address, unw_word_t caller_sp, int offset_bits) {
    const unw_word_t bases[] = {[HS_FROM_SP] = value_of(STACK_POINTER),
                                [HS_FROM_FP] = value_of(FRAME_BASE),
                                [HS_FROM_CALLER_SP] = caller_sp};
    int64_t limit = (int64_t)1 << (offset_bits - 1);
    for (int base = HS_FROM_CALLER_SP; base >= 0 && address; base--) {
        int64_t offset = (int64_t)(address - bases[base]);
        if (bases[base] && offset >= -limit && offset < limit)
            return (struct location){(enum hs_base)base, offset};
    }
    return (struct location){HS_NOWHERE, 0};
}

static union hs_rule derive(struct source source, uintptr_t pc) {
    const union hs_rule end = {.pc_base = HS_NOWHERE, .is_known = true};
    /* Static, as the caller's stack may be small. */
    static struct probe probe;
    static unw_cursor_t cursor;
    probe.source = source;
    probe.pc = pc;
    probe.has_table_entry = false;
    probe.program = (struct hs_frame_program){0};
    probe.load_count = 0;
    unw_word_t sp, ip, fp;
    /* Helgrind does not know the spin lock that guards libunwind's data. */
    hs_enter_unwinder();
    hs_valgrind_pause();
    bool has_stepped =
        hs_valgrind_resume(hs_unwinder.call_unw_init_remote(&cursor, address_space, &probe) >= 0 &&
                           hs_unwinder.call_unw_step(&cursor) > 0);
    hs_leave_unwinder();
    /* Where there is no table entry libunwind guesses, and a wrong stack is worse than a short one.
     */
    if (!has_stepped || !probe.has_table_entry ||
        hs_unwinder.call_unw_get_reg(&cursor, UNW_REG_SP, &sp) < 0 ||
        hs_unwinder.call_unw_get_reg(&cursor, UNW_REG_IP, &ip) < 0 ||
        hs_unwinder.call_unw_get_reg(&cursor, FRAME_POINTER, &fp) < 0)
        return end;

    unw_word_t sp_source = source_of(&probe, sp);
    struct location sp_at = location_of(sp_source ? sp_source : sp, 0, HS_SP_OFFSET_BITS);
    struct location pc_at = location_of(source_of(&probe, ip), sp, HS_SLOT_OFFSET_BITS);
    struct location fp_at = location_of(source_of(&probe, fp), sp, HS_SLOT_OFFSET_BITS);
    if (sp_at.base == HS_NOWHERE || (fp_at.base == HS_NOWHERE && fp != value_of(FRAME_BASE)))
        return end;
    return (union hs_rule){.sp_base = sp_at.base,
                           .sp_offset = sp_at.offset,
                           .sp_is_loaded = sp_source != 0,
                           .pc_base = pc_at.base,
                           .pc_offset = pc_at.offset,
                           .fp_base = fp_at.base,
                           .fp_offset = fp_at.offset,
                           .is_known = true};
}

#if defined(__aarch64__)
/* The code that a signal handler returns to has no unwind information, so it is known by its
 * instructions. `pc` is a return address less one. */
static union hs_rule signal_rule(uintptr_t pc) {
    static const uint32_t sigreturn[] = {0xd2801168 /* mov x8, #139 */, 0xd4000001 /* svc #0 */};
    struct frame {
        siginfo_t info;
        ucontext_t context;
    };
    const uint32_t *code = (const uint32_t *)(pc + 1);
    if ((pc + 1) % sizeof *code || !hs_readable(pc + 1) || code[0] != sigreturn[0] ||
        code[1] != sigreturn[1])
        return (union hs_rule){.bits = 0};
    return (union hs_rule){.sp_base = HS_FROM_SP,
                           .sp_offset = offsetof(struct frame, context.uc_mcontext.sp),
                           .sp_is_loaded = true,
                           .pc_base = HS_FROM_SP,
                           .pc_offset = offsetof(struct frame, context.uc_mcontext.pc),
                           .fp_base = HS_FROM_SP,
                           .fp_offset =
                               offsetof(struct frame, context.uc_mcontext.regs[FRAME_POINTER]),
                           .is_known = true};
}
#else
/* The C library's signal return has unwind information. */
static union hs_rule signal_rule(uintptr_t pc) {
    (void)pc;
    return (union hs_rule){.bits = 0};
}
#endif

/* A JIT may put other code at the same address at any time. So these rules have a cache of their
 * own, whose entries are void once any table has come or gone. */
static union hs_rule generated_rule(uintptr_t pc) {
    static struct hs_cached_rule cache[1024];
    uint64_t key = hs_mix(hs_mix(0, pc), hs_frame_table_changes);
    struct hs_cached_rule *entry = &cache[(key >> 32) % HS_COUNT(cache)];
    union hs_rule rule = {.bits = entry->rule};
    if (entry->check == hs_rule_check(key, rule.bits))
        return rule;
    rule = (union hs_rule){.pc_base = HS_NOWHERE};
    struct source source = {0};
    if (hs_find_generated_fde(pc, &source.fde)) {
        int saved = errno;
        hs_lock(&hs_unwinder_lock);
        rule = derive(source, pc);
        hs_unlock(&hs_unwinder_lock);
        errno = saved;
        rule.is_known = false;
    }
    entry->rule = rule.bits;
    entry->check = hs_rule_check(key, rule.bits);
    return rule;
}

/* A small library has a few rules, so its unload searches only the sections that have them. */
enum { SECTIONS = 64, SECTION_SIZE = (HS_COUNT(hs_rules) + SECTIONS - 1) / SECTIONS };

union hs_rule hs_derive_and_cache_rule(uintptr_t pc) {
    struct hs_module *module = hs_module_at(pc);
    union hs_rule rule = signal_rule(pc);
    if (!rule.is_known && !address_space)
        return (union hs_rule){.pc_base = HS_NOWHERE};
    if (!rule.is_known && !module)
        return generated_rule(pc);
    int saved = errno;
    hs_lock(&hs_unwinder_lock);
    if (!rule.is_known)
        rule = derive((struct source){.module = module}, pc);
    static unsigned next_victim;
    struct hs_cached_rule *ways = hs_rule_ways(pc), *entry = &ways[next_victim++ % HS_RULE_WAYS];
    for (int way = HS_RULE_WAYS - 1; way >= 0; way--)
        entry = ways[way].rule ? entry : &ways[way];
    entry->rule = rule.bits;
    entry->check = hs_rule_check(pc, rule.bits);
    if (module)
        module->rule_sections |= UINT64_C(1) << (size_t)(entry - hs_rules) / SECTION_SIZE;
    hs_unlock(&hs_unwinder_lock);
    errno = saved;
    return rule;
}

static void forget_in_section(size_t section, const struct hs_module *module) {
    size_t end = section + 1 < SECTIONS ? (section + 1) * SECTION_SIZE : HS_COUNT(hs_rules);
    for (size_t i = section * SECTION_SIZE; i < end; i++) {
        uint64_t rule = atomic_load_explicit(&hs_rules[i].rule, memory_order_relaxed);
        /* hs_rule_check is its own inverse, so applying it to the stored check gives the
         * address. */
        if (rule && hs_module_has(module, hs_rule_check(hs_rules[i].check, rule)))
            hs_rules[i].check = hs_rules[i].rule = 0;
    }
}

void hs_forget_unwind_rules(struct hs_module *module) {
    if (!module->rule_sections)
        return;
    uint64_t mask = hs_block_signals(); /* a handler's hook would wait for this lock for ever */
    hs_lock(&hs_unwinder_lock);
    for (uint64_t left = atomic_exchange(&module->rule_sections, 0); left; left &= left - 1)
        forget_in_section((size_t)__builtin_ctzll(left), module);
    hs_unlock(&hs_unwinder_lock);
    hs_restore_signals(mask);
}

static int refuse_pipe(int fds[2], int flags) {
    (void)flags;
    fds[0] = fds[1] = -1;
    return -1;
}

void hs_start_unwinder(void) {
    static unw_accessors_t accessors = {.find_proc_info = find_procedure,
                                        .put_unwind_info = put_procedure,
                                        .get_dyn_info_list_addr = find_dynamic_list,
                                        .access_mem = access_memory,
                                        .access_reg = access_register};
    struct hs_module *library = hs_module_at((uintptr_t)hs_unwinder.call_unw_step);
    if (!library)
        return;
    /* On first use, libunwind opens a pipe with which it tests addresses. These accessors never
     * need it, and the host would see its descriptors. So pipe2 is made to fail during one trial
     * unwind. */
    hs_code real_pipe = hs_swap_import(library, "pipe2", (hs_code)refuse_pipe);
    hs_lock(&hs_unwinder_lock);
    hs_enter_unwinder();
    address_space = hs_unwinder.call_unw_create_addr_space(&accessors, 0);
    hs_leave_unwinder();
    if (address_space)
        derive((struct source){.module = library}, (uintptr_t)hs_unwinder.call_unw_step);
    hs_unlock(&hs_unwinder_lock);
    if (real_pipe)
        hs_swap_import(library, "pipe2", real_pipe);
}
