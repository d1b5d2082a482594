/* The Python interpreters in the process. Each is a module: libpython, or a program that was linked
 * with it statically. The list changes only under the loader's lock, and is read with none. */
#ifndef HANDLESAN_PYTHON_INTERPRETERS_H
#define HANDLESAN_PYTHON_INTERPRETERS_H

#include "common/ledger_limits.h"
#include "shim/modules/modules.h"
#include "shim/python/layout.h"

/* Never freed. */
struct hs_python {
    _Atomic(struct hs_python *) next;
    const struct hs_module *module;
    bool is_readable;
    enum ledger_limit why_unreadable;
    /* These are 0 if it is not CPython. The two functions only read a variable, and need no GIL. */
    uintptr_t (*this_thread_state)(void); /* PyGILState_GetThisThreadState */
    int (*is_initialised)(void);          /* Py_IsInitialized */
    uintptr_t integer_type;
    /* The rest is for a readable one. */
    struct hs_python_layout layout;
    uintptr_t code_type, finalizing_flag;
    uintptr_t loop_start, loop_size; /* of _PyEval_EvalFrameDefault, the evaluation loop */
    _Atomic(void (*)(uintptr_t code)) free_code; /* see code_identity.h */
};

/* The loaded ones, in the order in which they were found. */
extern _Atomic(struct hs_python *) hs_pythons __attribute__((visibility("hidden")));

/* Looks at the modules that were loaded since the last call. Finding an interpreter changes
 * hs_site_changes, because the stacks that are cached by then were taken without it. */
void hs_find_pythons(void);
void hs_python_module_unloaded(const struct hs_module *module);

/* The interpreter that this module is, or NULL. */
const struct hs_python *hs_python_in(const struct hs_module *module);

/* The interpreter that the thread with these native frames may be running, or NULL. If the frames
 * show none and are not the whole stack, that is the one which was loaded at start-up. One that
 * came by dlopen must be left alone then, since another thread may be unloading it. */
struct hs_python *hs_python_of_stack(const uintptr_t *frames, size_t depth, bool may_be_cut);

#endif
