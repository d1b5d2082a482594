/* SARIF and JUnit, read back by a schema validator and a JUnit library, and what all report files
 * share. page_test.c opens the HTML page in browsers. */
#include "tests/support/harness.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Debian's modules are for Debian's interpreter. */
#define PYTHON "/usr/bin/python3"
#define ALL_FORMATS "sarif=r.sarif", "junit=r.xml", "html=r.html"
#define ALL_FLAGS "--sarif=r.sarif", "--junit=r.xml", "--html=r.html"
#define SHOWCASE "tests/programs/formats/showcase.c"

static const char *const files[] = {"r.sarif", "r.xml", "r.html"};

static const char *file_of(const struct outcome *run, const char *name) {
    return textf("%s/%s", run->folder, name);
}

static void need_module(const char *name) {
    need_file(textf("/usr/lib/python3/dist-packages/%s", name), textf("python3-%s", name));
}

/* Follows a path such as "runs.0.results". */
static json_t *dig(json_t *value, const char *path) {
    char *rest = textf("%s", path);
    for (char *key; (key = strsep(&rest, ".")) != NULL;)
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    return value;
}

static const char *dig_text(json_t *value, const char *path) {
    const char *text = json_string_value(dig(value, path));
    return text ? text : "";
}

static json_t *sarif_results(const struct outcome *run) {
    const char *schema = build_path("tests/formats/sarif-schema.json");
    need_file(schema, "npm");
    need_module("jsonschema");
    expect_status(
        RUN(.way = BARE, .argv = {PYTHON, source_path("tests/programs/formats/read_back.py"),
                                  "sarif", file_of(run, "r.sarif"), schema}),
        0);
    return dig(slurp_json(file_of(run, "r.sarif")), "runs.0.results");
}

/* Expects the cases' results, as in "Failure Passed", and returns the cases. */
static json_t *expect_junit(const struct outcome *run, const char *results) {
    need_module("junitparser");
    struct outcome *read =
        RUN(.way = BARE, .argv = {PYTHON, source_path("tests/programs/formats/read_back.py"),
                                  "junit", file_of(run, "r.xml")});
    expect_status(read, 0);
    json_t *cases = json_loads(read->out, 0, NULL);
    const char *found = "";
    for (size_t i = 0; i < json_array_size(cases); i++)
        found = textf("%s%s%s", found, i ? " " : "", text_at(json_array_get(cases, i), "result"));
    EXPECT(read, strcmp(found, results) == 0, "the cases are %s, not %s", found, results);
    return cases;
}

static struct outcome *showcase(const char *name) {
    return RUN(.argv = {"formats/showcase", name},
               .options = {ALL_FORMATS, "checks=leak,use-after-teardown"});
}

static struct outcome *report_on(json_t *report) {
    const char *path = textf("%s/saved.json", scratch_folder());
    cr_assert_eq(json_dump_file(report, path, 0), 0);
    return RUN(.way = COMMAND, .argv = {"report", ALL_FLAGS, path});
}

Test(formats, sarif_points_at_the_programs_own_line) {
    struct outcome *run = RUN(.argv = {"formats/showcase", "mixed"}, .options = {ALL_FORMATS},
                              .env = {textf("CI_PROJECT_DIR=%s", source_path("."))});
    expect_status(run, STATUS_FINDINGS);
    json_t *late = dig(sarif_results(run), "0"), *place = dig(late, "locations.0.physicalLocation");
    cr_assert_str_eq(dig_text(late, "ruleId"), "use-after-teardown");
    cr_assert_str_eq(dig_text(late, "level"), "error");
    cr_assert_str_eq(dig_text(place, "artifactLocation.uri"), SHOWCASE);
    cr_assert(strstr(dig_text(place, "region.snippet.text"), "@late"));
    cr_assert_str_eq(dig_text(late, "partialFingerprints.handlesan/v2"),
                     dig_text(run->report, "findings.0.fingerprint"));
    cr_assert_str_eq(dig_text(late, "relatedLocations.1.logicalLocations.0.fullyQualifiedName"),
                     "stop_runtime");
    cr_assert_eq(json_array_size(dig(late, "stacks")),
                 json_array_size(dig(run->report, "findings.0.stacks")));
    cr_assert(strstr(dig_text(late, "message.text"), "](2)"));
    cr_assert_null(dig(late, "baselineState"));
}

