/* How lives begin. The rest is declared in effects.h. */
#ifndef HANDLESAN_BIRTH_H
#define HANDLESAN_BIRTH_H

#include "shim/effects.h"

/* hs_create in full; see plain.c. */
void hs_create_any(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth);

#endif
