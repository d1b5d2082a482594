/* Keeps the ranks of one job from writing the same report file. */
#ifndef HANDLESAN_RANK_PATHS_H
#define HANDLESAN_RANK_PATHS_H

#include "cli/options.h"

/* In a rank above 0, turns each output such as out.json, which other ranks would write too, into
 * out.rank%r.json. With `announce` it says so on standard error. Rank 0 keeps the name, since a
 * batch script and a job of one task are rank 0 too. */
void rank_paths_separate(struct options *options, bool announce);

#endif
