/* The scopes of include/handlesan.h. They nest, and each thread has its own. */
#ifndef HANDLESAN_SCOPES_H
#define HANDLESAN_SCOPES_H

#include "shim/life.h"

void hs_begin_scope(const char *name);
size_t hs_end_scope(void);
void hs_pause_scope(void);
void hs_resume_scope(void);

/* Puts a new life in the thread's innermost scope. Inside an update, with no lock held. */
void hs_add_to_scope(struct hs_tracker *tracker, struct hs_life_ref ref);

/* Ends the scopes that a thread leaves open, with no verdict. */
void hs_abandon_scopes(void);

#endif
