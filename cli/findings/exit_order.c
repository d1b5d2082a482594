#include "cli/findings/exit_order.h"

#include "cli/findings/fields.h"
#include "common/file_pattern.h"

#include <string.h>

/* exit runs its thread's thread-local destructors, and then one list of handlers, newest first. The
 * loader's own handler joins that list after the start-up libraries' constructors and before the
 * program's. It finalises the modules one by one, each with the handlers that it still has. */
enum stage { UNKNOWN_STAGE, THREAD_LOCALS, HANDLERS, LOADER };

struct side {
    enum ledger_phase phase;
    enum ledger_destructor destructor;
    enum stage stage;
    struct ledger_frame entry;
    uint32_t module_flags;
    uint64_t thread;
};

#define SHUT_DOWN_LAST "Shut the runtime down from an explicit call that {second} makes last."
#define BEFORE_MAIN_RETURNS                                                                        \
    "Move this work out of the {late_code}, into a call that is made before main returns."

static enum stage stage_of(const struct ledger_site *site, const json_t *stack) {
    if (site->destructor == LEDGER_THREAD_LOCAL_DESTRUCTOR)
        return THREAD_LOCALS;
    if (site->destructor == LEDGER_NO_DESTRUCTOR)
        return UNKNOWN_STAGE;
    if (site->destructor == LEDGER_FINI_FUNCTION || site->phase == LEDGER_DLCLOSE)
        return LOADER;
    /* The loader's frames count only just inside exit's: a handler may call dlopen. */
    enum stage stage = HANDLERS;
    size_t i;
    const json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), i, frame) {
        const char *module = field_text(frame, "module"), *name = field_text(frame, "function");
        if (!file_name_matches(module, "libc.so* libc-2.*.so"))
            stage = file_name_matches(module, "ld-linux*.so* ld-2.*.so") ? LOADER : HANDLERS;
        else if (strstr(name, "__cxa_finalize"))
            return LOADER;
        else if (file_name_matches(name, "exit __GI_exit __run_exit_handlers"))
            return stage;
    }
    return UNKNOWN_STAGE;
}

static struct side side_of(const struct subject *subject, const struct ledger_site *site,
                           const json_t *stack, json_t *words, const char *word) {
    ledger_id id = site->destructor_entry.module;
    const struct ledger_module *module = ledger_module_at(subject->ledger, id);
    const char *path = subject_module(subject, id);
    set_text(words, word, path ? file_name_of(path) : "its user");
    return (struct side){site->phase,
                         site->destructor,
                         module ? stage_of(site, stack) : UNKNOWN_STAGE,
                         site->destructor_entry,
                         module ? module->flags : 0,
                         field_count(stack, "thread")};
}

static const struct explanation by_registration = {
    "Static destructors and atexit handlers run in reverse order of registration, and an object's "
    "is registered when it has been constructed.",
    "Register the shutdown first: start the runtime before its user is constructed or registered, "
    "as by calling it from that constructor."};

static struct explanation within_module(struct side first, struct side second) {
    bool first_is_function = first.destructor == LEDGER_FINI_FUNCTION;
    bool second_is_function = second.destructor == LEDGER_FINI_FUNCTION;
    if (!first_is_function && !second_is_function)
        return by_registration;
    const char *cure = "Shut the runtime down last, in a destructor function with a lower priority "
                       "number than its users have. 101 is the lowest.";
    if (first_is_function && second_is_function)
        return (struct explanation){
            "The destructor functions of {first} run by priority: those with none first, then from "
            "the highest number down. Equals run in reverse link order.",
            cure};
    return (struct explanation){
        first_is_function ? "When {first} is finalised, its destructor functions with no priority "
                            "run before its static destructors and atexit handlers."
                          : "When {first} is finalised, its static destructors and atexit handlers "
                            "run before its destructor functions that have a priority.",
        cure};
}

static struct explanation before_loader(struct side first, struct side second) {
    bool is_one_module = first.entry.module == second.entry.module;
    if (first.module_flags & LEDGER_MODULE_PROGRAM)
        return (struct explanation){
            is_one_module ? "The program's static destructors and atexit handlers run before its "
                            "destructor functions."
                          : "The program's static destructors and atexit handlers run before its "
                            "libraries, such as {second}, are finalised.",
            SHUT_DOWN_LAST};
    if (first.module_flags & LEDGER_MODULE_DLOPENED)
        return (struct explanation){
            "{first} was loaded by dlopen, so its static destructors and atexit handlers were "
            "registered late, and ran before {second} was finalised.",
            SHUT_DOWN_LAST};
    return (struct explanation){
        "{first} registered its handler after start-up, as a function-local static does on first "
        "use, so that ran before {second} was finalised.",
        SHUT_DOWN_LAST};
}

