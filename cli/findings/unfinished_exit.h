/* How far a process had got that began to exit and did not finish. It is no finding. */
#ifndef HANDLESAN_UNFINISHED_EXIT_H
#define HANDLESAN_UNFINISHED_EXIT_H

#include "cli/findings/subject.h"

/* Sets unfinished_exit in the entry of such a process, and leaves any other alone. */
void unfinished_exit_find(const struct subject *subject);

#endif
