/* Tells the program's own libraries from the tools that stand between the program and a runtime:
 * tracers, profilers and layers.
 *
 * A tool makes calls and keeps references of its own, inside the program's calls and from its own
 * threads, callbacks and destructors. None of those is the program's, so the shim gives a tool the
 * runtime's real functions, and records the program's calls as they enter the tool.
 *
 * Call these under the loader's lock, unless a comment says otherwise. */
#ifndef HANDLESAN_TOOLS_H
#define HANDLESAN_TOOLS_H

#include "shim/modules/modules.h"

/* Whether the module's calls of this API are a tool's. Only `hs_note_interposer` and
 * `hs_review_tools` change the answer. */
bool hs_is_tool(struct hs_module *module, const struct hs_api *api);

/* Whether the module is one of the API's `general_libraries`. Such a library is never a tool or a
 * forwarder. Needs no lock. */
bool hs_is_general_library(const struct hs_module *module, const struct hs_api *api);

/* The tool is getting one of the API's real functions, so the report must name it. */
void hs_note_tool_call(const struct hs_module *tool, const struct hs_api *api);

/* Whether the address is inside a forwarder of this name: see `forwards` in struct hs_role. Needs
 * no lock. */
bool hs_is_in_forwarder(uintptr_t address, const struct hs_api *api, const char *name);

/* The module has looked up one of the API's functions with RTLD_NEXT, as a tracer does. Returns
 * whether that has turned it into a tool. It never does if the module defines none of the API's
 * functions, or if a call of the module's has been tracked. */
bool hs_note_interposer(struct hs_module *module, const struct hs_api *api);

/* The module is looking up one of the API's functions. */
void hs_note_lookup(struct hs_module *module, const struct hs_api *api);
/* Whether a tool has done so. It may then write its own wrappers into the program's GOT, over the
 * shim's. Needs no lock. */
bool hs_has_tool_lookups(void);

/* The library that does the work when `name` is called in `module`: the API's own library if the
 * module only stands in front of that, and else the module itself. Needs no lock. */
struct hs_module *hs_library_behind(struct hs_module *module, const struct hs_api *api,
                                    const char *name, const char *version);

/* The code at `caller` is about to call dlopen for this file, which may have been preloaded. */
void hs_note_opening(const char *file, uintptr_t caller);

/* A library that looked like a tool may turn out to be the program's, as when Python imports one
 * that was preloaded to give it static TLS. This calls hs_rebind_later for each of those. Call it
 * after modules were loaded or opened. */
void hs_review_tools(void);

#endif
