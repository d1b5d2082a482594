/* The ledger: the memory-mapped file in which the shim keeps one process's state for the command.
 *
 * A ledger is a header followed by records, in segments of LEDGER_SEGMENT bytes. A record never
 * spans segments, and a size of 0 means that the rest of the segment is unused. A record's id is
 * its file offset divided by 8; id 0 means "none". The writer fills a record and stores its kind
 * last, so a reader skips LEDGER_BLANK. A reader must also expect that any id may name no valid
 * record, because the writer may be running, or may have been killed between two stores.
 *
 * A member that is marked "text" holds the id of a ledger_text. The layout is private to one
 * build. */
#ifndef HANDLESAN_LEDGER_FORMAT_H
#define HANDLESAN_LEDGER_FORMAT_H

#include "common/ledger_incidents.h"
#include "common/ledger_limits.h"
#include "common/ledger_obstacles.h"
#include "common/ledger_records.h"

#include <stdint.h>

#define LEDGER_MAGIC "handlesan-ledger" /* fills ledger_header.magic, with no terminator */
#define LEDGER_SUFFIX ".ledger"

enum {
    LEDGER_SEGMENT = 256 * 1024,
    LEDGER_MAX_SEGMENTS = 16384,
    LEDGER_MAX_DEPTH = 256,
    LEDGER_MAX_PYTHON_DEPTH = 128, /* the innermost are kept, whatever `depth` is */
    LEDGER_MIN_DEPTH = 32,         /* the least `depth`, so that fingerprints do not depend on it */
};

enum ledger_ending {
    LEDGER_NOT_ENDED, /* running, or killed by a signal */
    LEDGER_RETURNED,  /* main returned or the last thread ended, and every destructor has run */
    LEDGER_EXITED,    /* exit() was called, which skips locals; every other destructor has run */
    LEDGER_CUT_SHORT, /* _exit or quick_exit: no destructor has run */
    LEDGER_EXECED,
    LEDGER_ENDING_COUNT,
};

/* What kept CPython from freeing all of its objects. It is known only once exit has finished. */
enum ledger_python_ending {
    LEDGER_PYTHON_FINALISED,    /* nothing did, or the process has no interpreter */
    LEDGER_PYTHON_LEFT_THREADS, /* it was finalised while another of its threads was unfinished */
    LEDGER_PYTHON_UNFINALISED,
    LEDGER_PYTHON_FROZEN, /* it was finalised after gc.freeze() */
};

enum ledger_phase {
    LEDGER_STARTUP,
    LEDGER_MAIN,
    LEDGER_EXIT,
    LEDGER_DLCLOSE,
    LEDGER_THREAD_EXIT,
    LEDGER_UNWINDING,
    LEDGER_PHASE_COUNT,
};

/* Why the shim stopped tracking. From then on, a handle that looks alive may have been released. */
enum ledger_loss {
    LEDGER_NO_LOSS,
    LEDGER_NO_SPACE,  /* the file could not be made or grown; see loss_errno */
    LEDGER_NO_MEMORY, /* no private memory for an index */
    LEDGER_REENTERED, /* a signal handler called a hook while its thread was updating the ledger */
    LEDGER_LOSS_COUNT,
};

enum { LEDGER_POINTS = 64 };

/* How far a process had got: by CLOCK_REALTIME, and by the sum of its threads' `calls`. */
struct ledger_progress {
    uint64_t time_ns, calls;
};

/* The time axis of the growth series. It ticks at each checkpoint or, until the first checkpoint,
 * at each creation. Point N covers the ticks from N * stride up to the next point's; the last may
 * be partial. When all LEDGER_POINTS are used, neighbours merge and the stride doubles. */
struct ledger_history {
    uint64_t ticks, stride;
    uint32_t points;
    uint32_t has_checkpoints;
    ledger_id name;    /* text: of the first checkpoint, or the `checkpoint-on` call; or 0 */
    uint32_t is_timed; /* `checkpoint-every` makes checkpoints */
    struct ledger_progress began[LEDGER_POINTS]; /* at each point's first sample */
};

