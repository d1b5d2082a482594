/* What `run` finds out about a library while the program runs. The fake catalog's runtime counts as
 * linked into a file that defines fake_catalog, as this test's own program does. */
#include "cli/analysis/runtimes.h"
#include "cli/run/read_ahead.h"
#include "cli/util/shim_catalog.h"
#include "tests/support/files.h"
#include "tests/unit/fake_ledger.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum when { BEFORE_THE_RUN, DURING_THE_RUN };

/* Returns the path of a library with the runtime, after reading ahead in a run that loaded it. */
static const char *load_and_read_ahead(enum when written, const struct options *options) {
    fake_catalog();
    const char *library = textf("%s/library.so", scratch_folder());
    const char *copy = textf("cp /proc/%d/exe '%s'", getpid(), library);
    cr_assert_eq(system(copy), 0); /* NOLINT(cert-env33-c) */
    const char *journal = textf("%s/" JOURNAL_FILE_NAME, scratch_folder());
    FILE *file = fopen(journal, "w");
    struct journal_entry entry = {.kind = JOURNAL_LOADED, .pid = 1, .length = strlen(library)};
    cr_assert(file && fwrite(&entry, sizeof entry, 1, file) == 1 && fputs(library, file) >= 0);
    fclose(file);

    struct read_ahead ahead = read_ahead_new(options, journal);
    ahead.began.tv_sec = written == BEFORE_THE_RUN ? LONG_MAX : 0;
    while (ahead.journal_path)
        read_ahead_step(&ahead);
    read_ahead_free(&ahead);
    return library;
}

static size_t count_linked(const char *path, const struct options *options) {
    linked_runtimes found = runtimes_linked_into(path, options);
    size_t count = found.count;
    list_free(&found);
    return count;
}

/* A new search would find nothing with this catalog, so what is found was read ahead. */
static bool read_other_catalog(size_t index, struct catalog_function *function) {
    static const struct catalog_traits traits = {.libraries = "libother.so"};
    *function = (struct catalog_function){.api = "other", .name = "otherCall", .traits = &traits};
    return index == 0;
}

static size_t count_read_ahead(const char *path, const struct options *options) {
    shim_catalog_use(read_other_catalog);
    return count_linked(path, options);
}

Test(read_ahead, the_report_takes_the_early_answer) {
    struct options options = options_default();
    const char *library = load_and_read_ahead(BEFORE_THE_RUN, &options);
    size_t linked = count_linked(library, &options);
    cr_assert_gt(linked, 0);
    cr_expect_eq(count_read_ahead(library, &options), linked);
}

Test(read_ahead, a_file_that_was_written_during_the_run_is_left_to_the_report) {
    struct options options = options_default();
    const char *library = load_and_read_ahead(DURING_THE_RUN, &options);
    cr_expect_gt(count_linked(library, &options), 0);
    cr_expect_eq(count_read_ahead(library, &options), 0);
}

Test(read_ahead, a_file_that_has_changed_since_is_searched_again) {
    struct options options = options_default();
    const char *library = load_and_read_ahead(BEFORE_THE_RUN, &options);
    spill_file(library, "no longer a library");
    cr_expect_eq(count_linked(library, &options), 0);
}
