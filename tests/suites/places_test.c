/* One finding for one place: locations, call paths, wrappers and fingerprints. */
#include "tests/support/harness.h"

#define PLAIN "places/places"

static const char *const builds[] = {PLAIN, "places/optimised", "places/moved", "places/clang"};

static const char *saved(const struct outcome *run) {
    return textf("%s/report.json", run->folder);
}

static const char *suppressing(const char *content) {
    return textf("suppressions=%s", scratch_file("accepted", content));
}

/* --- Locations */

SCENARIO(places, a_thousand_paths_are_one_finding, .launch.argv = {PLAIN, "recursion", "10"},
         .findings = {{"leak", .count = 1024, .location = "module", .paths = 1024}});
SCENARIO(places, constructors_and_the_standard_library_are_passed_over,
         .launch.argv = {PLAIN, "known_leak"}, .findings = {{"leak", .location = "known"}});
SCENARIO(places, inlined_constructors_too, .launch.argv = {"places/optimised", "new_leak"},
         .findings = {{"leak", .location = "new", .paths = 1}});
SCENARIO(places, a_member_that_no_constructor_called_is_a_location,
         .launch.argv = {PLAIN, "member"}, .findings = {{"leak", .location = "probe"}});
SCENARIO(places, a_plain_function_is_a_location, .launch.argv = {PLAIN, "wrapped"},
         .findings = {{"leak", .count = 2, .location = "wrapper", .paths = 2}},
         .says = "--wrapper='^checked_create$' reports each of its callers");
SCENARIO(places, a_wrappers_callers_are_the_locations,
         .launch = {.argv = {PLAIN, "wrapped"}, .options = {"wrapper=^checked_create$"}},
         .findings = {{"leak", .location = "parser"}, {"leak", .location = "linker"}});
SCENARIO(places, a_misuse_by_three_paths_is_one_finding, .launch.argv = {PLAIN, "stale_uses"},
         .findings = {{"use-after-destroy", .count = 3, .location = "use", .paths = 3}});
SCENARIO(places, fifty_scopes_are_one_finding, .launch.argv = {PLAIN, "in_scopes"},
         .findings = {{"leak", .count = 50, .location = "module", .paths = 1}});

Test(places, equal_leaks_come_in_the_order_of_their_calls) {
    const json_t *findings = report_list(RUN(.argv = {"places/in_order"}), "findings");
    cr_assert_eq(json_array_size(findings), 64);
    for (size_t i = 0; i < 64; i++) {
        const json_t *location = json_object_get(json_array_get(findings, i), "location");
        cr_expect_str_eq(text_at(location, "function"), textf("leak_%02zo", i));
    }
}

Test(places, the_text_shows_the_commonest_path_and_counts_the_rest) {
    const struct outcome *run = RUN(.argv = {PLAIN, "two_callers"});
    expect_err_has(run, "6 LLVMContextRef (llvm) never released, in new_module at places.cpp:");
    expect_err_has(run, "2 call paths lead here. The one above accounts for 5 of the 6.\n"
                        "  another path, for 1, differs from frame 2 outwards\n"
                        "    seldom()");
    EXPECT_FINDING(run, "leak", .stacks = {{"created", .through = "often"}});

    run = RUN(.argv = {PLAIN, "recursion", "10"});
    size_t lines = 0;
    for (const char *at = run->err; *at; at++)
        lines += *at == '\n';
    EXPECT(run, lines < 40, "the report has %zu lines", lines);

    expect_err_has(RUN(.argv = {PLAIN, "in_scopes"}),
                   "in the scopes test_0, test_1, test_2 and 47 more\n");
}

Test(places, a_stripped_stack_is_shortened_unless_verbose) {
    expect_err_has(RUN(.argv = {"places/nameless", "deep"}), "frames of nameless with no names)");
    expect_err_lacks(RUN(.argv = {"places/nameless", "deep"}, .options = {"verbose"}),
                     "with no names)");
}

