/* Frames and stacks. docs/report-format.md explains each field that appears in the JSON. */
#ifndef HANDLESAN_MODEL_STACK_H
#define HANDLESAN_MODEL_STACK_H

#include "cli/model/values.h"
#include "cli/symbols/module_state.h"
#include "common/ledger_format.h"

/* Whose code a frame is. */
enum layer {
    LAYER_PROGRAM,
    LAYER_RUNTIME,
    LAYER_SYSTEM,  /* the C library and the loader */
    LAYER_STARTUP, /* it only starts the program or the thread */
    /* Under Python: an installed extension module, and the package around it. */
    LAYER_BINDING,
    LAYER_INTERPRETER, /* Python itself, its standard library and its test runner */
    LAYER_OTHER,
};

/* Code that comes with the user's language, and that a report folds. It stays in LAYER_PROGRAM,
 * because stored fingerprints are made from the layers. */
enum language_part { PART_OF_NONE, PART_OF_STANDARD_LIBRARY, PART_OF_INTERPRETER, PART_OF_OTHER };

enum language { LANGUAGE_NATIVE, LANGUAGE_PYTHON, LANGUAGE_OTHER };

enum module_state { MODULE_FOUND, MODULE_MISSING, MODULE_CHANGED, MODULE_OTHER };

/* The lines around a frame's line. */
struct source_quote {
    uint64_t first; /* the number of the first line */
    text_list lines;
    const struct saved_form *saved;
    bool is_newer; /* the file was changed after the module was built */
    uint8_t padding[7];
};

/* A report has one copy of each distinct frame, which all of its stacks share. So a frame never
 * changes: to alter one, copy it and intern the copy. */
struct frame {
    const char *function; /* demangled */
    /* A better name to show: the short one in a runtime's C++ namespace, or the qualified one of a
     * Python method or nested function. */
    const char *brief;
    const char *call_key; /* of a Python frame: see cli/analysis/python/outline.h */
    const char *file;
    const char *path; /* of the file, from the repository's root */
    const char *module, *build_id;
    const struct source_quote *source;
    const struct saved_form *saved;
    uint64_t line; /* 0 if unknown */
    uint64_t offset;
    enum layer layer;
    enum language language;
    enum language_part part_of;
    enum module_state module_state;
    enum debug_problem debug_problem;
    bool is_inlined, is_tail_call;
    bool is_unfolded;        /* it is a runtime's, and the text report still shows it */
    bool has_inferred_layer; /* the layer follows from its neighbours, and not from its module */
    bool is_wrapper;         /* a Python function that only returns what it calls for */
    uint8_t padding[7];
};

typedef LIST(const struct frame *) frame_list;

static inline bool frame_has_line(const struct frame *frame) {
    return has_text(frame->file) && frame->line;
}

/* The text of the frame's own line, or NULL if the report does not quote it. */
const char *frame_source_line(const struct frame *frame);

/* Whether they have the same function, file and line, or without lines the same offset. */
bool frames_are_one_line(const struct frame *one, const struct frame *other);
/* A text that is the same for such frames of one module. The caller frees it. */
char *frame_line_key(const struct frame *frame);

/* Each returns the pool's copy. The strings in the argument must already be the pool's. */
const struct frame *frame_intern(struct pool *pool, const struct frame *frame);
const struct source_quote *source_quote_intern(struct pool *pool, const struct source_quote *quote);

enum stack_role {
    ROLE_NONE,
    ROLE_CREATED,
    ROLE_RETAINED,
    ROLE_RELEASED,
    ROLE_USED,
    ROLE_DESTROYED,
    ROLE_TEARDOWN,
    ROLE_OWN_CONTEXT,  /* it made the context that the handle belongs to */
    ROLE_USED_CONTEXT, /* it made the context that the handle was used in */
    ROLE_OTHER,
};

enum phase {
    PHASE_NONE,
    PHASE_STARTUP,
    PHASE_MAIN,
    PHASE_EXIT,
    PHASE_DLCLOSE,
    PHASE_THREAD_EXIT,
    PHASE_UNWINDING,
    PHASE_OTHER,
};

/* How much of the recorded stack `frames` holds. */
enum stack_extent {
    STACK_WHOLE,
    STACK_CALLER_ONLY, /* the nearest caller's module and offset, with no name */
    STACK_ENTRY_POINT, /* no call was recorded: its one frame is a destructor's entry point */
};

struct stack {
    enum stack_role role;
    enum phase phase;
    enum stack_extent extent;
    enum ledger_destructor destructor_kind;
    const char *call, *library; /* the hooked function, and the file that defines it */
    const char *destructor;     /* what the call ran in: "a static destructor of libplugin.so" */
    const char *heading;        /* from cli/wording */
    uint64_t thread;            /* 0 if unknown, or if there were several */
    uint64_t count;
    frame_list frames; /* innermost first */
    /* Under Python, `frames` has the script's frames in place of the interpreter's, and this has
     * the native stack, which stored suppressions and fingerprints refer to. Otherwise it is empty.
     */
    frame_list native_frames;
    bool is_cut;         /* frames of the program were left out */
    bool is_candidate;   /* a retain that may have a release after all */
    bool is_first_sight; /* the handle was first seen in this call, which did not create it */
    const struct saved_form *saved;
};

typedef LIST(struct stack) stack_list;

extern const struct enum_names layer_names, language_names, language_part_names, module_state_names,
    debug_problem_names, role_names, phase_names;

enum phase phase_of(enum ledger_phase phase);

/* An empty frame for an index past the last, or for a NULL stack. */
const struct frame *stack_frame(const struct stack *stack, size_t index);
/* The hooked function as users' stored files name it, in fingerprints and suppressions. */
const char *stack_stored_call(const struct stack *stack);
/* Whether Python made the call: a script, or the interpreter as it shut down. */
static inline bool stack_is_python(const struct stack *stack) {
    return stack && stack->native_frames.count > 0;
}
/* The stack as it is without Python frames. It shares the frames, so do not free it. */
struct stack stack_as_native(const struct stack *stack);

/* Keeps the first `count` frames. */
void stack_cut(struct stack *stack, size_t count);
/* Keeps the innermost `depth` frames of each language, so that a framework's many native frames do
 * not push out the script's. The stack may be NULL. */
void stack_limit(struct stack *stack, size_t depth);

struct stack stack_copy(const struct stack *stack);
/* Moves the stack to the heap, for a member that may be NULL. */
struct stack *stack_box(struct stack stack);
void stack_free(struct stack *stack);
/* For what stack_box returned, or NULL. */
void stack_free_box(struct stack *stack);

#endif
