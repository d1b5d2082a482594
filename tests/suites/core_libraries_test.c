/* A host with many libraries: each is bound and named rightly. */
#include "tests/support/harness.h"

#define HOST(...) .product = "tests/core", .argv = {"core/libraries", __VA_ARGS__}
#define LEAKS(number, ...)                                                                         \
    .findings = {{"leak", .count = (number), .stacks = {{"created", __VA_ARGS__}}}}

SCENARIO(libraries, all_are_bound, .launch = {HOST("scattered", "all")},
         LEAKS(120, .at = "plugin"));
SCENARIO(libraries, one_that_stayed_is_named, .launch = {HOST("scattered", "5")},
         LEAKS(1, .module = "/kernel_5.so"));
SCENARIO(libraries, one_that_took_a_place_is_named, .launch = {HOST("scattered", "37")},
         LEAKS(1, .module = "/kernel_2037.so"));
SCENARIO(libraries, from_threads, .launch = {HOST("threads")}, LEAKS(800, .at = "plugin"));
SCENARIO(libraries, reordered_by_a_filter, .launch = {HOST("reordered")}, LEAKS(2, .at = "plugin"));
SCENARIO(libraries, after_a_failure, .launch = {HOST("after_a_failure")}, LEAKS(2, .at = "plugin"));

SCENARIO(lookups, a_runtime_that_became_global, .launch = {HOST("made_global")},
         LEAKS(1, .call = "toyCreate"));
SCENARIO(lookups, a_runtime_that_was_replaced, .launch = {HOST("replaced")});
