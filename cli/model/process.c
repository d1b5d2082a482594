#include "cli/model/process.h"

static const char *const endings[] = {
    [ENDED_UNKNOWN] = "unknown", [ENDED_RUNNING] = "running", [ENDED_EXIT] = "exit",
    [ENDED_SIGNAL] = "signal",   [ENDED_EXEC] = "exec",
};
static const char *const clocks[] = {[CLOCK_CHECKPOINT] = "checkpoint",
                                     [CLOCK_CREATION] = "creation",
                                     [CLOCK_HANDLE] = "handle",
                                     [CLOCK_TASK] = "task"};
static const char *const events[] = {
    [EVENT_STARTED] = "started",
    [EVENT_STOPPED] = "stopped",
    [EVENT_LOADED] = "loaded",
    [EVENT_UNLOADED] = "unloaded",
    [EVENT_EXIT_BEGAN] = "exit-began",
    [EVENT_DESTRUCTORS] = "destructors",
    [EVENT_EXIT_FINISHED] = "exit-finished",
};
static const char *const destructor_runs[] = {[RUN_REGISTERED] = "registered",
                                              [RUN_FUNCTIONS] = "functions",
                                              [RUN_THREAD_LOCAL] = "thread-local"};

const struct enum_names ending_names = ENUM_NAMES(endings);
const struct enum_names clock_names = ENUM_NAMES(clocks);
const struct enum_names event_names = ENUM_NAMES(events);
const struct enum_names destructor_run_names = ENUM_NAMES(destructor_runs);

bool step_is_of_runtime(const struct step *step) {
    return step->event == EVENT_STARTED || step->event == EVENT_STOPPED;
}

const char *step_runtime_name(const struct step *step) {
    return text_or(step->runtime, step->api);
}

static void free_live(struct live_counts *live) {
    if (!live)
        return;
    list_each (type, &live->types)
        list_free(&type->counts);
    list_free(&live->types);
    free(live);
}

static void free_unfinished_exit(struct unfinished_exit *state) {
    if (!state)
        return;
    stack_free_box(state->destructor);
    list_each (thread, &state->threads)
        stack_free_box(thread->stack);
    list_free(&state->threads);
    list_free(&state->stopped);
    free(state);
}

void process_free(struct process *process) {
    list_each (step, &process->timeline)
        stack_free_box(step->stack);
    list_free(&process->timeline);
    list_free(&process->handles);
    list_free(&process->untracked);
    list_free(&process->limits);
    free_live(process->live);
    memory_use_free(process->memory);
    free(process->heap);
    free_unfinished_exit(process->unfinished_exit);
    free(process);
}
