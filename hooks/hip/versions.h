/* Which of HIP's definitions the rows are right for. */
#ifndef HANDLESAN_HIP_VERSIONS_H
#define HANDLESAN_HIP_VERSIONS_H

#include "shim/effects.h"

/* See hs_api.fits. */
bool hs_hip_fits(const char *soname, const char *version);

/* Replaces `*function`, which the runtime has just handed out for `name`, with its wrapper. */
void hs_hip_wrap_function(struct hs_call *call, void **function, const char *name);

#endif