/* What the heap library has done in this process. */
struct ledger_heap {
    uint64_t interval; /* the mean bytes between samples; 0 until there is one */
    uint64_t samples;
    uint64_t quarantined, let_go; /* blocks that entered and left the quarantine */
    uint64_t has_hooked_calls;    /* a hook was called, so not only the heap is tracked */
};

/* A process above this one that has the same executable. */
struct ledger_ancestor {
    int32_t pid;       /* 0 if there is none */
    ledger_id command; /* text, like the header's */
};

enum { LEDGER_ANCESTORS = 4 };

struct ledger_header {
    char magic[16]; /* stored last: a file that is empty or all zero here is still being made */
    char build[48]; /* HANDLESAN_BUILD of the writer */
    char host[72];
    uint64_t started; /* field 22 of /proc/PID/stat, which tells a reused pid apart; 0 if unknown */
    uint64_t created_ns; /* CLOCK_REALTIME when the ledger was made */
    int32_t pid;
    int32_t rank;      /* MPI or Slurm rank, or -1 */
    ledger_id command; /* text: the arguments, each followed by a NUL */
    uint32_t segments; /* how many are in use */
    uint32_t ending;   /* enum ledger_ending */
    int32_t status;    /* the program's own exit status, once it has ended */
    uint32_t phase;    /* LEDGER_STARTUP, LEDGER_MAIN or LEDGER_EXIT */
    uint32_t loss;     /* enum ledger_loss */
    int32_t loss_errno;
    uint32_t descendant;        /* under bare LD_PRELOAD: not the first process of its tree */
    uint32_t took_part_in_fork; /* fork made it, with no exec since, or has copied it */
    uint16_t is_forked;         /* fork made it, with no exec since */
    uint16_t is_undumpable;     /* the kernel would refuse it a core, as after setuid */
    uint64_t limits;            /* bit N is set once the `enum ledger_limit` N has been reached */
    uint32_t python_ending;     /* enum ledger_python_ending */
    uint16_t is_made_at_exit;   /* under bare LD_PRELOAD, only to name what went unchecked */
    uint16_t has_python;        /* a site was recorded while an interpreter was known */
    struct ledger_history history;
    struct ledger_history heap_history; /* the same for heap samples */
    struct ledger_progress end; /* when the process began to exit, or called _exit; or zeros */
    struct ledger_heap heap;
    struct ledger_ancestor ancestors[LEDGER_ANCESTORS]; /* the parent first, with no gap */
    /* It ticks once before a worker's first task, and then after each. It has no `began`. */
    struct ledger_history task_history;
    uint64_t calls_at_last_task;
    uint64_t has_asked_for_task; /* its last wait was for the same semaphore as its first */
};

struct ledger_text {
    struct ledger_record record;
    uint32_t length; /* a NUL follows, which is not counted */
    char bytes[];
};

enum ledger_type_flag {
    LEDGER_TYPE_COUNTED = 1 << 0, /* has retain and release calls */
    LEDGER_TYPE_CACHED = 1 << 1,  /* higher runtimes keep handles of this type in caches */
    /* Some may have ended unseen. Only the check at exit marks which, as LEDGER_HANDLE_UNPROVEN. */
    LEDGER_TYPE_UNPROVEN = 1 << 2,
    LEDGER_TYPE_CONTEXT = 1 << 3, /* see HS_CONTEXT */
    LEDGER_TYPE_DEVICE = 1 << 4,  /* see HS_DEVICE */
    LEDGER_TYPE_MAPPING = 1 << 5, /* see HS_MAPPED */
};

struct ledger_type {
    struct ledger_record record;
    uint32_t flags;
    ledger_id api, name; /* text */
    ledger_id runtime;   /* text: the name of the annotated runtime that it belongs to, or 0 */
    uint32_t unused;
    uint64_t created, destroyed; /* add the threads' counts to these */
    uint64_t peak;
};

/* One thread's creations and destructions of a frequently used type, not yet added to the type's
 * own record. Counting per thread keeps threads from contending for one cache line. */
struct ledger_count {
    ledger_id type;
    /* For the writer: how many more may be created before the type's peak must be checked. */
    uint32_t room;
    uint64_t created, destroyed;
};

enum { LEDGER_COUNT_BITS = 4 };

