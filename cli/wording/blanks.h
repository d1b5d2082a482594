/* Sentences with blanks, such as "{call} used {handle}". */
#ifndef HANDLESAN_WORDING_BLANKS_H
#define HANDLESAN_WORDING_BLANKS_H

#include "cli/wording/dialect.h"

/* What fills each blank. A member's name is the word in the braces. NULL fills in nothing. */
struct blanks {
    struct pool *pool;
    enum dialect dialect; /* it chooses a phrase's form, and fills the blanks of `struct terms` */
    const char *call;     /* the call at fault */
    const char *maker, *ender; /* the calls that created and destroyed the handle */
    const char *taker;         /* the call that took it over */
    const char *type, *api;
    const char *each;     /* "it" for one handle, or "each" */
    const char *releaser; /* " with clReleaseEvent", if such a call is known */
    const char *handle;   /* "the cl_mem (opencl)" */
    const char *other;    /* its owner's type */
    const char *context;  /* "context", or what the API has in place of one */
    const char *ended;    /* the verb for what happened to its owner */
    const char *cause;    /* a clause that says why it was no longer the program's */
    const char *offset;   /* "256 bytes into " */
    const char *runtime;  /* the runtime's name */
    /* For a call after a runtime's teardown: */
    const char *on_handle;      /* " was called", or " was given the cl_mem" */
    const char *outcome;        /* ", and failed" */
    const char *library;        /* the runtime's file */
    const char *first, *second; /* the modules whose destructors held the teardown, and the call */
    const char *late_code;      /* "destructor" or "atexit handler" */
};

/* Returns the pool's copy. What fills a blank is never searched for blanks itself. */
const char *fill_in(const struct blanks *blanks, const char *sentence);

/* Fills in the dialect's form of the phrase, and adds it to the finding's hints if there is one:
 * ADD_HINT(finding, blanks, "Free it.", .python = "Drop it.") */
#define ADD_HINT(finding, blanks, ...)                                                             \
    add_hint(finding, blanks, (struct phrase){.native = __VA_ARGS__})
void add_hint(struct finding *finding, const struct blanks *blanks, struct phrase phrase);

/* The same, for a hint that says how to accept the finding. Write it so that it also reads well at
 * the end of a report on several findings. */
#define ADD_ACCEPTANCE(finding, blanks, ...)                                                       \
    add_acceptance(finding, fill_in(blanks, phrase_in((blanks)->dialect,                           \
                                                      (struct phrase){.native = __VA_ARGS__})))
void add_acceptance(struct finding *finding, const char *sentence);

/* How to accept a handle that the program can name, and one that it cannot. */
#define IGNORE_IF_KEPT "If a handle is kept on purpose, {ignore}{from_header}."
#define DISABLE_IF_KEPT "If an object is kept on purpose, {disable}{from_header}."

#endif
