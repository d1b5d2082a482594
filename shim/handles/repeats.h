/* Live handles that have the same type and value, which HS_MAY_REPEAT allows. A Vulkan driver may
 * return one VkSampler for two equal requests, and the program must still destroy it twice.
 *
 * A handle's scope here is what its value has a meaning in, such as its VkDevice. Equal handles of
 * one device share a record, whose `references` counts them. Equal handles of two devices get a
 * record each, which is found by the device as well as by the value.
 *
 * Nearly all drivers return unique values, and storing the device in every record would cost
 * memory, and a lock for each use. So a type becomes HS_NUMBERED_PER_PARENT only when two devices
 * first return the same value. An older record has no device, and a call on any device finds it,
 * until another device returns its value too. */
#ifndef HANDLESAN_REPEATS_H
#define HANDLESAN_REPEATS_H

#include "shim/handles/table.h"

/* Call it with the locked place of a handle that the call has just returned. Returns the record of
 * an equal live handle in the same scope, or NULL. If that handle is in another scope, its record
 * is marked with that scope, and `place->record` is cleared so that the new handle gets its own. */
struct hs_record *hs_find_repeated(const struct hs_call *call, struct hs_place *place);

/* Counts one more creation in a record that hs_find_repeated has returned. */
void hs_count_repeat(struct hs_record *record);

/* Call it instead for a handle that is only lent and ends with `parent`, as a swapchain's image
 * does. If the equal handle ends in another way, one record cannot tell which of the two is alive.
 * A call on a dead handle of this type is then only a suspicion. */
void hs_note_lent_repeat(const struct hs_record *record, struct hs_handle parent);

/* Whether a locked record stands for several handles, so that a destroy ends only one. */
static inline bool hs_is_repeated(const struct hs_record *record) {
    return record->stored->references > 1 && (record->type->flags & HS_MAY_REPEAT);
}

#endif
