/* A leaked handle also outlives its scope, and a leak in a loop also grows. Such a finding is a
 * symptom, and is told, suppressed and baselined as part of the leak. */
#ifndef HANDLESAN_SYMPTOMS_H
#define HANDLESAN_SYMPTOMS_H

#include <jansson.h>

/* Moves each symptom in the list into the `symptoms` of its leak. All have been worded. */
void symptoms_fold(json_t *findings);
/* Undoes that in a saved report's list, which may be of any shape, so that it is judged afresh. */
void symptoms_unfold(json_t *findings);

#endif
