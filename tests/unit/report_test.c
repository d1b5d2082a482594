#include "tests/unit/fake_ledger.h"

#include "cli/output/destination.h"
#include "cli/output/json/reader.h"
#include "cli/output/text/text.h"
#include "cli/run/printed_ids.h"
#include "cli/run/report.h"
#include "cli/run/verdict.h"
#include "tests/unit/json_fields.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static struct fake *leaking_at(int pid, uint64_t offset) {
    struct fake *fake = fake_new(pid, LEDGER_RETURNED);
    fake_handle(fake, fake->context, fake_site(fake, "Make", offset));
    return fake;
}

/* Sends standard error to a new file, and returns its path. */
static const char *capture_stderr(void) {
    const char *path = textf("%s/stderr", scratch_folder());
    cr_assert_eq(dup2(open(path, O_WRONLY | O_CREAT, 0600), STDERR_FILENO), STDERR_FILENO);
    return path;
}

Test(report, a_saved_report_prints_the_same_text_and_json) {
    struct fake *fake = leaking_at(FAKE_PID, 1);
    fake_handle(fake, fake->context, fake_site(fake, "Make", 2))->thread = 4;
    fake_handle(fake, fake->module, 0)->flags = LEDGER_HANDLE_UNPROVEN;
    fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_WAS_CONSUMED, 3);
    struct reported first = report_on_fake("verbose:require=hsa", fake);
    struct reported again = report_on("verbose", first.json_path, NULL);
    cr_assert_eq(again.status, 23);
    cr_assert_str_eq(again.text, first.text);
    cr_assert(json_equal(again.json, first.json));
}

/* The path of its report, with the fingerprint that release 0.1.0 gave. */
static const char *saved_by_first_release(struct fake *fake) {
    struct reported reported = report_on_fake("", fake);
    json_object_set(reported.first, "fingerprint",
                    json_object_get(reported.first, "fingerprint_1"));
    cr_assert_eq(json_dump_file(reported.json, reported.json_path, 0), 0);
    return reported.json_path;
}

Test(report, stored_reports_merge_by_fingerprint) {
    const char *one = saved_by_first_release(leaking_at(FAKE_PID, 1));
    const char *moved = saved_by_first_release(leaking_at(FAKE_PID + 1, 2));
    struct reported merged = report_on("", one, moved);
    cr_assert_eq(json_array_size(merged.findings), 1);
    assert_has(merged.text, "leak: 2 Context");
    assert_has(merged.text, "in 2 processes");
    cr_assert_eq(report_on("leaks=repeated", one, moved).status, 0);

    struct fake *killed = leaking_at(FAKE_PID + 2, 1);
    killed->header->ending = LEDGER_NOT_ENDED;
    cr_assert_eq(json_array_size(report_on("", saved_by_first_release(killed), one).findings), 2);
}

Test(report, a_bad_saved_report_is_refused) {
    static const char *const rows[][3] = {
        {"\"schema\": 1", "\"schema\": 2", "has schema 2"},
        {"\"handlesan\"", "\"other\"", "not a handlesan report"},
        {"\"findings\"", "\"lost\"", ".findings is not a list"},
        {"\"count\": 1", "\"count\": -1", ".findings[0].count"},
        {"\"error\"", "\"note\"", "does not agree"},
        {"\"warnings\": 0", "\"warnings\": 1", ".summary.warnings does not agree"},
        {"\"run\": 0", "\"run\": 1", ".processes[0].run"},
        {"\"rank\": null", "\"rank\": \"0\"", ".processes[0].rank"},
        {"\"processes\": [\n    0", "\"processes\": [1", "is not in .processes"},
        {"\"leak\"", "\"leek\"", ".kind is unknown"},
        {"{", "", "not a JSON report"},
    };
    const char *path = report_on_fake("", leaking_at(FAKE_PID, 1)).json_path;
    const char *good = slurp_file(path);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const char *at = strstr(good, rows[i][0]);
        spill_file(path,
                   textf("%.*s%s%s", (int)(at - good), good, rows[i][1], at + strlen(rows[i][0])));
        struct report report;
        const char *problem = saved_report_read(path, &(struct pool){0}, &report);
        cr_assert(problem && report.findings.count == 0);
        assert_has(problem, rows[i][2]);
    }
}