Test(formats, sarif_names_the_module_without_debug_information) {
    struct outcome *run = RUN(.argv = {"formats/stripped", "mixed"}, .options = {ALL_FORMATS});
    cr_assert_str_eq(
        dig_text(sarif_results(run), "0.locations.0.physicalLocation.artifactLocation.uri"),
        "stripped");
}

static const char *line_hash(json_t *results, size_t index) {
    return dig_text(json_array_get(results, index), "partialFingerprints.primaryLocationLineHash");
}

/* A report with `count` copies of one finding, on lines 1 to `count`. They share a version 1
 * fingerprint, as a stored report's can. */
static json_t *report_with_copies(size_t count) {
    json_t *report = showcase("names")->report, *findings = dig(report, "findings");
    json_t *first = json_incref(dig(findings, "0"));
    json_t *frames = dig(first, "stacks.0.frames");
    while (json_array_remove(frames, 1) == 0) /* to save time */
        json_object_del(dig(frames, "0"), "source");
    json_object_set(first, "fingerprint", dig(first, "fingerprint_1"));
    json_object_del(first, "fingerprint_1");
    json_object_del(first, "location");
    json_object_del(first, "portions");
    json_array_clear(findings);
    for (size_t i = 0; i < count; i++) {
        json_t *copy = json_deep_copy(first);
        json_object_set_new(copy, "id", json_sprintf("%016zx", i));
        json_object_set_new(dig(copy, "stacks.0.frames.0"), "line",
                            json_integer((json_int_t)i + 1));
        json_array_append_new(findings, copy);
    }
    json_object_set_new(dig(report, "summary"), "errors", json_integer((json_int_t)count));
    return report;
}

static struct outcome *sarif_from(json_t *report, const char *option) {
    const char *path = textf("%s/saved.json", scratch_folder());
    cr_assert_eq(json_dump_file(report, path, JSON_COMPACT), 0);
    struct outcome *run =
        RUN(.way = COMMAND, .argv = {"report", "--sarif=r.sarif", "--log=/dev/null", path, option});
    expect_status(run, STATUS_FINDINGS);
    return run;
}

Test(formats, sarif_names_each_alert_whatever_its_count_and_line) {
    json_t *report = report_with_copies(2);
    const char *fingerprint = dig_text(report, "findings.0.fingerprint");
    json_t *results = sarif_results(sarif_from(report, NULL));
    cr_assert_str_eq(line_hash(results, 0), textf("%s:1", fingerprint));
    cr_assert_str_eq(line_hash(results, 1), textf("%s:2", fingerprint));

    /* The second has moved down, and is now the larger leak, which is listed first. */
    json_object_set_new(dig(report, "findings.1"), "count", json_integer(9));
    json_object_set_new(dig(report, "findings.1.stacks.0.frames.0"), "line", json_integer(40));
    struct outcome *run = sarif_from(report, NULL);
    cr_assert_str_eq(line_hash(sarif_results(run), 0), textf("%s:2", fingerprint));
    cr_assert_str_eq(run->err, "");
}

/* The file and the screen both have the sentence. Returns the results. */
static json_t *expect_omission(const struct outcome *run, const char *sentence) {
    json_t *log = dig(slurp_json(file_of(run, "r.sarif")), "runs.0");
    expect_err_has(run, sentence);
    json_t *notices = dig(log, "invocations.0.toolExecutionNotifications");
    cr_assert(strstr(dig_text(notices, textf("%zu.message.text", json_array_size(notices) - 1)),
                     sentence));
    return dig(log, "results");
}

Test(formats, sarif_lists_the_worst_5000_findings) {
    json_t *report = report_with_copies(5001);
    json_t *warning = dig(showcase("mixed")->report, "findings.0");
    json_object_set_new(warning, "severity", json_string("warning"));
    json_array_insert(dig(report, "findings"), 0, warning);
    json_object_set_new(dig(report, "summary"), "warnings", json_integer(1));
    const char *baseline = textf("%s/baseline.json", scratch_folder());
    cr_assert_eq(json_dump_file(report, baseline, JSON_COMPACT), 0);
    json_object_set_new(dig(report, "findings.5001"), "fingerprint",
                        json_string("1-0123456789abcdef"));

    json_t *results = expect_omission(sarif_from(report, textf("--baseline=%s", baseline)),
                                      "lists the worst 5,000 of 5,002 findings, since GitHub's "
                                      "code scanning shows 5,000 results of a run. "
                                      "It leaves out 1 error, 1 warning and 0 notes");
    cr_assert_eq(json_array_size(results), 5000);
    cr_assert_str_eq(line_hash(results, 0), "1-0123456789abcdef:1");
    cr_assert_str_eq(dig_text(results, "1.baselineState"), "unchanged");
}

