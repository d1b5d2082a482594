/* Fails for each step of docs/extending.md that was left out, where the compiler cannot tell. */
#include "tests/unit/fake_ledger.h"

#include "cli/model/kinds.h"
#include "cli/util/shim_catalog.h"
#include "tests/unit/json_fields.h"

#include <glob.h>
#include <string.h>

#define EXPECT_IN_FILE(file, text)                                                                 \
    cr_expect(strstr(slurp_file(source_path(file)), text), "%s lacks %s", file, text)

static void expect_in_schema(const char *property, const char *word) {
    json_t *schema = slurp_json(source_path("docs/report.schema.json")), *words = NULL, *known;
    json_unpack(schema, "{s{s{s{s{so}}}}}", "$defs", "finding", "properties", property, "enum",
                &words);
    bool is_listed = false;
    size_t i;
    json_array_foreach (words, i, known)
        is_listed |= strcmp(json_string_value(known), word) == 0;
    cr_expect(is_listed, "docs/report.schema.json lacks the %s \"%s\"", property, word);
    json_decref(schema);
}

/* --- Runtimes */

static bool is_api(const char *name) {
    return words_find(&api_words, slice_of(name)) >= 0;
}

static void for_each_runtime(void (*check)(const char *name)) {
    size_t count = 0;
    char *rest = textf("%s", folder_listing(source_path("hooks")));
    for (const char *name; (name = strsep(&rest, "\n"));) {
        if (*name && file_exists(source_path(textf("hooks/%s/rows.def", name)))) {
            check(name);
            count++;
        }
    }
    cr_assert_gt(count, 0);
}

static void check_lists(const char *name) {
    cr_expect(is_api(name), "hooks/apis.def lacks API(%s)", name);
    expect_in_schema("api", name);
    EXPECT_IN_FILE("docs/runtimes/README.md", textf("`%s`", name));
}

Test(extending, each_runtime_is_in_the_options_the_schema_and_the_manual) {
    for_each_runtime(check_lists);
}

/* The shim passes over an unknown name in `runs_on`, since a build may leave runtimes out. */
static void check_names(const char *name) {
    const char *file = textf("hooks/%s/%s.c", name, name), *member = ".runs_on = \"";
    const char *definition = strstr(slurp_file(source_path(file)), "HS_DEFINE_API(");
    cr_expect(definition && strchr(definition, '"') == strstr(definition, textf("\"%s\"", name)),
              "%s lacks HS_DEFINE_API(\"%s\", ...)", file, name);
    const char *list = strstr(slurp_file(source_path(file)), member);
    if (!list)
        return;
    list += strlen(member);
    char *rest = textf("%.*s", (int)strcspn(list, "\""), list);
    for (const char *lower; (lower = strsep(&rest, " "));)
        cr_expect(is_api(lower), "%s runs on \"%s\", which hooks/apis.def lacks", file, lower);
}

Test(extending, each_runtime_is_registered_and_runs_on_known_ones) {
    for_each_runtime(check_names);
}

/* A vendor's libraries share a suite. */
static bool is_checked_with_others(const char *name) {
    glob_t suites;
    cr_assert_eq(glob(source_path("tests/suites/*_test.c"), 0, NULL, &suites), 0);
    bool is_found = false;
    for (size_t i = 0; i < suites.gl_pathc && !is_found; i++)
        is_found = strstr(slurp_file(suites.gl_pathv[i]), textf("CONFORM_TO(\"%s\"", name));
    globfree(&suites);
    return is_found;
}

static void check_header_suite(const char *name) {
    if (is_checked_with_others(name))
        return;
    const char *suite = textf("%s_headers", name);
    if (strcmp(name, "pi") == 0 || strcmp(name, "ur") == 0)
        suite = "pi_ur_headers";
    else if (strcmp(name, "sycl") == 0) /* its rows are C++ symbols */
        suite = "sycl_symbols";
    const char *file = textf("tests/suites/%s_test.c", suite);
    cr_expect(file_exists(source_path(file)), "no %s checks the rows of hooks/%s", file, name);
}

Test(extending, each_runtime_has_a_suite_that_checks_its_rows) {
    for_each_runtime(check_header_suite);
}

/* --- Kinds of finding */

Test(extending, each_kind_is_in_the_manual_and_the_schema) {
    for (enum finding_kind kind = KIND_NONE + 1; kind < KIND_OTHER; kind++) {
        EXPECT_IN_FILE("docs/findings.md", textf("| [`%s`](", kind_row(kind)->name));
        expect_in_schema("kind", kind_row(kind)->name);
    }
}

/* A crash here means that the table in cli/wording/misuse.c lacks a kind, or one of its members. */
Test(extending, each_kind_of_misuse_has_its_sentences_in_cli_wording_misuse_c) {
    for (int misuse = LEDGER_NO_MISUSE + 1; misuse < LEDGER_MISUSE_KIND_COUNT; misuse++) {
        struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
        fake_misuse(fake, misuse, LEDGER_NO_CAUSE, 3);
        struct reported reported = report_on_fake("verbose", fake);
        cr_assert(field_is(reported.first, "kind", kind_row(kind_of_misuse(misuse))->name));
        cr_expect(!strchr(reported.text, '{'), "cli/wording/blanks.c lacks a blank of:\n%s",
                  reported.text);
    }
}