/* One thread's counts. The record passes to another thread when that one ends. */
struct ledger_counts {
    struct ledger_record record;
    uint32_t unused;
    struct ledger_count counts[1 << LEDGER_COUNT_BITS];
};

enum ledger_module_flag {
    LEDGER_MODULE_PROGRAM = 1 << 0,
    LEDGER_MODULE_DLOPENED = 1 << 1,
    /* It is not the C or C++ library, and has code that runs at exit. */
    LEDGER_MODULE_HAS_DESTRUCTORS = 1 << 2,
    LEDGER_MODULE_DRIVER = 1 << 5, /* see hs_claim_drivers */
};

struct ledger_module {
    struct ledger_record record;
    uint32_t flags;
    ledger_id path;     /* text, absolute */
    ledger_id build_id; /* text, in hexadecimal; 0 if it has none */
    ledger_id api;      /* text: the runtime that it is part of; 0 for the program's own code */
    ledger_id opener;   /* module: the one that named it in dlopen; set only for a bare preload */
};

/* `offset` is an address in the module's ELF file that lies inside the call instruction (the return
 * address less one), ready to look up. With no module it is a raw address: generated code. */
struct ledger_frame {
    uint64_t offset;
    ledger_id module;
    uint32_t unused;
};

enum ledger_destructor {
    LEDGER_NO_DESTRUCTOR,
    LEDGER_STATIC_DESTRUCTOR, /* of a C++ object */
    LEDGER_ATEXIT_HANDLER,
    LEDGER_FINI_FUNCTION, /* __attribute__((destructor)) */
    LEDGER_THREAD_LOCAL_DESTRUCTOR,
    LEDGER_DESTRUCTOR_COUNT,
};

/* A call of a Python function that has not returned. */
struct ledger_python_frame {
    ledger_id function; /* text: its plain name, as in a traceback */
    ledger_id file;     /* text: an absolute path, or a name such as "<string>" */
    uint32_t line;      /* 0 if unknown */
    /* How far `line` is below the function's first line, up to UINT16_MAX. */
    uint16_t line_in_function;
    /* The index of a native frame in the run of the interpreter's frames that executes it, or the
     * site's `depth` if the native stack was cut before that. It never falls from frame to frame.
     */
    uint16_t position;
};

/* One hooked function, called from one stack in one phase. The shim's own frames are left out. */
struct ledger_site {
    struct ledger_record record;
    uint8_t phase;      /* enum ledger_phase */
    uint8_t destructor; /* enum ledger_destructor */
    uint16_t depth;
    ledger_id call;    /* text: the function's symbol, which may be mangled */
    ledger_id library; /* the module that defines it */
    /* The destructor's entry point; offset 0 if only its module is known. It is missing from
     * `frames` when it reached the hooked function by a tail call. */
    struct ledger_frame destructor_entry;
    uint32_t python_depth;
    /* The shim can read this process's Python frames, so a `python_depth` of 0 means that the
     * thread was running no Python code. */
    uint32_t is_python_read;
    struct ledger_frame frames[]; /* innermost first; the Python frames follow, in the same order */
};

static inline const struct ledger_python_frame *
ledger_python_frames(const struct ledger_site *site) {
    return (const struct ledger_python_frame *)(site->frames + site->depth);
}

/* A reference to a handle record. Records are recycled, so it is valid only while the record has
 * this generation. */
struct ledger_link {
    ledger_id handle;
    uint32_t generation;
};

enum ledger_state {
    LEDGER_VACANT,   /* the record is not in use */
    LEDGER_OWNED,    /* the program holds `references` references: the only state that can leak */
    LEDGER_BORROWED, /* alive, but not the program's to end; see `owner`, if that is set */
    LEDGER_ADOPTED,  /* its creation was not seen, so its owner is not known */
    LEDGER_RELEASED, /* the last reference is gone; dependents or callbacks may still hold it */
    LEDGER_DEAD,
    LEDGER_STATE_COUNT,
};