Test(report, unreadable_input_is_never_clean) {
    const char *errors = capture_stderr(), *folder = scratch_folder();
    cr_assert_eq(report_on("", folder, NULL).status, STATUS_OWN_FAILURE);
    cr_assert_eq(occurrences(slurp_file(errors), "holds no ledgers"), 1);

    spill_file(textf("%s/bad.ledger", folder), "rubbish");
    fake_save(leaking_at(FAKE_PID, 1), folder);
    struct reported reported = report_on("", folder, NULL);
    cr_assert(reported.status == STATUS_OWN_FAILURE && !reported.json);

    struct options options = options_from("");
    cr_assert_eq(report_run(&options, folder, FAKE_PID), STATUS_OWN_FAILURE);
    cr_assert_eq(occurrences(slurp_file(errors), "bad.ledger is not a ledger"), 2);
    cr_assert_eq(occurrences(slurp_file(errors), "error: leak"), 1);
}

Test(report, the_folders_of_runs_are_read_too) {
    const char *folder = scratch_folder(), *run = textf("%s/run-1", folder);
    cr_assert_eq(mkdir(run, 0700), 0);
    fake_save(leaking_at(FAKE_PID, 1), run);
    cr_assert_eq(report_on("exitcode=7", folder, NULL).status, 7);
}

Test(report, names_stay_text) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    fake_handle(fake, fake_type(fake, "a\033[2J\n\xff\xc2\x9b%s{call}\xc3\xa9"), 0);
    struct reported reported = report_on_fake("verbose", fake);
    assert_has(reported.text, "a\\x1b[2J\\x0a\\xff\\u009b%s{call}\xc3\xa9");
    assert_lacks(reported.text, "\033");
    cr_assert_str_eq(field_text(reported.first, "type"), "a\033[2J\n\\xff\xc2\x9b%s{call}\xc3\xa9");
    struct pool pool = {0};
    struct report report;
    cr_assert_null(saved_report_read(reported.json_path, &pool, &report));
    assert_has(text_report(&report, (struct text_style){.colour = true}), "\033[1;31merror");
}

Test(report, quiet_says_nothing_only_when_clean) {
    struct fake *fake = leaking_at(FAKE_PID, 1);
    assert_has(report_on_fake("quiet", fake).text, "error: leak");
    cr_assert_str_eq(report_on_fake("quiet:leaks=repeated", fake).text, "");
}

Test(report, depth_cuts_stacks_and_startup_frames_are_not_shown) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    const struct ledger_frame frames[] = {
        {1, fake->program}, {2, fake->program}, {3, fake_module(fake, "/none/libc.so.6", NULL)}};
    fake_handle(fake, fake->context, fake_stack(fake, "Make", frames, 3));
    const char *text = report_on_fake("depth=2", fake).text;
    assert_has(text, "app+0x2 (the file is gone)\n  Release");
    assert_lacks(report_on_fake("", fake).text, "libc");
    assert_has(report_on_fake("depth=1", fake).text, "app+0x1 (the file is gone)\n    ...\n");
}

