/* Services: growth in a process that is cut off, and checkpoints by the clock. */
/* Programs: growth */
#include "tests/support/harness.h"

#include <signal.h>

#define SERVICE(...) .argv = {"growth/service", __VA_ARGS__}
#define BY_THE_CLOCK "checkpoint-every=0.02"

static const char *const cuts[] = {"_exit", "term", "kill"};
enum { CUTS = sizeof cuts / sizeof *cuts };

static const json_t *expect_growth(const struct outcome *run) {
    expect_problems(run, 1);
    return json_object_get(
        EXPECT_FINDING(run, "growth", "warning", .stacks = {{.through_at = "taken"}}), "growth");
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

Test(cut_off, growth_is_a_warning_with_no_checkpoints) {
    for (const char *const *cut = cuts; cut < cuts + CUTS; cut++) {
        const struct outcome *run = RUN(SERVICE("hoard", *cut));
        cr_assert(json_is_true(json_object_get(expect_growth(run), "cut_off")));
        expect_err_has(run, "It was still rising when the process was cut off");
        expect_problems(RUN(SERVICE("hoard", *cut, "fixed")), 0);
    }
}

Test(cut_off, fails_the_run_if_warnings_do) {
    for (enum way way = UNDER_RUN; way <= PRELOADED; way += PRELOADED)
        expect_status(RUN(way, SERVICE("hoard", "_exit"), .options = {"fail-on=warning"}), 23);
}

Test(cut_off, an_orderly_exit_keeps_it_a_note) {
    const struct outcome *run = RUN(SERVICE("hoard", "return"));
    expect_clean(run);
    EXPECT_FINDING(run, "growth", "note");
}

Test(cut_off, a_killed_worker_is_judged_as_of_its_death) {
    const struct outcome *run = RUN(SERVICE("forked", "kill"), .options = {"ledger=kept"});
    expect_growth(run);
    RUN(BARE, {"sleep", "0.5"});
    expect_growth(RUN(COMMAND, {"report", "--json=report.json", textf("%s/kept", run->folder)}));
}

Test(cut_off, a_full_pool_or_cache_is_no_warning) {
    const char *const services[] = {"busy_pool", "idle_pool", "cache"};
    for (size_t i = 0; i < sizeof services / sizeof *services; i++) {
        for (const char *const *cut = cuts; cut < cuts + CUTS; cut++) {
            const struct outcome *run = RUN(SERVICE(services[i], *cut));
            expect_problems(run, 0);
            const json_t *growth = json_object_get(EXPECT_FINDING(run, "growth", "note"), "growth");
            cr_assert(json_is_true(json_object_get(growth, "stopped")));
        }
    }
}

/* A point of this run has 2,048 creations and about 8 samples, so sizes near 256 and 2,048 would
 * alias with them. */
Test(cut_off, the_floor_under_batches_of_any_size_decides) {
    const char *const sizes[] = {"7", "255", "256", "257", "1023", "2047", "2049", "4100", "9000"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        expect_growth(RUN(SERVICE("batches", "_exit", sizes[i])));
        const struct outcome *twin = RUN(SERVICE("batches", "_exit", sizes[i], "fixed"));
        expect_problems(twin, 0);
        expect_err_lacks(twin, "growth");
    }
}

Test(cut_off, a_running_service_is_judged_so_far) {
    const char *const clocks[] = {"depth=32", BY_THE_CLOCK};
    for (size_t i = 0; i < sizeof clocks / sizeof *clocks; i++) {
        struct outcome *run =
            START(SERVICE("hoard", "wait"), .options = {"ledger=kept", clocks[i]});
        await_output(run, "ready");
        const struct outcome *report =
            RUN(COMMAND, {"report", "--json=report.json", textf("%s/kept", run->folder)});
        kill(run->pid, SIGTERM);
        expect_growth(finish_launch(run));
        expect_growth(report);
    }
}

Test(cut_off, a_leak_says_whether_it_kept_rising) {
    for (int is_pool = 0; is_pool <= 1; is_pool++) {
        const struct outcome *run = RUN(SERVICE(is_pool ? "busy_pool" : "hoard", "_exit"));
        const json_t *evidence = json_object_get(EXPECT_FINDING(run, "leak", "note"), "evidence");
        cr_assert_eq(json_is_true(json_object_get(evidence, "rising")), !is_pool);
    }
}

Test(checkpoint_every, gives_the_rate_in_time) {
    for (enum way way = UNDER_RUN; way <= PRELOADED; way += PRELOADED) {
        const struct outcome *run = RUN(way, SERVICE("hoard", "return"), .options = {BY_THE_CLOCK});
        const json_t *growth = expect_growth(run);
        expect_err_has(run, " per second, over ");
        /* A request takes at least a millisecond. A checkpoint takes at least its period, and the
         * rate covers over half of them. */
        cr_assert(number_in(growth, "per_second") > 0 && number_in(growth, "per_second") < 1100);
        cr_assert_leq(number_in(growth, "ticks") / 2, number_in(growth, "seconds") / 0.02);
        const char *saved = textf("%s/report.json", run->folder);
        expect_err_has(RUN(COMMAND, {"report", saved, saved}), " per second, over ");
    }
}

Test(checkpoint_every, follows_threads_workers_pauses_and_other_checkpoints) {
    const char *const services[] = {"threads", "forked", "with_pauses", "marked"};
    for (size_t i = 0; i < sizeof services / sizeof *services; i++) {
        expect_growth(RUN(SERVICE(services[i], "return"), .options = {BY_THE_CLOCK}));
        const struct outcome *twin =
            RUN(SERVICE(services[i], "return", "fixed"), .options = {BY_THE_CLOCK});
        expect_clean(twin);
        expect_err_has(twin, "Growth was judged over");
    }
}

Test(checkpoint_every, a_pool_that_has_long_been_idle_is_no_warning) {
    const struct outcome *run =
        RUN(SERVICE("idle_pool", "term"), .options = {"checkpoint-every=.005"});
    expect_problems(run, 0);
    EXPECT_FINDING(run, "growth", "note");
}

Test(checkpoint_every, says_so_if_the_run_was_shorter_than_the_period) {
    const char *said = "--checkpoint-every made no checkpoint";
    for (enum way way = UNDER_RUN; way <= PRELOADED; way += PRELOADED) {
        const struct outcome *run =
            RUN(way, SERVICE("hoard", "return"), .options = {"checkpoint-every=86400", "quiet"});
        expect_status(run, 0);
        expect_err_has(run, said);
        const char *saved = textf("%s/report.json", run->folder);
        expect_err_has(RUN(COMMAND, {"report", saved}), said);
        const struct outcome *marked =
            RUN(way, {"growth/piles", "steady", "9"}, .options = {"checkpoint-every=86400"});
        expect_err_lacks(marked, said);
        expect_err_lacks(RUN(COMMAND, {"report", saved, textf("%s/report.json", marked->folder)}),
                         said);
    }
}

Test(checkpoint_every, makes_no_system_call) {
    const struct outcome *run = RUN(SERVICE("sealed"), .options = {"checkpoint-every=0.001"});
    expect_status(run, 0);
    expect_err_has(run, " checkpoints");
}

Test(checkpoint_every, refuses_what_is_no_period) {
    const char *const values[] = {"0", "0.0001", "-1", "5s", "1e3", ".", "1.2.3", "86400.5"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        const struct outcome *run =
            RUN(SERVICE("hoard", "return"), .options = {textf("checkpoint-every=%s", values[i])});
        expect_status(run, 125);
        expect_err_has(run, "is not a number of seconds from 0.001 to 86400");
    }
}
