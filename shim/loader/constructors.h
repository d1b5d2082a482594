/* Runs the shim before the constructors of a library that does not call the shim's __gmon_start__.
 * One that was linked with -init or -nostartfiles does not, and nor does any library in a program
 * that was built with -pg.
 *
 * While the loader is mapping such a library, the shim points its DT_INIT or DT_INIT_ARRAY at an
 * entry of its own. The entry has the library bound, and then runs the constructors. Call these
 * under the loader's lock. */
#ifndef HANDLESAN_CONSTRUCTORS_H
#define HANDLESAN_CONSTRUCTORS_H

#include "shim/modules/modules.h"

/* Call it when a dlopen has yet to map anything. hs_modules cannot tell which libraries are new,
 * since another thread may have closed one since the last scan. */
void hs_note_end_of_list(void);

/* Intercepts the constructors of each newly mapped library that refers to a hooked function, or to
 * dlsym if `minds_dlsym` is set. `bind` runs before them, and must call hs_restore_constructors. */
void hs_intercept_constructors(bool minds_dlsym, void (*bind)(void));

/* Gives each library its own dynamic section back. Call it once hs_modules is up to date. */
void hs_restore_constructors(void);

/* Whether some constructors are intercepted, and so no library of this load has run unbound. */
bool hs_has_intercepted_constructors(void);

/* Whether such a library was mapped since hs_restore_constructors, even one with no constructor.
 * Needs no lock. */
bool hs_has_unbound_library(void);

/* Whether the loader runs any code of the module's as it loads it. */
bool hs_has_constructors(const struct hs_module *module);

#endif