/* Two records of one misuse and one of another, each judged as it happens, and then the exit. */
static const char *misuse_then_exit(const char *options_text, const char *log) {
    struct options options = options_from(options_text);
    const char *folder = scratch_folder(), *path = NULL;
    struct fake *fake = leaking_at(FAKE_PID, 1);
    fake->header->ending = LEDGER_NOT_ENDED;
    for (size_t i = 0; i < 3; i++) {
        ledger_id id = fake_id(fake, fake_misuse(fake, LEDGER_DOUBLE_RELEASE, 0, 10 + i / 2));
        path = fake_save(fake, folder);
        cr_assert_eq(report_verdict_misuse(&options, path, id), VERDICT_REPORTED);
        log = log ? log : textf("%s.txt", path);
        cr_assert_eq(occurrences(slurp_file(log), "double-release"), 1 + i / 2);
        cr_assert_eq(occurrences(slurp_file(log), "leak"), 0);
    }
    fake->header->ending = LEDGER_RETURNED;
    cr_assert_eq(report_verdict_exit(&options, fake_save(fake, folder), NULL), 23);
    cr_assert_eq(occurrences(slurp_file(log), "double-release"), 2);
    cr_assert_eq(occurrences(slurp_file(log), "error: leak"), 1);
    return slurp_file(log);
}

Test(verdict, a_misuse_appears_once_wherever_the_text_goes) {
    const char *text = misuse_then_exit("", capture_stderr());
    assert_has(text, "3 errors (2 shown above)");
    misuse_then_exit("log=/dev/stderr", capture_stderr());
    const char *log = textf("%s/log", scratch_folder());
    spill_file(log, "double-release, from an earlier run");
    misuse_then_exit(textf("log='%s'", log), log);
    setenv(ENV_STDERR_LOST, "1", 1);
    misuse_then_exit("", NULL);
}

/* A verdict that read the whole ledger would refuse this one. */
Test(verdict, a_misuse_reads_only_the_records_that_it_leads_to) {
    const char *errors = capture_stderr();
    struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
    ledger_id id = fake_id(fake, fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_WAS_RELEASED, 3));
    struct ledger_handle *last = fake_handle(fake, fake->context, 0);
    while (fake->header->segments < 3)
        last = fake_handle(fake, fake->context, 0);
    last->state = UINT8_MAX;
    const char *path = fake_save(fake, scratch_folder());
    struct options options = options_from("");
    cr_assert_eq(report_verdict_misuse(&options, path, id), VERDICT_REPORTED);
    cr_assert_eq(occurrences(slurp_file(errors), "error: double-release"), 1);
    cr_assert_eq(report_verdict_exit(&options, path, NULL), STATUS_OWN_FAILURE);
}

Test(verdict, a_use_names_the_teardown_order_that_it_follows_from) {
    const char *errors = capture_stderr();
    struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
    struct ledger_misuse *order = fake_misuse(fake, LEDGER_TEARDOWN_ORDER, 0, 3);
    struct ledger_misuse *use =
        fake_misuse(fake, LEDGER_USE_AFTER_DESTROY, LEDGER_ENDED_WITH_PARENT, 4);
    use->incident.created = order->incident.created;
    use->incident.ended = order->incident.site;
    struct options options = options_from("");
    report_verdict_misuse(&options, fake_save(fake, scratch_folder()), fake_id(fake, use));
    cr_assert_eq(occurrences(slurp_file(errors), "it follows from a teardown-order mistake"), 1);
}

Test(verdict, the_file_of_printed_ids_is_private_and_is_not_made_after_the_end) {
    capture_stderr();
    const char *folder = scratch_folder();
    struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
    ledger_id id = fake_id(fake, fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_WAS_RELEASED, 3));
    const char *ledger = fake_save(fake, folder), *file = textf("%s.printed", ledger);
    struct options options = options_from("");
    umask(0);
    cr_assert_eq(report_verdict_misuse(&options, ledger, id), VERDICT_REPORTED);
    struct stat status;
    cr_assert_eq(stat(file, &status), 0);
    cr_assert_eq(status.st_mode & 0777, 0600);

    /* A killed process leaves the file. */
    const char *with_file = report_on("", folder, NULL).text;
    printed_ids_remove(ledger);
    cr_assert_str_eq(report_on("", folder, NULL).text, with_file);

    fake->header->ending = LEDGER_RETURNED;
    cr_assert_eq(report_verdict_misuse(&options, fake_save(fake, folder), id), VERDICT_REPORTED);
    cr_assert_neq(stat(file, &status), 0);
}