/* How a handle is related to its parent. */
enum ledger_relation {
    LEDGER_UNRELATED,
    LEDGER_BELONGS_TO,     /* made in the parent, with no rule on their order */
    LEDGER_DIES_WITH,      /* ending the parent ends it too */
    LEDGER_KEEPS_ALIVE,    /* the parent is held for as long as it lives */
    LEDGER_MUST_PRECEDE,   /* the API forbids ending the parent first */
    LEDGER_SHOULD_PRECEDE, /* ending the parent first is allowed, and leaves it unusable */
    LEDGER_NOT_FREED_WITH, /* the same, and its memory stays allocated */
    LEDGER_HOLDS,          /* the reverse, in a ledger_parent only: see hs_hold */
    LEDGER_DELAYS_FREEING, /* the parent may end first, but is freed only with it */
    LEDGER_RELATION_COUNT,
};

enum ledger_handle_flag {
    LEDGER_HANDLE_CREATION_SEEN = 1 << 0, /* `created` made it; else it was first seen there */
    LEDGER_HANDLE_IGNORED = 1 << 1,       /* by handlesan_ignore or handlesan_disable */
    LEDGER_HANDLE_UNPROVEN = 1 << 2,      /* code that no hook sees could have ended it */
    /* Made by a runtime: inside a hooked call of a higher layer, or with none of the program's code
     * on the stack. If it was made for a higher layer's handle, `owner` is that handle, and stays
     * set after that one ends. */
    LEDGER_HANDLE_INTERNAL = 1 << 3,
    /* Made by a higher runtime's library on behalf of a program's object that has no hooks, as
     * libsycl makes a cl_command_queue for a sycl::queue. */
    LEDGER_HANDLE_MANAGED = 1 << 4,
    LEDGER_HANDLE_OUTLIVED = 1 << 5, /* it was alive at the end of its scope */
    LEDGER_HANDLE_SHARED = 1 << 6,   /* another thread than its creator has used it */
    /* It is memory that its context did not free, and `ended` is the call that ended the context.
     */
    LEDGER_HANDLE_STRANDED = 1 << 7,
    /* Every part of the process gets this same handle, and one release ends it for all. So none of
     * them has to release it. */
    LEDGER_HANDLE_PROCESS_WIDE = 1 << 10,
    /* A library made it during a call on `owner`, but perhaps for itself, as it loads a kernel. */
    LEDGER_HANDLE_LIBRARY_MAY_KEEP = 1 << 9,
    /* It is memory that the host can reach only while it is mapped, as coarse-grained SVM is. */
    LEDGER_HANDLE_NEEDS_MAPS = 1 << 11,
    /* It is a context that wraps a lower runtime's, so another context may be the same one. */
    LEDGER_HANDLE_ALIAS = 1 << 12,
    /* What the scan at exit found. A leak with none of these was not scanned for. */
    LEDGER_HANDLE_KEPT = 1 << 13,
    LEDGER_HANDLE_LOST = 1 << 14,
    LEDGER_HANDLE_IN_DOUBT = 1 << 15,
};

struct ledger_handle {
    struct ledger_record record;
    uint8_t state;    /* enum ledger_state */
    uint8_t relation; /* enum ledger_relation */
    uint16_t flags;
    uint32_t generation;
    ledger_id type;
    uint64_t address;
    uint64_t bytes;
    uint32_t references;
    uint32_t thread;   /* the creating thread's number */
    ledger_id created; /* site */
    ledger_id ended;   /* site that ended it or took it over */
    ledger_id scope;   /* text */
    /* 0 if it was never retained. With LEDGER_SHARED_STEPS, the rest is the id of its last
     * ledger_step. Otherwise it counts the retains and releases so far, which orders its tallies.
     */
    uint32_t steps;
    /* References that the program took less those that it gave up, not counting a runtime's own
     * calls. If that is not above 0, the remaining references are held by `owner` or by a
     * runtime. */
    int32_t own_references;
    union {
        uint32_t ended_thread; /* the number of the thread that made the call at `ended` */
        ledger_id held_by;     /* if it is kept: a variable, or 0 if that went unrecorded */
        uint32_t obstacle;     /* if it is in doubt: enum ledger_obstacle */
    };
    struct ledger_link parent;
    struct ledger_link owner; /* the handle that took it over, or that it was made for */
};

/* The name that the program has given a handle. The record is used again once that handle's record
 * is recycled, so names take no more room than the handles that have them. */
