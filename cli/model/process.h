/* One process of a report. docs/report-format.md explains each field that appears in the JSON. */
#ifndef HANDLESAN_MODEL_PROCESS_H
#define HANDLESAN_MODEL_PROCESS_H

#include "cli/model/memory.h"
#include "cli/model/stack.h"
#include "cli/symbols/inspect.h"

enum ending {
    ENDED_NONE,
    ENDED_UNKNOWN,
    ENDED_RUNNING,
    ENDED_EXIT,
    ENDED_SIGNAL,
    ENDED_EXEC,
    ENDED_OTHER,
};

/* What a series is measured against: checkpoints, creations, destroyed handles of one type, or a
 * worker's tasks. */
enum clock { CLOCK_NONE, CLOCK_CHECKPOINT, CLOCK_CREATION, CLOCK_HANDLE, CLOCK_TASK, CLOCK_OTHER };

struct handle_count {
    const char *api, *type;
    uint64_t created, destroyed, live, peak;
    const struct saved_form *saved;
};

struct live_type {
    const char *api, *type;
    uint64_t most;
    count_list counts;
    const struct saved_form *saved;
};

/* How many handles of each type were alive as the process ran. */
struct live_counts {
    LIST(struct live_type) types; /* the most numerous */
    uint64_t types_omitted;
    enum clock clock;
    uint64_t stride;
    const struct saved_form *saved;
};

struct heap_summary {
    uint64_t interval, samples, quarantined, let_go;
    uint64_t suggested_interval; /* 0 if there were enough samples */
    const struct saved_form *saved;
};

/* Why something went unchecked. Each comment names the members of `struct gap` that apply. */
enum gap_kind {
    GAP_STORED,       /* only the saved report's sentence is known */
    GAP_OUT_OF_REACH, /* the shim could not hook a runtime; `text` is its reason, or NULL */
    GAP_LINKED_IN,    /* the runtime is part of the file */
    GAP_PRIVATE_COPY, /* the same, in a library that keeps the runtime to itself */
    GAP_BARRIER,      /* a preloaded library cannot get into the program; `barrier` */
    GAP_SKIPPED,
    GAP_STOPPED_EARLY, /* `loss` and `error` */
    GAP_NO_LEDGER,     /* `error` */
    GAP_NO_FOLDER,     /* `error` */
    GAP_CHANGED_USER,  /* `user` */
    GAP_SHELL, /* a shell was started without handlesan's variables; `text` is its command */
    GAP_JOURNAL_CUT,
    GAP_TOOL,       /* the library was taken for a tracer, profiler or layer; `tool` */
    GAP_UNFOLLOWED, /* a known library that has no rows was used; `sign` and `text` */
};

/* What shows that such a library was used. Each comment says what `text` is. */
enum sign_of_use {
    SIGN_IMPORTED, /* the file that imports its functions */
    SIGN_OPENED,   /* the file that opened it, or "" for the program */
    SIGN_DRIVER,   /* the driver that it opened */
    SIGN_HANDLE,   /* the type of a tracked handle that is made for it */
};

struct gap {
    enum gap_kind kind;
    enum inspect_barrier barrier;
    enum ledger_loss loss;
    enum ledger_tool tool;
    enum sign_of_use sign;
    int error; /* an errno, or 0 */
    unsigned user;
    const char *text;
};

/* Something in the process that no hook could see. */
struct untracked {
    const char *api, *module;
    const char *library; /* the name of a known library that has no rows, such as "OpenGL" */
    struct gap gap;
    const char *reason; /* from cli/wording */
    bool is_incomplete; /* a runtime may have been used unseen; otherwise this is only named */
    const struct saved_form *saved;
};

enum event {
    EVENT_NONE,
    EVENT_STARTED,
    EVENT_STOPPED,
    EVENT_LOADED,
    EVENT_UNLOADED,
    EVENT_EXIT_BEGAN,
    EVENT_DESTRUCTORS,
    EVENT_EXIT_FINISHED,
    EVENT_OTHER,
};

/* What a run of one module's destructors began with. */
enum destructor_run { RUN_NONE, RUN_REGISTERED, RUN_FUNCTIONS, RUN_THREAD_LOCAL, RUN_OTHER };

/* One step of the teardown timeline. */
struct step {
    enum event event;
    enum phase phase;
    enum destructor_run destructors;
    const char *api, *runtime, *module;
    const char *text;    /* from cli/wording */
    struct stack *stack; /* NULL if no call was recorded */
    uint64_t order;
    const struct saved_form *saved;
};

struct thread_state {
    uint64_t number, tid;
    bool is_exiting;
    const char *call;    /* the hooked function that it was in */
    struct stack *stack; /* NULL if it entered that before exit began */
    const struct saved_form *saved;
};

/* How far a process had got that began to exit and did not finish. */
struct unfinished_exit {
    bool has_crashed;
    const char *message;      /* from cli/wording */
    struct stack *destructor; /* the last that began, or NULL */
    text_list stopped;        /* the runtimes that had been shut down */
    LIST(struct thread_state) threads;
    const struct saved_form *saved;
};

struct process {
    uint64_t pid;
    uint64_t run; /* which of the merged runs it was in */
    const char *host, *command;
    const char *name; /* what to call it, if its command would tell a reader nothing; else NULL */
    struct optional_count rank, status;
    enum ending ended;
    uint64_t signal;
    bool is_command; /* `run` started it */
    bool is_tracked; /* it has a ledger */
    bool has_unjudged_leaks;
    bool is_worker;   /* it is a forked copy of a program that was running, or a pool spawned it */
    bool was_stopped; /* that program ended this worker by SIGTERM */
    uint64_t checkpoints;
    const char *checkpoint; /* the name of the first */
    LIST(struct handle_count) handles;
    LIST(struct untracked) untracked;
    LIST(struct step) timeline;
    uint64_t limits_reached; /* a bit for each enum ledger_limit */
    text_list limits;        /* their names: from cli/wording, or as a saved report stored them */
    /* Each of these may be NULL. */
    struct live_counts *live;
    struct memory_use *memory;
    struct heap_summary *heap;
    struct unfinished_exit *unfinished_exit;
    const struct saved_form *saved;
};

extern const struct enum_names ending_names, clock_names, event_names, destructor_run_names;

/* Whether the step starts or stops a runtime, and what sentences call that runtime. */
bool step_is_of_runtime(const struct step *step);
const char *step_runtime_name(const struct step *step);

static inline const char *process_name(const struct process *process) {
    return or_empty(text_or(process->name, process->command));
}

void process_free(struct process *process);

#endif
