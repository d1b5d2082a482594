/* The ledger, the rules and the stack walk, over a stand-in runtime. */
#include "tests/support/harness.h"

#include <glob.h>
#include <sys/stat.h>

#define TOY .product = "tests/core"

static long long total(const struct outcome *outcome, const char *kind, const char *field) {
    long long sum = 0;
    size_t index;
    json_t *finding;
    json_array_foreach (report_list(outcome, "findings"), index, finding) {
        if (strcmp(text_at(finding, "kind"), kind) == 0)
            sum += number_at(finding, field);
    }
    return sum;
}

Test(core, random_calls_give_the_findings_of_a_plain_model) {
    for (int seed = 1; seed <= 30; seed++) {
        const struct outcome *outcome =
            RUN(TOY, .argv = {"core/model", textf("%d", seed), textf("%d", seed * seed * 50)});
        expect_status(outcome, STATUS_FINDINGS);
        expect_out(outcome,
                   textf("%lld %lld %lld %lld\n", total(outcome, "double-release", "count"),
                         total(outcome, "use-after-destroy", "count"),
                         total(outcome, "leak", "count"), total(outcome, "leak", "references")));
    }
}

#define FRAMES(name, ...)                                                                          \
    SCENARIO(core, name, .launch = {TOY, .argv = {"core/frames", #name}},                          \
             .findings = {{"leak", .stacks = {{"created", __VA_ARGS__}}}})

FRAMES(odd_frames, .at = "leak", .through = "odd_frames", .phase = "main", .count = 7);
FRAMES(interrupted, .at = "leak", .through = "interrupted");
FRAMES(coroutine, .at = "leak");
FRAMES(small_stack, .at = "leak");
FRAMES(unwinding, .at = "leak", .phase = "unwinding");
FRAMES(thread_exit, .at = "leak", .phase = "thread-exit");
FRAMES(at_exit, .at = "leak", .phase = "exit");
FRAMES(thrown_through, .at = "thrown");
FRAMES(jumped_out, .at = "leak");

static off_t ledger_size_after(const char *rounds) {
    const struct outcome *outcome = RUN(TOY, .way = PRELOADED, .options = {"ledger=kept-%q{N}"},
                                        .env = {"N=1"}, .argv = {"core/frames", "churn", rounds});
    expect_clean(outcome);
    glob_t found;
    struct stat status;
    cr_assert_eq(glob(textf("%s/kept-1/*.ledger", outcome->folder), 0, NULL, &found), 0);
    cr_assert_eq(stat(found.gl_pathv[0], &status), 0);
    return status.st_size;
}

Test(core, the_ledger_does_not_grow_with_the_number_of_calls) {
    cr_assert_eq(ledger_size_after("200000"), ledger_size_after("1000000"));
}
