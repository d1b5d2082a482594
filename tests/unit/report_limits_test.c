/* Whatever a report leaves out because of a bound, of the shim or of the command, it says so. */
#include "cli/wording/limits.h"
#include "tests/unit/fake_ledger.h"
#include "tests/unit/json_fields.h"

static struct fake *reaching(int pid, uint64_t limits) {
    struct fake *fake = fake_new(pid, LEDGER_RETURNED);
    fake->header->limits = limits;
    return fake;
}

static const json_t *first_process(struct reported reported) {
    return json_array_get(json_object_get(reported.json, "processes"), 0);
}

Test(limits, a_process_that_reached_none_has_no_field_and_no_line) {
    struct reported reported = report_on_fake("verbose", reaching(FAKE_PID, 0));
    cr_assert_null(json_object_get(first_process(reported), "limits"));
    assert_lacks(reported.text, "limit");
}

Test(limits, each_has_a_stable_name_and_its_own_line) {
    static const char *const rows[][2] = {
        [LEDGER_LIMIT_ENDED_HANDLES] = {"ended-handles", "65,536 handles"},
        [LEDGER_LIMIT_STACK_CACHE] = {"stack-cache", "cache of stacks"},
        [LEDGER_LIMIT_TIMELINE] = {"timeline", "1,024 steps"},
        [LEDGER_LIMIT_FINI_FUNCTIONS] = {"destructor-functions", "512 destructor functions"},
        [LEDGER_LIMIT_TEXT] = {"text-length", "8,192 bytes"},
        [LEDGER_LIMIT_HOLDING_DEPTH] = {"holding-depth", "longer than 16,"},
        [LEDGER_LIMIT_REFERENCES_AT_ONCE] = {"references-at-once", "1,024 references"},
        [LEDGER_LIMIT_CALLBACKS] = {"callbacks", "16 different callbacks"},
        [LEDGER_LIMIT_DEVICES] = {"devices", "256 or higher"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct reported reported = report_on_fake("verbose", reaching(FAKE_PID, UINT64_C(1) << i));
        cr_assert(json_equal(json_object_get(first_process(reported), "limits"),
                             json_pack("[s]", rows[i][0])));
        assert_has(reported.text,
                   textf("handlesan: limit reached: %s\n", limit_sentence(rows[i][0])));
        assert_has(reported.text, rows[i][1]);
    }
}

Test(limits, the_timelines_is_in_the_text_only_if_a_finding_may_have_lost_steps) {
    struct fake *fake = reaching(FAKE_PID, 1 << LEDGER_LIMIT_TIMELINE);
    assert_lacks(report_on_fake("", fake).text, "limit reached");
    fake_handle(fake, fake->context, fake_site(fake, "create", 16));
    assert_lacks(report_on_fake("", fake).text, "limit reached");
    fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_WAS_RELEASED, 3);
    assert_has(report_on_fake("", fake).text, "1,024 steps");
}

Test(limits, they_change_no_verdict) {
    struct fake *fake = reaching(FAKE_PID, (UINT64_C(1) << LEDGER_LIMIT_COUNT) - 1);
    fake_handle(fake, fake->context, 0)->state = LEDGER_DEAD;
    struct reported reported = report_on_fake("require=llvm:fail-on=warning", fake);
    cr_assert_eq(reported.status, 0);
    cr_assert(field_flag(json_object_get(reported.json, "summary"), "complete"));
    cr_assert_str_eq(report_on_fake("quiet", fake).text, "");
}

Test(limits, merged_reports_name_each_once_in_the_text_and_on_the_page) {
    const char *one = report_on_fake("", reaching(FAKE_PID, 1 << LEDGER_LIMIT_TIMELINE)).json_path;
    const char *other = report_on_fake("", reaching(FAKE_PID + 1, 1 << LEDGER_LIMIT_TIMELINE |
                                                                      1 << LEDGER_LIMIT_TEXT))
                            .json_path;
    const char *page = textf("%s/page.html", scratch_folder());
    struct reported merged = report_on(textf("verbose:html='%s'", page), one, other);
    cr_assert(
        json_equal(json_object_get(first_process(merged), "limits"), json_pack("[s]", "timeline")));
    const char *line = strstr(merged.text, "1,024 steps");
    cr_assert(line && !strstr(line + 1, "1,024 steps"), "%s", merged.text);
    assert_has(merged.text, "8,192 bytes");
    assert_has(slurp_file(page), textf("\"limits\":[\"%s\"", limit_sentence("timeline")));
}

Test(limits, one_from_a_later_release_is_kept_and_named) {
    struct reported first = report_on_fake("", reaching(FAKE_PID, 0));
    json_object_set_new((json_t *)first_process(first), "limits", json_pack("[s]", "new-bound"));
    cr_assert_eq(json_dump_file(first.json, first.json_path, 0), 0);
    struct reported again = report_on("", first.json_path, NULL);
    assert_has(again.text, "limit reached: new-bound");
    cr_assert(json_equal(again.json, first.json));
}

Test(omissions, histories_beyond_the_fourth_are_counted) {
    struct fake *fake = reaching(FAKE_PID, 0);
    ledger_id created = fake_site(fake, "Make", 1), retained = fake_site(fake, "Retain", 2);
    for (uint32_t retains = 1; retains <= 6; retains++) {
        struct ledger_handle *handle = fake_handle(fake, fake->context, created);
        handle->references = handle->own_references = retains + 1;
        struct ledger_tally *tally = fake_record(fake, LEDGER_TALLY, sizeof *tally);
        tally->handle = fake_link(fake, handle);
        tally->site = retained;
        tally->first_step = 1;
        tally->count = tally->last_step = retains;
    }
    const json_t *leak = report_on_fake("", fake).first;
    cr_assert_eq(json_array_size(json_object_get(leak, "histories")), 4);
    cr_assert_eq(field_count(leak, "histories_omitted"), 2);
}

Test(omissions, types_beyond_the_eighth_of_the_live_plot_are_counted) {
    struct fake *fake = reaching(FAKE_PID, 0);
    fake->header->history = (struct ledger_history){.ticks = 2, .stride = 1, .points = 2};
    for (int i = 0; i < 11; i++) {
        struct ledger_series *series = fake_record(fake, LEDGER_SERIES, sizeof *series);
        series->lows[1].count = 1 + i;
        struct ledger_origin *origin = fake_record(fake, LEDGER_ORIGIN, sizeof *origin);
        origin->series = fake_id(fake, series);
        origin->type = fake_type(fake, textf("Type%d", i));
    }
    const json_t *live = json_object_get(first_process(report_on_fake("", fake)), "live");
    cr_assert_eq(json_array_size(json_object_get(live, "types")), 8);
    cr_assert_eq(field_count(live, "types_omitted"), 3);
}
