#include "shim/process/libraries.h"

#include "shim/base/libc.h"
#include "shim/base/settings.h"
#include "shim/ledger/journal.h"
#include "shim/modules/registry.h"
#include "shim/process/unfollowed.h"

#include <string.h>

/* Past this size, a search costs the program more than an entry in the journal does. */
enum { MAX_SEARCHED_BYTES = 32 * 1024 };

/* The bytes of a segment that may hold the .rodata section. Some linkers put that with the code. */
static size_t constant_bytes(const Elf64_Phdr *segment) {
    bool is_data = (segment->p_flags & (PF_W | PF_X)) == PF_W;
    return segment->p_type == PT_LOAD && !is_data ? segment->p_filesz : 0;
}

static bool is_searchable(const struct hs_module *module) {
    size_t bytes = 0;
    for (size_t i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (constant_bytes(segment) && !(segment->p_flags & PF_R))
            return false;
        bytes += constant_bytes(segment);
    }
    /* A constructor may have taken the access to a page away. */
    return bytes <= MAX_SEARCHED_BYTES && !module->may_have_run;
}

static bool has_text(const struct hs_module *module, const char *text) {
    size_t length = strlen(text);
    for (size_t i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (constant_bytes(segment) >= length &&
            HS_LIBC(memmem)((const char *)(module->elf.base + segment->p_vaddr), segment->p_filesz,
                            text, length))
            return true;
    }
    return false;
}

/* A runtime with no `static_text` shows only in the symbol table, which is not mapped. */
static bool may_have_linked_runtime(const struct hs_module *module) {
    bool may_have = !is_searchable(module);
    for (size_t i = 0; i < HS_API_COUNT && !may_have; i++) {
        const struct catalog_traits *traits = &hs_api_numbered(i)->traits;
        may_have = traits->static_text ? has_text(module, traits->static_text)
                                       : traits->static_symbol != NULL;
    }
    return may_have;
}

/* Triton and pocl open a small library for each kernel. To journal one, and for the command to read
 * its file, would add a third to the cost of its dlopen. The libraries that the program starts with
 * share one write, so they are not searched. */
static bool may_matter_to_report(struct hs_module *module) {
    return !module->root || may_have_linked_runtime(module) || hs_may_show_unfollowed(module);
}

void hs_journal_libraries_after(unsigned load_order) {
    if (hs_settings.is_skipped || !hs_settings.run_folder)
        return;
    struct hs_journal_batch batch = {0};
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        const struct hs_module *opener = hs_opener_of(module);
        if (!module->path[0] || module->elf.dynamic == _DYNAMIC || module->is_system ||
            (module->is_in_journal && module->opener_in_journal == opener) ||
            !may_matter_to_report(module))
            continue;
        module->is_in_journal = true;
        module->opener_in_journal = opener;
        if (opener)
            hs_journal_add(&batch, (struct journal_entry){.kind = JOURNAL_OPENING}, opener->path);
        hs_journal_add(&batch, (struct journal_entry){.kind = JOURNAL_LOADED}, module->path);
    }
    hs_journal_flush(&batch);
}