static struct explanation within_exit(struct side first, struct side second) {
    if (first.stage == THREAD_LOCALS && second.stage != THREAD_LOCALS && second.destructor)
        return (struct explanation){
            "exit runs the thread-local destructors of its own thread before any other kind.",
            "Do not let a thread-local object own the runtime. " SHUT_DOWN_LAST};
    if (first.stage == HANDLERS && second.stage == HANDLERS)
        return by_registration;
    if (first.stage == HANDLERS && second.stage == LOADER)
        return before_loader(first, second);
    if (first.stage != LOADER || second.stage != LOADER)
        return (struct explanation){NULL, BEFORE_MAIN_RETURNS};
    if (first.module_flags & LEDGER_MODULE_PROGRAM)
        return (struct explanation){"The program is finalised before its libraries.",
                                    SHUT_DOWN_LAST};
    return (struct explanation){
        "The loader finalises a library before those that it is linked against, and unrelated ones "
        "in the order of their loading. It came to {first} before {second}.",
        "Link {second} against {first}, unless that makes a cycle. Or shut the runtime down from "
        "an explicit call that {second} makes last."};
}

static struct explanation explain(struct side first, struct side second) {
    bool same_phase = first.phase == second.phase;
    bool same_module = first.entry.module == second.entry.module;
    /* One run of one destructor may have made both calls. */
    if (same_phase && first.destructor && same_module && first.destructor == second.destructor &&
        first.entry.offset == second.entry.offset)
        return (struct explanation){NULL, "Make this call before the runtime shuts down."};
    if (same_phase && first.stage == THREAD_LOCALS && second.stage == THREAD_LOCALS &&
        (first.phase == LEDGER_EXIT || (first.thread && first.thread == second.thread)))
        return (struct explanation){
            "A thread's thread-local objects are destroyed in reverse order of construction.",
            "Have the thread use the object that owns the runtime before it uses any other."};
    if (same_phase && same_module && first.stage == LOADER && second.stage == LOADER)
        return within_module(first, second);
    if (first.phase == LEDGER_EXIT && same_phase)
        return within_exit(first, second);
    if (first.phase == LEDGER_EXIT &&
        (second.phase == LEDGER_MAIN || second.phase == LEDGER_THREAD_EXIT))
        return (struct explanation){"The late call's thread was still running: exit does not stop "
                                    "other threads before it runs destructors.",
                                    "Stop and join that thread before the process exits."};
    if (first.phase == LEDGER_DLCLOSE && first.entry.module)
        return (struct explanation){
            "dlclose ran the destructors of {first} at once, without waiting for exit or for the "
            "runtime's other users.",
            "Finish with the runtime before that dlclose, or shut it down from an explicit call "
            "that its last user makes."};
    if (first.phase == LEDGER_THREAD_EXIT)
        return (struct explanation){"The runtime was kept by a thread, and ended with it.",
                                    "Give the runtime an owner that outlives all of its users."};
    if (first.phase == LEDGER_MAIN && second.phase == LEDGER_EXIT)
        return (struct explanation){
            "{ender} was called outside exit, and destructors and atexit handlers wait for exit.",
            "Move this work out of the {late_code}, into a call that is made before {ender}."};
    return (struct explanation){NULL, "Make this call before the runtime shuts down."};
}

struct explanation exit_order_explain(const struct subject *subject,
                                      const struct ledger_incident *incident,
                                      const json_t *late_stack, const json_t *teardown_stack,
                                      json_t *words) {
    bool is_handler = strstr(field_text(late_stack, "destructor"), "an atexit handler");
    set_text(words, "late_code", is_handler ? "atexit handler" : "destructor");
    if (incident->teardown == LEDGER_WAS_UNLOADED)
        return (struct explanation){
            "A library's functions and handles do not outlast the dlclose that unloads it, even if "
            "it is loaded again.",
            "Finish with the runtime before that dlclose, or open it with RTLD_NODELETE."};
    const struct ledger_site *late = ledger_site_at(subject->ledger, incident->site);
    const struct ledger_site *teardown = ledger_site_at(subject->ledger, incident->ended);
    if (!late || !teardown)
        return explain((struct side){0}, (struct side){0});
    struct explanation explanation =
        explain(side_of(subject, teardown, teardown_stack, words, "first"),
                side_of(subject, late, late_stack, words, "second"));
    /* The program has no say in when a runtime's own destructors run. */
    if (incident->teardown == LEDGER_FINALISED && late->phase == LEDGER_EXIT)
        explanation.cure = BEFORE_MAIN_RETURNS;
    return explanation;
}
