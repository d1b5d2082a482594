/* The annotations of handlesan.h, from C and from C++, and the examples that show them. */
#include "tests/support/harness.h"

#define ROW(name, ...)                                                                             \
    SCENARIO(user_c, name, .launch.argv = {"user/c", #name}, __VA_ARGS__);                         \
    SCENARIO(user_cxx, name, .launch.argv = {"user/cxx", #name}, __VA_ARGS__)
#define THING .api = "user", .type = "thing"
#define RUNTIME .api = "user", .type = "runtime"

ROW(kept, .findings = {{"leak", THING, .count = 1,
                        .stacks = {{"created", "handlesan_created", .at = "made"}}}});
ROW(extra_retain, .findings = {{"leak", THING, .references = 1,
                                .stacks = {{"retained", "handlesan_retained", .at = "extra"}}}});
ROW(released_twice,
    .findings = {{"double-release", THING, .stacks = {{.at = "first"}, {.at = "second"}}}});
ROW(destroyed_with_references,
    .findings = {{"double-release", THING, .stacks = {{.at = "destroyed"}, {.at = "surplus"}}}});
ROW(used_when_dead,
    .findings = {{"use-after-destroy", THING,
                  .stacks = {{"used", "handlesan_used", .at = "used"}, {.at = "ended"}}}});
ROW(retained_when_dead,
    .findings = {{"use-after-destroy", THING, .stacks = {{"used", .at = "revived"}}}});
ROW(accepted);
ROW(missing_arguments, .findings = {{"leak", .api = "user", .type = "handle", .count = 1}});

ROW(started_twice, .findings = {{"leak", RUNTIME, .references = 1,
                                 .stacks = {{.call = "handlesan_runtime_started"}}}});
ROW(stopped_twice, .findings = {{"double-release", RUNTIME, .stacks = {{.at = "stopped_again"}}}});
ROW(used_when_stopped,
    .findings = {{"use-after-teardown", RUNTIME,
                  .stacks = {{"used", .at = "late"}, {"teardown", .at = "stopped"}}}});
ROW(made_when_stopped,
    .findings = {{"use-after-teardown", THING, .message = "handlesan_created was called after",
                  .stacks = {{"used", .at = "made_late"}}}});
ROW(alive_at_stop, .findings = {{"leak", THING, .stacks = {{"created", .at = "made"}}}});
ROW(from_before_restart, .findings = {{"use-after-teardown", THING,
                                       .stacks = {{"used", .at = "stale"},
                                                  {"teardown", .at = "between"},
                                                  {"created", .at = "old"}}}});
ROW(two_runtimes,
    .findings = {{"use-after-teardown", RUNTIME, .stacks = {{"used", .at = "wrong_runtime"}}}});
ROW(two_types, .findings = {{"leak", .type = "outer", .count = 1}});

ROW(threads, .findings = {{"leak", .type = "per thread", .count = 4}});
ROW(forked, .findings = {{"leak", .type = "child's", .stacks = {{"created", .at = "in_child"}}}});

SCENARIO(user, names_outlive_their_plugin,
         .launch.argv = {"user/c", "from_unloaded_plugin", test_program("user/plugin.so")},
         .findings = {{"leak", .type = "plugin's type",
                       .stacks = {{"created", .at = "in_plugin", .module = "plugin.so"}}}});

Test(user, odd_names_stay_text) {
    static const struct {
        const char *given, *reported;
    } names[] = {
        {"std::map<int, \"a\\b\"> & %s%n"},
        {"caf\xc3\xa9"},
        {"two\nlines \x1b[31m"},
        {"bad \xff", "bad \\xff"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const struct outcome *outcome = RUN(.argv = {"user/c", "named", names[i].given});
        EXPECT_FINDING(outcome, "leak", "error", "user", names[i].reported ?: names[i].given);
        expect_err_lacks(outcome, "\x1b");
        expect_err_lacks(outcome, "\nlines");
        expect_clean(RUN(.argv = {"user/c", "named", names[i].given, "fixed"}));
    }
}

Test(user, empty_and_long_names) {
    const char *names[] = {"", textf("%05000d", 7)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        check_scenario(&(struct scenario){.launch.argv = {"user/c", "named", names[i]},
                                          .findings = {{"leak", .api = "user", .count = 1}}});
}

Test(user, the_timeline_has_only_first_starts_and_last_stops) {
    const struct outcome *outcome = RUN(.argv = {"user/c", "started_twice", "fixed"});
    size_t index, count = 0;
    json_t *event;
    json_array_foreach (json_object_get(expect_ended(outcome, "exit"), "teardown"), index, event) {
        count += strcmp(text_at(event, "api"), "user") == 0;
    }
    EXPECT(outcome, count == 2, "expected one start and one stop, not %zu events", count);
}

Test(user, apis_can_leave_it_out) {
    const struct outcome *outcome =
        RUN(.argv = {"user/c", "used_when_stopped"}, .options = {"apis=llvm"});
    expect_clean_with(outcome, SEEN_NOTHING);
    expect_status(RUN(.argv = {"user/c", "kept"}, .options = {"apis=user"}), STATUS_FINDINGS);
}

Test(user, it_can_be_required) {
    expect_clean(RUN(.argv = {"user/c", "kept", "fixed"}, .options = {"require=user"}));
    expect_status(RUN(.argv = {"user/c", "nothing"}, .options = {"require=user"}), STATUS_FINDINGS);
}

SCENARIO(user, a_leak_under_bare_preload, .launch = {PRELOADED, {"user/c", "kept"}},
         .findings = {{"leak", THING}});
SCENARIO(user, a_misuse_under_bare_preload, .launch = {PRELOADED, {"user/c", "used_when_stopped"}},
         .findings = {{"use-after-teardown", RUNTIME}});

Test(user, the_program_cannot_tell) {
    EXPECT_UNDISTURBED(0, .argv = {"user/c", "keeps_errno"});
    EXPECT_UNDISTURBED(0, .argv = {"user/cxx", "keeps_errno"});
    const struct outcome *outcome = RUN(.way = BARE, .argv = {"user/c", "released_twice"});
    expect_status(outcome, 0);
    EXPECT(outcome, !*outcome->err, "expected silence");
}

SCENARIO(user_examples, plugin_host,
         .launch.argv = {"user/host", test_program("user/host_plugin.so")},
         .findings = {{"use-after-teardown", .api = "user", .type = "buffer",
                       .stacks = {{"used", .phase = "exit", .through = "host_deinit"},
                                  {"teardown", .phase = "dlclose", .through = "plugin_deinit"}}}});
SCENARIO(user_examples, internal_reference, .launch.argv = {"user/internal_reference"},
         .findings = {{"leak", .api = "user", .type = "event", .references = 1,
                       .stacks = {{"retained", .through = "queue_submit"}}}});

Test(user_c, each_of_many_busy_types_is_counted_exactly) {
    const struct outcome *run = RUN(.argv = {"user/c", "busy_types"});
    expect_clean(run);
    for (int letter = 'a'; letter < 'a' + 20; letter++) {
        const char *type = textf("%c", letter);
        EXPECT(run,
               handle_total(run, type, "created") == 5000 &&
                   handle_total(run, type, "destroyed") == 5000 &&
                   handle_total(run, type, "peak") == 1,
               "wrong counts for the type %s", type);
    }
}
