/* Turns a ledger's sites into the document's stacks. */
#ifndef HANDLESAN_STACKS_H
#define HANDLESAN_STACKS_H

#include "cli/findings/subject.h"

struct stack_request {
    ledger_id site;
    const char *role;
    const char *lead; /* starts the heading, and the hooked function follows: "created by" */
    uint32_t thread;  /* 0 if unknown */
    uint64_t count;
};

/* A new stack with every recorded frame. It has none if the site leads nowhere. */
json_t *stack_new(const struct subject *subject, struct stack_request request);
/* The same, but it reads no file for its frames: it has only the nearest caller, with no name. */
json_t *stack_unnamed(const struct subject *subject, struct stack_request request);
/* A stack for the last destructor that began, whose one frame is its entry if that is known. */
json_t *stack_of_destructor(const struct subject *subject, enum ledger_destructor kind,
                            struct ledger_frame entry);

/* What reports call the hooked function with this symbol. The caller frees it. */
char *stack_call_name(const char *symbol);

/* Whether any of the program's frames, or the hooked function, is C++. */
bool stack_has_cxx(const json_t *stack);

const char *phase_name(enum ledger_phase phase);

#endif