struct ledger_name {
    struct ledger_record record;
    uint32_t version; /* it rises before `text` changes */
    union {
        struct ledger_link handle; /* readers search by this; all zeros while it changes */
        struct {
            ledger_id no_handle, next_vacant; /* for the writer, while it is not in use */
        };
    };
    char text[LEDGER_MAX_NAME + 1]; /* its last byte is always a NUL */
};

/* A global that leads to a leaked handle, or a thread-local. */
struct ledger_variable {
    struct ledger_record record;
    ledger_id module;
    uint64_t offset; /* in the module's ELF file, or in its block of thread-local variables */
    uint32_t is_thread_local;
    uint32_t unused;
};

/* One more parent of a handle, besides the first, which is in the handle's own record. */
struct ledger_parent {
    struct ledger_record record;
    uint32_t relation; /* enum ledger_relation */
    struct ledger_link handle, parent;
    ledger_id next; /* for the writer only; readers search by `handle` */
    uint32_t unused;
};

/* A step is one retain or release, after the steps that lead up to it. It never changes, and all
 * handles that have had those same calls share it. */
struct ledger_step {
    struct ledger_record record;
    uint8_t is_release;
    uint8_t is_internal; /* the call was a runtime's own */
    uint16_t number;     /* from 1 to LEDGER_MAX_SHARED_STEPS */
    ledger_id previous;  /* 0 for the first */
    ledger_id site;
    uint32_t thread;
    uint32_t unused;
};

enum { LEDGER_MAX_SHARED_STEPS = 16 };
#define LEDGER_SHARED_STEPS (UINT32_C(1) << 31)

/* 0 if the handle has no shared steps. */
static inline ledger_id ledger_last_step(const struct ledger_handle *handle) {
    return handle->steps & LEDGER_SHARED_STEPS ? handle->steps - LEDGER_SHARED_STEPS : 0;
}

/* A tally counts the retains, or the releases, of one live handle from one site. A handle that was
 * never retained has none. Its creation is step 0 and has no tally. Readers skip the tallies of a
 * handle that has shared steps, since the writer has yet to finish copying those into them. */
struct ledger_tally {
    struct ledger_record record;
    uint16_t is_release;
    uint16_t is_internal; /* the calls were a runtime's own */
    struct ledger_link handle;
    ledger_id site;
    uint32_t thread; /* 0 if more than one thread made these calls */
    uint32_t first_step, last_step;
    uint64_t count;
    ledger_id children[2]; /* for the writer only; readers search by `handle` */
};

/* Counts a step in the tally for its site, which starts with a count and a first step of 0. */
static inline void ledger_tally_step(struct ledger_tally *tally, const struct ledger_step *step,
                                     uint32_t number) {
    if (!tally->first_step) {
        tally->is_release = step->is_release;
        tally->is_internal = step->is_internal;
        tally->site = step->site;
        tally->thread = step->thread;
        tally->first_step = number;
    } else if (tally->thread != step->thread) {
        tally->thread = 0;
    }
    tally->count++;
    tally->last_step = number;
}

/* A running thread that has called a hook. A number with no record is a thread that has ended.
 * The thread whose tid is the pid has number 1. */
struct ledger_thread {
    struct ledger_record record;
    uint32_t number; /* 0 while the record is not in use */
    int32_t tid;
    ledger_id call;      /* text: the hooked function that it is inside, or 0 */
    uint32_t exiting;    /* it is the thread that is running the process's exit */
    ledger_id call_site; /* of that call, if it began while the process was exiting */
    uint32_t destructor; /* enum ledger_destructor: the last that the exiting thread began */
    struct ledger_frame destructor_entry;
    uint64_t destructor_object; /* the offset, in that module, of the static that it is for; or 0 */
    ledger_id outermost_call;   /* text: the hooked function that `call` is nested in, or 0 */
    ledger_id threw_site; /* of the last call that an exception has left, in that destructor */
    /* A suspected misuse that the shim cannot prove. It is set during the call that would crash if
     * the misuse were real, and becomes a finding only if the process died of a fault there. */
    struct ledger_incident suspicion;
    struct ledger_incident_threads suspicion_threads;
    struct ledger_name_link suspicion_name;
    /* The hooked calls of all the threads that have had this record, without nested calls. It stays
     * the last member, since the others are reset for a new thread. */
    uint64_t calls;
};