Test(formats, sarif_stays_under_10_mb_after_gzip) {
    enum { FINDINGS = 40, NAME_SIZE = 100000 };
    json_t *report = report_with_copies(FINDINGS);
    static char noise[NAME_SIZE];
    unsigned seed = 1;
    for (size_t i = 0; i < FINDINGS; i++) {
        for (size_t j = 0; j + 1 < sizeof noise; j++)
            noise[j] = (char)('(' + rand_r(&seed) % ('Z' - '('));
        json_object_set_new(dig(report, textf("findings.%zu.stacks.0.frames.0", i)), "function",
                            json_string(noise));
    }
    struct outcome *run = sarif_from(report, NULL);
    expect_omission(run,
                    "of 40 findings, since GitHub's code scanning takes 10 MB after compression");
    long size = strtol(
        RUN(BARE, {"sh", "-c", "gzip <\"$0\" | base64 -w0 | wc -c", file_of(run, "r.sarif")})->out,
        NULL, 10);
    cr_assert(size > 8500000 && size < 10000000, "the upload has %ld bytes", size);
}

Test(formats, sarif_keeps_one_result_within_its_limits) {
    json_t *report = report_with_copies(1), *stacks = dig(report, "findings.0.stacks");
    for (int i = 0; i < 1200; i++)
        json_array_append(stacks, dig(stacks, "0"));
    json_t *result = dig(sarif_results(sarif_from(report, NULL)), "0");
    cr_assert_eq(json_array_size(dig(result, "relatedLocations")), 99);
    cr_assert(strstr(dig_text(result, "message.text"), "The JSON report has 1,102 more stacks."));
}

/* Runs a copy of the program, `app`, after the shell commands have changed it. */
static struct outcome *run_changed(const char *commands) {
    const char *folder = scratch_folder();
    expect_status(
        RUN(BARE,
            {"sh", "-c", textf("cp \"$0\" app && %s", commands), test_program("formats/showcase")},
            .folder = folder),
        0);
    struct outcome *run =
        RUN(.argv = {"./app", "names"}, .folder = folder, .options = {ALL_FORMATS});
    expect_status(run, STATUS_FINDINGS);
    return run;
}

#define ZSTD "objcopy --compress-debug-sections=zstd app"
/* Overwrites one byte of a section. */
#define POKE(section, offset)                                                                      \
    "at=$(readelf -SW app | sed -n 's/.* " section                                                 \
    " *PROGBITS *[0-9a-f]* \\([0-9a-f]*\\).*/\\1/p') && "                                          \
    "printf '\\177' | dd of=app bs=1 seek=$((0x$at + " #offset ")) conv=notrunc"

