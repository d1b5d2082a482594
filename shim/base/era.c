#include "shim/base/era.h"

#include "shim/base/system.h"

static _Atomic uint64_t unwiped, era_count;
HS_HOT_DATA _Atomic uint64_t *hs_era_word = &unwiped;

void hs_end_era(void) {
    *hs_era_word = ++era_count;
}
