/* Most calls are of the same few functions, in a process where nothing unusual has happened: the
 * ledger has room, no runtime has stopped, the exit has not begun. Testing each of those on every
 * call is dear. So whoever changes one of them ends the era, and a thread or a binding that has
 * passed the tests notes the era in which it did. While that era lasts, they need no repeating.
 *
 * Change the fact first, and then end the era. Read the era first, and then test the facts. */
#ifndef HANDLESAN_ERA_H
#define HANDLESAN_ERA_H

#include <stdatomic.h>
#include <stdint.h>

/* What a thread has noted before it has passed the tests. No era has this number. */
#define HS_NO_ERA UINT64_MAX

/* The word lies in a page that fork fills with zeros, and 0 is no era either. */
extern _Atomic uint64_t *hs_era_word __attribute__((visibility("hidden")));

static inline uint64_t hs_era(void) {
    return atomic_load_explicit(hs_era_word, memory_order_acquire);
}

/* Begins an era with a number that neither this process nor an ancestor has had. Safe at any time.
 */
void hs_end_era(void);

#endif
