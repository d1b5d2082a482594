/* A report lists the findings that each suppression hid. */
/* Programs: formats */
#include "tests/support/harness.h"

static const struct outcome *suppressed(const char *name, const char *entries) {
    return RUN(.argv = {"formats/showcase", name},
               .options = {textf("suppressions=%s", scratch_file("accepted", entries))});
}

static json_t *entry_of(const struct outcome *run, size_t index) {
    return json_array_get(json_object_get(json_object_get(run->report, "summary"), "suppressions"),
                          index);
}

static json_t *hidden_by(const struct outcome *run, size_t index) {
    return json_object_get(entry_of(run, index), "findings");
}

static const struct outcome *merged_with_itself(const struct outcome *run) {
    const char *path = textf("%s/report.json", run->folder);
    const char *copy = scratch_file("copy.json", slurp_file(path));
    return RUN(COMMAND, {"report", "--json=report.json", path, copy});
}

Test(hidden, each_entry_lists_its_own) {
    const struct outcome *run = suppressed("mixed", "leak:absent\nleak:render\n");
    cr_assert_null(hidden_by(run, 0));
    cr_assert_eq(json_array_size(hidden_by(run, 1)), 1);
    json_t *hidden = json_array_get(hidden_by(run, 1), 0);
    json_t *leak = EXPECT_FINDING(suppressed("mixed", ""), "leak", .type = "buffer");
    static const char *const keys[] = {"kind",  "severity", "api",         "type",
                                       "count", "bytes",    "fingerprint", "location"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        EXPECT(run, json_equal(json_object_get(hidden, keys[i]), json_object_get(leak, keys[i])),
               "%s differs from the finding's", keys[i]);

    json_t *merged = hidden_by(merged_with_itself(run), 1);
    cr_assert(json_equal(merged, json_pack("[OO]", hidden, hidden)));
}

Test(hidden, the_list_is_bounded) {
    const struct outcome *run = suppressed("hundreds", "leak:hundreds\n");
    cr_assert_eq(number_at(entry_of(run, 0), "hid"), 400);
    cr_assert_eq(json_array_size(hidden_by(run, 0)), 50);
    const struct outcome *merged = merged_with_itself(run);
    cr_assert_eq(number_at(entry_of(merged, 0), "hid"), 800);
    cr_assert_eq(json_array_size(hidden_by(merged, 0)), 50);
}