Test(places, every_format_points_at_the_location) {
    const struct outcome *run =
        RUN(.argv = {PLAIN, "new_leak"}, .options = {"sarif=r.sarif", "junit=r.xml", "depth=1"});
    json_t *location = json_object_get(EXPECT_FINDING(run, "leak", .location = "new"), "location");
    long long line = number_at(location, "line");
    expect_err_has(run, textf("in new_leak at places.cpp:%lld\n", line));
    expect_err_has(run, "leak:^new_leak()$ type=LLVMContextRef max=1\n");
    const char *junit = slurp_file(textf("%s/r.xml", run->folder));
    cr_assert(strstr(junit, "LLVMContextRef in new_leak()"), "%s", junit);
    cr_assert(strstr(junit, textf("in new_leak at places.cpp:%lld\"", line)), "%s", junit);
    json_int_t start = 0;
    cr_assert_eq(json_unpack(slurp_json(textf("%s/r.sarif", run->folder)),
                             "{s[{s[{s[{s{s{sI}}}]}]}]}", "runs", "results", "locations",
                             "physicalLocation", "region", "startLine", &start),
                 0);
    cr_assert_eq(start, line);
}

Test(places, leaks_repeated_counts_every_path) {
    expect_status(RUN(.argv = {PLAIN, "recursion", "6"}, .options = {"leaks=repeated"}),
                  STATUS_FINDINGS);
    expect_clean(RUN(.argv = {PLAIN, "recursion", "0"}, .options = {"leaks=repeated"}));
    expect_clean(RUN(.argv = {PLAIN, "two_callers"},
                     .options = {"leaks=repeated", suppressing("leak:often\n")}));
}

Test(places, a_bare_preload_prints_a_misuse_once_for_all_paths) {
    const struct outcome *run = RUN(PRELOADED, {PLAIN, "stale_uses"}, .no_json = true);
    const char *first = strstr(run->err, "error: use-after-destroy");
    EXPECT(run, first && !strstr(first + 1, "error: use-after-destroy"), "expected it once");
}

/* --- Fingerprints */

/* Those of the run's errors, in order. */
static const char *fingerprints(const char *program, const char *name, const char *argument) {
    return expect_distinct_fingerprints(RUN(.argv = {program, name, argument}));
}

Test(places, each_place_has_one_fingerprint_in_every_build) {
    static const char *const cases[][2] = {
        {"recursion", "3"},    {"known_leak"},        {"new_leak"}, {"member"},
        {"one_function", "a"}, {"one_function", "b"}, {"lambdas"},  {"through_a_pointer"},
        {"wrapped"},           {"stale_uses"}};
    const char *all = "";
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *expected = fingerprints(PLAIN, cases[i][0], cases[i][1]);
        cr_assert_null(strstr(all, expected), "%s is not its own", cases[i][0]);
        all = textf("%s%s", all, expected);
        for (size_t build = 1; build < sizeof builds / sizeof *builds; build++)
            cr_expect_str_eq(fingerprints(builds[build], cases[i][0], cases[i][1]), expected,
                             "%s differs in %s", cases[i][0], builds[build]);
    }
    cr_assert_eq(strlen(all), 12 * strlen("2-0123456789abcdef "));
}

Test(places, each_global_has_its_own_fingerprint) {
    const char *by_gcc = fingerprints("places/globals", NULL, NULL);
    cr_assert_eq(strlen(by_gcc), 2 * strlen("2-0123456789abcdef "));
    cr_assert_str_eq(fingerprints("places/globals_clang", NULL, NULL), by_gcc);
    expect_clean(RUN(.argv = {"places/globals", "fixed"}));
}

/* Users keep fingerprints in their files, so the way that they are made must never change. */
Test(places, version_2_is_fixed) {
    cr_assert_str_eq(fingerprints(PLAIN, "new_leak", NULL), "2-b29053f71aad5edb ");
    cr_assert_str_eq(fingerprints(PLAIN, "one_function", "b"), "2-28ef89d4a4187819 ");
    cr_assert_str_eq(fingerprints("places/nameless", "real_bug", NULL), "2-5bd41e1f68004747 ");
}

Test(places, stripped_code_has_a_fingerprint_for_each_call) {
    const char *kept = fingerprints("places/nameless", "kept_on_purpose", NULL);
    const char *bug = fingerprints("places/nameless", "real_bug", NULL);
    cr_assert_str_neq(kept, bug);
    cr_assert_str_eq(fingerprints("places/grown/nameless", "kept_on_purpose", NULL), kept);
    cr_assert_str_eq(fingerprints("places/grown/nameless", "deep", NULL), bug);
}

Test(places, stripped_code_has_a_finding_for_each_annotation) {
    expect_problems(RUN(.argv = {"places/annotated"}), 2);
}

