/* Which retain a leaked reference is blamed on, on real pocl, unoptimised and optimised. */
#include "tests/support/harness.h"

static const json_t *first_finding(const struct outcome *outcome) {
    return json_array_get(report_list(outcome, "findings"), 0);
}

static size_t retained_stacks(const json_t *finding) {
    size_t i, count = 0;
    const json_t *stack;
    json_array_foreach (json_object_get(finding, "stacks"), i, stack) {
        count += strcmp(text_at(stack, "role"), "retained") == 0;
    }
    return count;
}

/* As a SCENARIO, and each finding has just this many `retained` stacks. */
static void check(const char *program, const char *name, size_t retained,
                  struct scenario scenario) {
    scenario.launch.argv[0] = program;
    scenario.launch.argv[1] = name;
    check_scenario(&scenario);
    const struct outcome *outcome = run_launch(&scenario.launch);
    for (size_t i = 0; scenario.findings[i].kind; i++)
        EXPECT(outcome, retained_stacks(expect_finding(outcome, &scenario.findings[i])) == retained,
               "expected %zu retained stacks", retained);
}

#define PAIRING(program, name, retained, ...)                                                      \
    Test(pairing, name##_O0) {                                                                     \
        check("pairing/" program "-O0", #name, retained, (struct scenario){__VA_ARGS__});          \
    }                                                                                              \
    Test(pairing, name##_O2) {                                                                     \
        check("pairing/" program "-O2", #name, retained, (struct scenario){__VA_ARGS__});          \
    }                                                                                              \
    struct scenario

#define EVENT_LEAK(...)                                                                            \
    { "leak", .api = "opencl", .type = "cl_event", __VA_ARGS__ }

PAIRING("retains", one_extra, 1, .says = "2 other retains pair up with releases in balanced_user",
        .findings = {EVENT_LEAK(.count = 1, .references = 1, .folded = "cl_context",
                                .stacks = {{"retained", "clRetainEvent", .at = "extra"},
                                           {"created", .through_at = "made"}})});
PAIRING("retains", in_one_function, 1, .says = "whether the retain or the creation",
        .findings = {EVENT_LEAK(.stacks = {{"retained", .at = "between"}})});
PAIRING("retains", creation_forgotten, 0,
        .says = "1 retain pairs up with a release in balanced_user",
        .findings = {EVENT_LEAK(.stacks = {{"created", .through_at = "forgotten"}})});
PAIRING("retains", early_return_in_loop, 1, .says = "196 other retains pair up",
        .findings = {
            EVENT_LEAK(.references = 4, .stacks = {{"retained", .at = "polled", .count = 4}})});
PAIRING("retains", two_mistakes, 1,
        .findings = {EVENT_LEAK(.count = 4, .stacks = {{"retained", .at = "extra"}}),
                     EVENT_LEAK(.count = 2, .stacks = {{"retained", .at = "profiler"}})});
PAIRING("retains", threads, 1, .says = "601 other retains pair up",
        .findings = {EVENT_LEAK(.stacks = {{"retained", .at = "extra"}})});
PAIRING("retains", callbacks, 1,
        .says = "3 other retains pair up with releases in release_when_done",
        .findings = {EVENT_LEAK(.stacks = {{"retained", .at = "watched"}})});
PAIRING("retains", tie, 2, .says = "the releases fit 2 candidates equally well",
        .findings = {EVENT_LEAK(.references = 1, .stacks = {{"retained", .at = "cached"},
                                                            {"retained", .at = "graphed"}})});
PAIRING("retains", borrowed, 1,
        .findings = {{"leak", .type = "cl_context", .stacks = {{"retained", .at = "lent"}}}});
PAIRING("wrappers", copy_on_the_heap, 1, .says = "retained with no matching release",
        .findings = {EVENT_LEAK(.stacks = {{"retained", .through_at = "remembered"}})});

Test(pairing, repeated_accepts_a_kept_creation_but_no_retain) {
    expect_status(
        RUN(.options = {"leaks=repeated"}, .argv = {"pairing/retains-O0", "creation_forgotten"}),
        0);
    expect_status(RUN(.options = {"leaks=repeated"}, .argv = {"pairing/retains-O0", "one_extra"}),
                  STATUS_FINDINGS);
}

Test(pairing, the_fingerprint_is_the_retains_at_any_optimisation) {
    const struct outcome *plain = RUN(.argv = {"pairing/retains-O0", "two_mistakes"});
    const struct outcome *optimised = RUN(.argv = {"pairing/retains-O2", "two_mistakes"});
    const char *fingerprint = text_at(first_finding(plain), "fingerprint");
    cr_assert_str_eq(text_at(first_finding(optimised), "fingerprint"), fingerprint);
    cr_assert_str_neq(text_at(json_array_get(report_list(plain, "findings"), 1), "fingerprint"),
                      fingerprint);
}
