/* For an API whose handles need not be unique (HS_MAY_REPEAT). Two Vulkan devices may each have a
 * buffer with the same value, so a call must name its scope: the device whose handles it means. */
#ifndef HANDLESAN_INTERFACE_REPEATS_H
#define HANDLESAN_INTERFACE_REPEATS_H

#include "shim/interface/effects.h"

/* Whether two scopes have ever had live handles of one type and value. Few drivers do that. */
extern atomic_bool hs_has_equal_handles __attribute__((visibility("hidden")));

/* Sets the call's scope: to `scope`, such as a VkDevice, or if that is NO_HANDLE, to the scope of
 * `member`, such as a command buffer. Once `hs_has_equal_handles` is set, every row must call this
 * before its other effects. Until then, only a row that creates or ends a handle needs a scope, and
 * the cheaper hs_within is enough. */
void hs_choose_scope(struct hs_call *call, struct hs_handle scope, struct hs_handle member);

#endif