enum ledger_event_kind {
    LEDGER_RUNTIME_STARTED,
    LEDGER_RUNTIME_STOPPED,
    LEDGER_LOADED,
    LEDGER_UNLOADED,
    LEDGER_EXIT_BEGAN,
    LEDGER_DESTRUCTORS_BEGAN, /* one or more of `module`'s, the first of the kind `destructor` */
    LEDGER_EXIT_FINISHED,
    LEDGER_EVENT_KIND_COUNT,
};

/* One step of the teardown timeline. */
struct ledger_event {
    struct ledger_record record;
    uint8_t event; /* enum ledger_event_kind */
    uint8_t phase;
    uint16_t destructor;    /* enum ledger_destructor */
    ledger_id runtime;      /* text: an annotated runtime's name, or 0 */
    uint32_t order;         /* sort by this: the oldest records are reused */
    ledger_id api;          /* text, or 0 */
    ledger_id module, site; /* either may be 0 */
};

struct ledger_amount {
    uint64_t count, bytes;
};

enum ledger_origin_flag {
    LEDGER_ORIGIN_UNPROVEN = 1 << 0,    /* some of its handles may have ended unseen */
    LEDGER_ORIGIN_MANAGED = 1 << 1,     /* see LEDGER_HANDLE_MANAGED */
    LEDGER_ORIGIN_HANDED_OVER = 1 << 2, /* some of its handles were given to an owner */
};

/* An origin: the live handles of one type that were created at one site, not counting ignored ones
 * or a runtime's own. */
struct ledger_origin {
    struct ledger_record record;
    uint32_t flags;
    ledger_id site, type;
    ledger_id series; /* 0 if it has held nothing at any sample */
    /* The origin of the latest DIES_WITH parent or owner of one of these handles, or 0. */
    ledger_id holder;
    struct ledger_amount live;
    /* For heap samples, `holder` is the origin of a handle that their hooked call created, and this
     * is the origin of the HS_WORKSPACE handle that the latest sample was attributed to. Either may
     * be 0. */
    ledger_id workspace;
    ledger_id task_series;          /* the same as `series`, for `task_history` */
    uint64_t ignored, peak_ignored; /* its ignored handles that are alive: now, and at the peak */
    uint64_t peak_ignored_at;       /* how many checkpoints had passed by then */
};

/* An origin's growth series: for each point of the history, the lowest live count and bytes that
 * were sampled during that point. */
struct ledger_series {
    struct ledger_record record;
    uint32_t unused;
    struct ledger_amount lows[LEDGER_POINTS];
};

/* Residue: the heap samples from one site that were allocated while a handle of `type` was alive,
 * and outlived that handle. Time is counted in `ends`, the number of such handles that have ended.
 * Point N is the least that was left after any of the ends from N * stride up to the next point's.
 * All residues of a type have the same `ends` and `stride`. */
struct ledger_residue {
    struct ledger_record record;
    ledger_id site, type;
    uint32_t unused;
    uint64_t ends, stride; /* `ends` is 0 while the series is changing */
    struct ledger_amount lows[LEDGER_POINTS];
};

/* Why the shim took a library for a tracer, profiler or layer, whose own calls it does not check.
 */
enum ledger_tool {
    LEDGER_NO_TOOL,
    LEDGER_PRELOADED_TOOL, /* the program had not linked or opened it */
    LEDGER_WRAPPING_TOOL,  /* it defines the runtime's functions, or dlsym */
    LEDGER_OPENED_TOOL,    /* the runtime or another tool opened it */
    LEDGER_TOOL_COUNT,
};

/* A runtime that was loaded but could not be hooked, or a tool's calls of one. */
struct ledger_untracked {
    struct ledger_record record;
    ledger_id api, module_path, reason; /* text; a tool has no reason */
    uint32_t tool;                      /* enum ledger_tool */
};

_Static_assert(sizeof(struct ledger_header) % 8 == 0, "records start on a word");
_Static_assert(sizeof(struct ledger_site) == 40 && sizeof(struct ledger_frame) == 16 &&
                   sizeof(struct ledger_python_frame) == 16,
               "sites are compared as bytes, so they have no padding");

#endif
