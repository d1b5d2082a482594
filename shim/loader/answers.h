/* Remembers what hs_look_up has answered, so that a dlsym which is repeated needs neither the
 * loader's lock nor a search. A generated stub may look its function up on every call.
 *
 * An answer holds only while hs_is_up_to_date, which the caller must check. */
#ifndef HANDLESAN_LOADER_ANSWERS_H
#define HANDLESAN_LOADER_ANSWERS_H

#include "shim/loader/dlsym_lookup.h"

/* Fills in the lookup's `wrapper`, if the same caller has made it before. Needs no lock. */
bool hs_recall_answer(struct hs_lookup *lookup);

/* Call these under the loader's lock. */
void hs_remember_answer(const struct hs_lookup *lookup);
void hs_forget_answers(void);

#endif