Test(formats, a_report_says_why_lines_are_missing) {
    need_file("/usr/bin/dwz", "dwz");
    static const char *const rows[][2] = {
        {ZSTD " && " POKE(".debug_info", 0),
         "is compressed by a method that handlesan does not know"},
        {ZSTD " && " POKE(".debug_info", 24), "is damaged"},
        {"objcopy --compress-debug-sections=zlib app && " POKE(".debug_abbrev", 24), "is damaged"},
        {POKE(".debug_info", 4), "is damaged"},
        {POKE(".debug_line", 4), "is damaged"},
        {"objcopy --remove-section=.debug_line app", "is damaged"},
        {"cp app twin && dwz -m shared app twin && rm shared", "is partly in a dwz file"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct outcome *run = run_changed(rows[i][0]);
        expect_err_has(run, textf("/app %s", rows[i][1]));
        expect_err_has(report_on(run->report), textf("/app %s", rows[i][1]));
    }
    expect_err_lacks(run_changed("strip -g app"), "Lines are missing");
    struct outcome *run = run_changed(ZSTD);
    expect_err_has(run, "showcase.c:");
    expect_err_lacks(run, "Lines are missing");
}

/* Builds a leak in ROOT/FOLDER, and returns the URI that SARIF gives it. */
static const char *uri_in(const char *root, const char *folder, const char *flag, const char *env) {
    const char *source = textf("%s/%s/a b#.c", root, folder), *program = textf("%s/a", root);
    spill_file(source, "#include <handlesan.h>\nint main(void) {\n"
                       "    static int x;\r\n    handlesan_created(0, \"x\", &x);\r\n}");
    expect_status(
        RUN(.way = BARE, .folder = root,
            .argv = {"cc", flag, "-g", "-I", source_path("include"), "-o", program, source}),
        0);
    struct outcome *run = RUN(.argv = {program}, .options = {"sarif=r.sarif"}, .env = {env});
    json_t *place =
        dig(slurp_json(file_of(run, "r.sarif")), "runs.0.results.0.locations.0.physicalLocation");
    cr_assert_str_eq(dig_text(place, "region.snippet.text"),
                     "    handlesan_created(0, \"x\", &x);");
    return dig_text(place, "artifactLocation.uri");
}

Test(formats, paths_start_at_the_repositorys_root) {
    const char *root = scratch_folder(), *checkout = textf("GITHUB_WORKSPACE=%s", root);
    const char *const folders[] = {"r", "r/.git", "r/sub", "r/clone", "r/clone/.git", "export"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        cr_assert_eq(mkdir(textf("%s/%s", root, folders[i]), 0700), 0);
    spill_file(textf("%s/r/sub/.git", root), "gitdir: ../.git/modules/sub\n");
    cr_assert_str_eq(uri_in(root, "r/clone/../sub", "-O0", NULL), "sub/a%20b%23.c");
    cr_assert_str_eq(uri_in(root, "r/clone", "-O0", NULL), "a%20b%23.c");
    cr_assert_str_eq(uri_in(root, "r/clone", "-O0", checkout), "clone/a%20b%23.c");
    cr_assert_str_eq(uri_in(root, "export", "-O0", checkout), "export/a%20b%23.c");
    cr_assert_str_eq(uri_in(root, "export", textf("-ffile-prefix-map=%s=.", root), checkout),
                     "export/a%20b%23.c");
}

Test(formats, a_clean_run_writes_every_file) {
    struct outcome *run =
        RUN(.argv = {"formats/showcase", "mixed", "fixed"}, .options = {ALL_FORMATS, "quiet"});
    expect_clean(run);
    json_t *results = sarif_results(run);
    cr_assert(json_is_array(results) && json_array_size(results) == 0);
    expect_junit(run, "Passed");
    cr_assert_str_eq(folder_listing(run->folder), "r.html\nr.sarif\nr.xml\nreport.json\n");
}

Test(formats, the_twins_are_clean) {
    const char *const cases[] = {"names", "hundreds", "varied"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_clean(RUN(.argv = {"formats/showcase", cases[i], "fixed"}));
}

Test(formats, junit_fails_when_the_run_does) {
    json_t *cases = expect_junit(showcase("mixed"), "Failure Failure Failure Passed");
    cr_assert(strstr(dig_text(cases, "2.name"), "handlesan.leak event in hand_to_interop"));
    cr_assert(strstr(dig_text(cases, "2.text"), "\n  retained with no matching release"));

    struct outcome *run = RUN(.argv = {"true"}, .options = {ALL_FORMATS, "require=user"});
    expect_status(run, STATUS_FINDINGS);
    cr_assert(strstr(dig_text(expect_junit(run, "Failure"), "0.text"), "user is required"));
}

Test(formats, junit_follows_fail_on) {
    json_t *report = showcase("mixed")->report, *findings = dig(report, "findings");
    json_array_remove(findings, 2);
    json_array_remove(findings, 1);
    json_object_set_new(dig(findings, "0"), "severity", json_string("warning"));
    json_object_set_new(dig(report, "summary"), "errors", json_integer(0));
    json_object_set_new(dig(report, "summary"), "warnings", json_integer(1));
    struct outcome *run = report_on(report);
    expect_status(run, 0);
    expect_junit(run, "Skipped Passed");

    const char *saved = file_of(run, "warning.json");
    cr_assert_eq(json_dump_file(report, saved, 0), 0);
    run = RUN(.way = COMMAND, .argv = {"report", ALL_FLAGS, "--fail-on=warning", saved});
    expect_status(run, STATUS_FINDINGS);
    expect_junit(run, "Failure Passed");
}

Test(formats, histories_are_bounded) {
    json_t *histories = dig(showcase("varied")->report, "findings.0.histories");
    cr_assert_eq(json_array_size(histories), 4);
    json_int_t handles = 0;
    for (size_t i = 0; i < json_array_size(histories); i++) {
        json_t *history = json_array_get(histories, i);
        cr_assert_eq(number_at(history, "taken"), number_at(history, "given") + 1);
        handles += number_at(history, "handles");
    }
    cr_assert_eq(handles, 4 * 40);
}

Test(formats, a_baseline_marks_what_is_old) {
    struct outcome *old = RUN(.argv = {"formats/showcase", "mixed"}, .options = {"checks=leak"});
    struct outcome *run = RUN(.argv = {"formats/showcase", "mixed"},
                              .options = {ALL_FORMATS, "checks=leak,use-after-teardown",
                                          textf("baseline=%s", file_of(old, "report.json"))});
    json_t *results = sarif_results(run);
    cr_assert_str_eq(dig_text(results, "0.baselineState"), "new");
    cr_assert_str_eq(dig_text(results, "1.baselineState"), "unchanged");
    expect_junit(run, "Failure Skipped Skipped Passed");
}

Test(formats, names_stay_text) {
    struct outcome *run = showcase("names");
    const char *message = dig_text(sarif_results(run), "0.message.text");
    cr_assert(strstr(message, "\\[a\\](1){{0}}\\x1b\\[2J\\x0d\\x0a\\xff"), "%s", message);
    const char *text = dig_text(expect_junit(run, "Failure Passed"), "0.text");
    cr_assert(strstr(text, "<!--]]>&amp;[a](1){0}\\x1b[2J\\x0d\\x0a\\xff\\uffff\\u202e"), "%s",
              text);
}

Test(formats, a_saved_report_gives_the_same_files) {
    struct outcome *run = showcase("mixed");
    expect_status(run, STATUS_FINDINGS);
    struct outcome *again =
        RUN(.way = COMMAND, .argv = {"report", ALL_FLAGS, file_of(run, "report.json")});
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        EXPECT(again,
               strcmp(slurp_file(file_of(run, files[i])), slurp_file(file_of(again, files[i]))) ==
                   0,
               "%s differs from the one in %s", files[i], run->folder);
}

Test(formats, a_saved_report_opens_no_source_file) {
    json_t *report = showcase("names")->report,
           *frame = dig(report, "findings.0.stacks.0.frames.0");
    cr_assert_eq(json_object_del(frame, "source"), 0);
    cr_assert_null(strstr(slurp_file(file_of(report_on(report), "r.html")), "handlesan_created(n"));
}

Test(formats, preloading_writes_them_too) {
    struct outcome *run = RUN(.way = PRELOADED, .argv = {"formats/showcase", "names"},
                              .options = {ALL_FORMATS}, .no_json = true);
    expect_status(run, STATUS_FINDINGS);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        cr_assert(strstr(slurp_file(file_of(run, files[i])), "showcase.c"));
    cr_assert(strstr(slurp_file(file_of(run, "r.html")), "handlesan_created(n"));
}

Test(formats, an_unwritable_path_is_refused_before_the_program_runs) {
    const char *const options[] = {"sarif=absent/r", "junit=absent/r", "html=absent/r"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        struct outcome *run = RUN(.argv = {"echo", "ran"}, .options = {options[i]});
        expect_status(run, 125);
        expect_out(run, "");
        expect_err_has(run, "absent/r: No such file");
    }
}

/* Puts a number in each field whose type the reader of saved reports does not check. */
static struct outcome *report_with_odd_fields(void) {
    json_t *report = showcase("mixed")->report;
    const char *const places[][2] = {
        {"findings.0", "hints"},
        {"findings.0.stacks.0", "heading"},
        {"findings.0.stacks.0.frames.0", "source"},
        {"findings.0.stacks.1.frames.0.source", "first"},
        {"findings.1.stacks.0.frames.0", "file"},
        {"findings.2.histories.0", "calls"},
        {"processes.0.live.types.0", "counts"},
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        cr_assert_eq(json_object_set_new(dig(report, places[i][0]), places[i][1], json_integer(-7)),
                     0);
    json_array_clear(dig(report, "findings.2.stacks"));
    return report_on(report);
}

Test(formats, odd_fields_leave_the_files_valid) {
    struct outcome *run = report_with_odd_fields();
    expect_status(run, STATUS_FINDINGS);
    cr_assert_eq(json_array_size(sarif_results(run)), 3);
    expect_junit(run, "Failure Failure Failure Passed");
}