/* --- Suppressions and saved reports */

static void expect_only_seldom(const struct outcome *run) {
    expect_problems(run, 1);
    EXPECT_FINDING(run, "leak", .count = 1, .paths = 1, .stacks = {{.through = "seldom"}});
}

static struct outcome *report_on(const struct outcome *run, const char *option) {
    return RUN(COMMAND, {"report", "--json=report.json", saved(run), option});
}

Test(places, a_suppression_of_one_caller_leaves_the_other) {
    const char *option = suppressing("leak:^often()$\n");
    expect_only_seldom(RUN(.argv = {PLAIN, "two_callers"}, .options = {option}));
    expect_only_seldom(report_on(RUN(.argv = {PLAIN, "two_callers"}), textf("--%s", option)));
}

Test(places, the_paths_that_are_suppressed_count_as_one_finding) {
    const struct outcome *run =
        RUN(.argv = {PLAIN, "recursion", "4"}, .options = {suppressing("leak:visit\n")});
    expect_err_has(run, "suppression hid 1 finding: ");
    cr_assert_eq(number_at(json_object_get(run->report, "summary"), "suppressed"), 1);
}

Test(places, a_saved_report_prints_as_its_run_did) {
    static const char *const cases[][2] = {
        {"recursion", "4"}, {"two_callers"}, {"in_scopes"}, {"stale_uses"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome *run = RUN(.argv = {PLAIN, cases[i][0], cases[i][1]});
        const struct outcome *again = report_on(run, NULL);
        cr_assert_str_eq(again->err, run->err);
        cr_assert(json_equal(again->report, run->report), "%s", describe_outcome(again));
    }
}

Test(places, reports_of_two_builds_merge_into_one_finding) {
    const struct outcome *before = RUN(.argv = {PLAIN, "two_callers"});
    const struct outcome *after = RUN(.argv = {"places/moved", "recursion", "1"});
    const struct outcome *both = report_on(before, saved(after));
    expect_problems(both, 1);
    EXPECT_FINDING(both, "leak", .count = 8, .paths = 4);
}

Test(places, a_wrapper_applies_to_a_saved_report) {
    const struct outcome *run = RUN(.argv = {PLAIN, "wrapped"}, .options = {"wrapper=checked_"});
    const struct outcome *later = report_on(RUN(.argv = {PLAIN, "wrapped"}), "--wrapper=checked_");
    expect_problems(later, 2);
    cr_assert_str_eq(text_at(EXPECT_FINDING(later, "leak", .location = "linker"), "fingerprint"),
                     text_at(EXPECT_FINDING(run, "leak", .location = "linker"), "fingerprint"));
}

/* --- Files that release 0.1.0 wrote, which had a finding for each path. It wrote these from a run
 * of `two_callers`; only the folder and the host were renamed. They must never be made again. */

static const char *stored(const char *option, const char *name) {
    return textf("%s=%s", option, source_path(textf("tests/fixtures/%s", name)));
}

Test(places, stored_files_match_what_they_matched) {
    const char *const options[] = {stored("baseline", "paths-0.1.0.json"),
                                   stored("suppressions", "paths-0.1.0.supp"),
                                   suppressing("leak:^new_module()$ type=LLVMContextRef max=6\n")};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        expect_status(RUN(.argv = {PLAIN, "two_callers"}, .options = {options[i]}), 0);
        expect_status(report_on(RUN(.argv = {PLAIN, "two_callers"}), textf("--%s", options[i])), 0);
        expect_status(RUN(.argv = {PLAIN, "recursion", "3"}, .options = {options[i]}),
                      STATUS_FINDINGS);
    }
}

Test(places, a_stored_fingerprint_hides_only_its_own_path) {
    expect_only_seldom(RUN(.argv = {PLAIN, "two_callers"},
                           .options = {suppressing("fingerprint:1-2819af76ce1895f1 max=5\n")}));
}

Test(places, a_stored_report_keeps_its_findings) {
    const struct outcome *run = RUN(
        COMMAND, {"report", "--json=report.json", source_path("tests/fixtures/paths-0.1.0.json")});
    expect_problems(run, 2);
    cr_assert_str_eq(text_at(EXPECT_FINDING(run, "leak", .count = 5), "fingerprint"),
                     "1-2819af76ce1895f1");
    expect_err_has(run, "in new_module at places.cpp:");
}
