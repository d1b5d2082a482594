/* The entries of processes[]. */
#ifndef HANDLESAN_PROCESSES_H
#define HANDLESAN_PROCESSES_H

#include "cli/findings/subject.h"

/* Each adds an entry to the document, which owns it. */
json_t *process_add(struct document *document, int pid, struct fate fate);
/* Also sets `subject->process`. */
void process_add_subject(struct subject *subject);

/* `arguments` holds `length` bytes and a NUL; each argument ends in a NUL. */
void process_set_command(json_t *process, const char *arguments, size_t length);

struct untracked {
    const char *api, *module; /* either may be NULL */
    const char *reason;
    bool incomplete; /* a runtime may have been used unseen; else it is only named */
};

void process_add_untracked(struct document *document, json_t *process, struct untracked untracked);

#endif
