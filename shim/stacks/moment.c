#include "shim/stacks/moment.h"

#include "shim/base/era.h"

#include <errno.h>

/* From the Itanium C++ ABI. */
struct exception_globals {
    struct caught_exception *caught;
    unsigned uncaught_count;
};
typedef struct exception_globals *exception_globals_getter(void);

static _Atomic(exception_globals_getter *) get_exception_globals;
static const struct hs_module *cxx_runtime;

HS_HOT_DATA _Atomic(enum ledger_phase) hs_phase_of_process = LEDGER_STARTUP;
_Atomic uint64_t hs_phase_changes = 1;

static __thread struct {
    struct hs_moment moment; /* LEDGER_STARTUP: the thread is in no phase of its own */
    bool is_main, is_exiting;
} this_thread;

static void set_moment(struct hs_moment moment) {
    this_thread.moment = moment;
    hs_stack_state.moment.changes = hs_stack_state.moment.usual_at = 0;
}

/* Makes every thread work out its moment again. */
static void note_change(void) {
    hs_phase_changes++;
    hs_site_changes++;
}

void hs_phase_module_loaded(struct hs_module *module) {
    const Elf64_Sym *symbol = cxx_runtime || (module->root && !module->is_system)
                                  ? NULL
                                  : hs_elf_find(&module->elf, "__cxa_get_globals", NULL);
    if (symbol) {
        cxx_runtime = module;
        get_exception_globals = (exception_globals_getter *)(module->elf.base + symbol->st_value);
        note_change();
    }
}

void hs_phase_module_unloaded(struct hs_module *module) {
    if (module == cxx_runtime) {
        cxx_runtime = NULL;
        get_exception_globals = NULL;
        note_change(); /* its thread-local memory has gone with it */
    }
}

static struct hs_moment moment_without_exception(void) {
    struct hs_moment moment = this_thread.moment;
    if (moment.phase == LEDGER_STARTUP && hs_process_phase() != LEDGER_STARTUP)
        moment.phase = LEDGER_MAIN;
    return moment;
}

void hs_summarise_moment(void) {
    static const unsigned none;
    uint64_t changes = hs_phase_changes;
    exception_globals_getter *getter = get_exception_globals;
    int saved = errno;
    hs_stack_state.moment.uncaught_count = getter ? &getter()->uncaught_count : &none;
    errno = saved;
    hs_stack_state.moment.key = hs_key_of(moment_without_exception());
    hs_stack_state.moment.changes = changes;
}

struct hs_moment hs_moment(void) {
    struct hs_moment moment = moment_without_exception();
    if (hs_moment_key() & HS_UNWINDING_KEY)
        moment.phase = LEDGER_UNWINDING;
    return moment;
}

bool hs_is_exiting_thread(void) {
    return this_thread.is_exiting;
}

bool hs_is_main_thread(void) {
    return this_thread.is_main;
}

static void set_process_phase(enum ledger_phase phase) {
    hs_phase_of_process = phase;
    hs_end_era();
    note_change();
}

void hs_set_main_phase(void) {
    this_thread.is_main = true;
    set_process_phase(LEDGER_MAIN);
}

void hs_set_exit_phase(void) {
    this_thread.is_exiting = true;
    set_moment((struct hs_moment){LEDGER_EXIT, this_thread.moment.destructor});
    set_process_phase(LEDGER_EXIT);
}

void hs_enter_thread_exit(void) {
    if (!this_thread.is_exiting)
        set_moment((struct hs_moment){LEDGER_THREAD_EXIT, this_thread.moment.destructor});
}

struct hs_moment hs_enter_dlclose(void) {
    struct hs_moment before = this_thread.moment;
    set_moment((struct hs_moment){.phase = LEDGER_DLCLOSE});
    return before;
}

void hs_leave_dlclose(struct hs_moment before) {
    set_moment(before);
}

void hs_enter_destructor(struct hs_destructor destructor) {
    set_moment((struct hs_moment){this_thread.moment.phase, destructor});
}
