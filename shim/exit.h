/* Sees the process out: notes how it ends, and under bare LD_PRELOAD has it reported. */
#ifndef HANDLESAN_EXIT_H
#define HANDLESAN_EXIT_H

/* Call before any constructor. Exit handlers run last in, first out, and the loader's, which runs
 * every library's destructors, is added only after those. */
void hs_watch_exit(void);

#endif
