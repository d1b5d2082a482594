/* Links the locations that held memory to the findings about them. */
#ifndef HANDLESAN_FILTER_MEMORY_LINKS_H
#define HANDLESAN_FILTER_MEMORY_LINKS_H

#include "cli/model/report.h"

/* Gives each location the first leak or growth of its process whose handles were made by the same
 * call at that line. Call it once the findings are final, since a saved link may lead to one that
 * is now suppressed or merged. */
void memory_link_findings(struct report *report);

#endif
