/* Reads the bytes that a process held over its run, and their peak. */
#ifndef HANDLESAN_ANALYSIS_PROCESSES_MEMORY_H
#define HANDLESAN_ANALYSIS_PROCESSES_MEMORY_H

#include "cli/analysis/subject.h"

/* Sets the process's `memory`, if any of its handles had a size. Only the locations need symbols,
 * so they are left out unless the subject is plotted. */
void memory_add(const struct subject *subject);

#endif
