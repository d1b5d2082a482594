#include "shim/python/interpreters.h"

#include "shim/base/arena.h"
#include "shim/python/memory.h"

_Atomic(struct hs_python *) hs_pythons;

static const char loop_name[] = "_PyEval_EvalFrameDefault";

static uintptr_t address_in(const struct hs_module *module, const char *name) {
    const Elf64_Sym *symbol = hs_elf_find(&module->elf, name, NULL);
    return symbol ? module->elf.base + symbol->st_value : 0;
}

/* A program that links libpython and names one of its variables gets a copy, which the library then
 * uses in place of its own. */
static uintptr_t variable_of(const struct hs_module *module, const char *name) {
    uintptr_t copy =
        module->root || address_in(hs_modules, loop_name) ? 0 : address_in(hs_modules, name);
    return copy ? copy : address_in(module, name);
}

/* The N of 3.N, or 0 for any release before 3.9. Py_Version came with 3.11, so the two before it
 * are known by a function that each introduced. */
static unsigned minor_version_of(const struct hs_module *module) {
    uintptr_t version = variable_of(module, "Py_Version");
    if (version)
        return (hs_python_word(version) >> 16) - (3 << 8);
    return address_in(module, "Py_NewRef") ? 10 : address_in(module, "PyCMethod_New") ? 9 : 0;
}

static bool refuse(struct hs_python *python, enum ledger_limit why) {
    python->why_unreadable = why;
    return false;
}

static bool prepare_to_read(struct hs_python *python) {
    const struct hs_module *module = python->module;
    if (!python->is_initialised)
        return refuse(python, LEDGER_LIMIT_PYTHON_BUILD);
    struct hs_python_exports exports = {.minor = minor_version_of(module),
                                        .runtime = variable_of(module, "_PyRuntime"),
                                        .code_type = variable_of(module, "PyCode_Type"),
                                        .frame_type = variable_of(module, "PyFrame_Type"),
                                        .string_type = variable_of(module, "PyUnicode_Type")};
    if (exports.minor < HS_OLDEST_PYTHON)
        return refuse(python, LEDGER_LIMIT_OLD_PYTHON);
    if (exports.minor > HS_NEWEST_PYTHON)
        return refuse(python, LEDGER_LIMIT_NEW_PYTHON);
    const Elf64_Sym *loop = hs_elf_find(&module->elf, loop_name, NULL);
    if (!loop || !python->this_thread_state || !exports.runtime || !exports.code_type ||
        !exports.frame_type || !exports.string_type ||
        !hs_find_python_layout(&exports, &python->layout))
        return refuse(python, LEDGER_LIMIT_PYTHON_BUILD);
    python->code_type = exports.code_type;
    python->finalizing_flag = exports.runtime + python->layout.runtime_finalizing;
    python->loop_start = module->elf.base + loop->st_value;
    python->loop_size = loop->st_size;
    return true;
}

/* A library that only forwards to a Python that it opens later has no types. PyPy has Python's C
 * interface under a prefix of its own. */
static bool is_interpreter(const struct hs_module *module) {
    return (address_in(module, "Py_IsInitialized") && address_in(module, "PyCode_Type")) ||
           address_in(module, "PyPy_IsInitialized");
}

/* The link that points to this module's interpreter, or else the list's last link. */
static _Atomic(struct hs_python *) *link_to(const struct hs_module *module) {
    _Atomic(struct hs_python *) *link = &hs_pythons;
    while (*link && (*link)->module != module)
        link = &(*link)->next;
    return link;
}

const struct hs_python *hs_python_in(const struct hs_module *module) {
    return *link_to(module);
}

static void add(const struct hs_module *module) {
    static struct hs_arena arena;
    struct hs_python *python = hs_keep(&arena, sizeof *python);
    if (!python)
        return;
    python->module = module;
    python->this_thread_state =
        (uintptr_t(*)(void))address_in(module, "PyGILState_GetThisThreadState");
    python->is_initialised = (int (*)(void))address_in(module, "Py_IsInitialized");
    python->integer_type = variable_of(module, "PyLong_Type");
    python->is_readable = prepare_to_read(python);
    *link_to(module) = python;
    hs_site_changes++;
}

void hs_find_pythons(void) {
    static unsigned load_order;
    for (const struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        if (!module->is_system && !module->api && hs_is_mapped(module) && is_interpreter(module))
            add(module);
    }
}

void hs_python_module_unloaded(const struct hs_module *module) {
    _Atomic(struct hs_python *) *link = link_to(module);
    if (*link) {
        *link = (*link)->next;
        hs_site_changes++;
    }
}

/* The C library starts each thread. On the main one, only the program's _start is above it. */
static bool ends_at_thread_start(const uintptr_t *frames, size_t depth) {
    for (size_t i = depth < 2 ? 0 : depth - 2; i < depth; i++) {
        const struct hs_module *module = hs_module_at(frames[i]);
        if (module && module->is_system)
            return true;
    }
    return false;
}

struct hs_python *hs_python_of_stack(const uintptr_t *frames, size_t depth, bool may_be_cut) {
    for (size_t i = 0; i < depth; i++) {
        for (struct hs_python *python = hs_pythons; python; python = python->next) {
            if (hs_module_has(python->module, frames[i]))
                return python;
        }
    }
    struct hs_python *first = hs_pythons;
    bool stays_loaded = first && !first->module->root;
    return stays_loaded && (may_be_cut || !ends_at_thread_start(frames, depth)) ? first : NULL;
}