Test(verdict, printed_ids_are_remembered_until_the_exit) {
    enum { IDS = 3000 };
    const char *folder = scratch_folder(), *ledger = textf("%s/a" LEDGER_SUFFIX, folder);
    size_t as_expected = 0;
    for (int i = 0; i < 2 * IDS; i++)
        as_expected += printed_ids_add(ledger, textf("%016x", 1 + i % IDS)) ==
                       (i < IDS ? PRINTED_NEVER : PRINTED_BEFORE);
    cr_assert_eq(as_expected, (size_t)2 * IDS);
    printed_ids_remove(ledger);
    cr_assert_str_eq(folder_listing(folder), "");
    cr_assert_eq(printed_ids_add(textf("%s/missing/a", folder), "1"), PRINTED_UNKNOWN);
}

Test(verdict, a_misuse_is_printed_under_run_too_but_only_if_checked) {
    const char *errors = capture_stderr();
    struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
    ledger_id id = fake_id(fake, fake_misuse(fake, LEDGER_DOUBLE_RELEASE, 0, 3));
    const char *path = fake_save(fake, scratch_folder());
    struct options all = options_from(""), leaks = options_from("checks=leak");
    cr_assert_eq(report_verdict_misuse(&leaks, path, id), 0);
    cr_assert_str_eq(slurp_file(errors), "");
    setenv(ENV_RUN, scratch_folder(), 1);
    cr_assert_eq(report_verdict_misuse(&all, path, id), VERDICT_REPORTED);
    cr_assert_eq(occurrences(slurp_file(errors), "error: double-release"), 1);
    cr_assert_eq(report_verdict_misuse(&all, path, id + 1), STATUS_OWN_FAILURE);
}

Test(verdict, a_descendant_adds_its_pid_and_a_failed_write_is_ours) {
    const char *errors = capture_stderr(), *folder = scratch_folder();
    struct fake *fake = leaking_at(FAKE_PID, 1);
    fake->header->descendant = 1;
    const char *path = fake_save(fake, scratch_folder());
    struct options options = options_from(textf("json='%s/out.json'", folder));
    cr_assert_eq(report_verdict_exit(&options, path, NULL), 23);
    cr_assert_str_eq(folder_listing(folder), "out.json.5000001\n");
    options = options_from(textf("json='%s/missing/out.json'", folder));
    cr_assert_eq(report_verdict_exit(&options, path, NULL), STATUS_OWN_FAILURE);
    cr_assert_eq(occurrences(slurp_file(errors), "cannot write the JSON report"), 1);
}

Test(output, a_file_is_written_whole_or_not_at_all) {
    const char *folder = scratch_folder(), *path = textf("%s/report", folder);
    cr_assert_eq(output_to_path(path, "old"), 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    int error = output_to_path(path, "too long");
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_eq(error, EFBIG);
    cr_assert_str_eq(slurp_file(path), "old");
    cr_assert_str_eq(folder_listing(folder), "report\n");
}

Test(output, links_and_fifos_are_written_through) {
    const char *folder = scratch_folder();
    const char *link = textf("%s/link", folder), *fifo = textf("%s/fifo", folder);
    cr_assert_eq(symlink("target", link), 0);
    cr_assert_eq(output_to_path(link, "text"), 0);
    cr_assert_str_eq(slurp_file(textf("%s/target", folder)), "text");

    cr_assert_eq(mkfifo(fifo, 0600), 0);
    int reader = open(fifo, O_RDONLY | O_NONBLOCK);
    cr_assert_eq(output_to_path(fifo, "text"), 0);
    char received[8] = "";
    cr_assert_eq(read(reader, received, sizeof received - 1), 4);
    cr_assert_str_eq(received, "text");
}
