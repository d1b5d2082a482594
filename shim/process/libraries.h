/* Tells the run's journal which libraries the process has loaded. The command looks in those for a
 * statically linked runtime, and for the use of a library that has no rows. */
#ifndef HANDLESAN_PROCESS_LIBRARIES_H
#define HANDLESAN_PROCESS_LIBRARIES_H

/* Adds the libraries after this load order. It leaves out a plugin that is loaded again in the same
 * way, and one in which the command is certain to find nothing. Call it under the loader's lock. */
void hs_journal_libraries_after(unsigned load_order);

#endif
