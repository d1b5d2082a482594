/* The shim's side of the heap library (heap/link.h): finds it, starts it or says why not, and puts
 * its samples in the history. */
#ifndef HANDLESAN_HEAP_H
#define HANDLESAN_HEAP_H

#include "heap/link.h"
#include "shim/modules.h"
#include "shim/tracker.h"

/* The library, once it is running; else NULL. */
extern const struct heap_library *hs_heap_library;

/* Whether an option asks for the library. */
bool hs_heap_is_wanted(void);

/* The library's file as the loader was given it, or NULL if it is not preloaded. */
const char *hs_heap_path(void);

/* Under the loader's lock, once the modules are surveyed and the unwinder is ready. The first call
 * starts the library, and each call leads the new modules to it. */
void hs_update_heap(void);

/* For heap_start.c. */
extern const struct heap_listener hs_heap_listener;
void hs_prepare_sampling(const struct hs_module *library);

/* The block at this address is kept on purpose. */
void hs_ignore_block(uintptr_t address);

/* The hooked call that this thread is in has made a handle: what it allocated was for that. */
void hs_claim_samples(const struct hs_origin *maker);

#endif
