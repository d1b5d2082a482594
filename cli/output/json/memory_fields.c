/* The JSON fields of a process's `memory`. */
#include "cli/output/json/fields.h"

/* clang-format off */
#define AMOUNT_FIELDS \
    {"peak_bytes", VALUE(held.peak_bytes)}, \
    {"peak_count", VALUE(held.peak_count)}, \
    {"end_bytes", VALUE(held.end_bytes)}, \
    {"end_count", VALUE(held.end_count)}
/* clang-format on */

#define RECORD struct memory_location
static const struct field place_fields[] = {
    {"api", VALUE(api)},
    {"type", VALUE(type)},
    {"type_label", VALUE(type_label), IF_SET},
    {"location", OBJECT(frame, frame_type)},
    AMOUNT_FIELDS,
    {"most", VALUE(most)},
    {"bytes", VALUE(bytes), IF_SET},
    {"internal", VALUE(is_internal), IF_SET},
    {"finding", VALUE(finding), DERIVED},
    {"paths", VALUE(paths)},
    {"stack", OBJECT(stack, stack_type)},
};
static const struct record_type place_type = {SAVED_FIELDS(place_fields)};
#undef RECORD

#define RECORD struct memory_use
static const struct field memory_fields[] = {
    AMOUNT_FIELDS,
    {"peak_point", VALUE(peak_point)},
    {"approximate", VALUE(is_approximate), IF_SET},
    {"changes", VALUE(changes)},
    {"stride", VALUE(stride)},
    {"highs", VALUE(highs)},
    {"lows", VALUE(lows)},
    {"milliseconds", VALUE(milliseconds)},
    {"locations", OBJECTS(locations, place_type)},
    {"locations_omitted", VALUE(locations_omitted), IF_SET},
};
const struct record_type memory_type = {SAVED_FIELDS(memory_fields)};
#undef RECORD
