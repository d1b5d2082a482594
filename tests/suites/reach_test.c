/* Lost or kept: the scan at exit, and --leaks=lost. */
#include "tests/programs/opencl/launches.h"
#include "tests/programs/reach/expect_reach.h"

#include <sys/syscall.h>

#define ON_REACH(program, ...) .argv = {"reach/" program, __VA_ARGS__}, .env = {POCL_ONLY}
#define LEAKS_LOST .options = {"leaks=lost", "verbose"}
#define SUGGESTION "Only kept handles fail: --leaks=lost accepts them."

/* --- Kept */

static void check_kept(struct launch launch, const char *held_by, json_int_t count) {
    launch.options[0] = "leaks=lost";
    const struct outcome *run = run_launch(&launch);
    json_t *leak = EXPECT_FINDING(run, "leak", "note", .type = "cl_mem", .count = count);
    expect_held_by(run, leak, held_by);
    expect_clean(run);
}

#define KEPT(name, variable, count)                                                                \
    Test(kept, name) {                                                                             \
        check_kept((struct launch){ON_REACH("kept", #name)}, variable ", in kept", count);         \
    }                                                                                              \
    struct launch

KEPT(global, "workspace_cache", 1);
KEPT(function_static, "function_static()::lazily_made", 1);
KEPT(thread_local_variable, "per_thread", 1);
KEPT(other_threads_local, "per_thread", 1);
KEPT(thread_local_vector, "per_thread_list", 1);
KEPT(map, "by_size", 5);
KEPT(map_at_exit_call, "by_size", 5);
KEPT(unordered_map, "by_hash", 5);
KEPT(vector, "pool", 5);
KEPT(deque, "waiting", 5);
KEPT(shared_pointer, "shared", 1);
KEPT(behind_much_data, "large", 1);
KEPT(new_array, "array", 1);
KEPT(inner_pointer, "member", 1);
KEPT(intrusive_list, "chain", 5);
KEPT(mapped_block, "mapped", 1);
KEPT(other_arena, "array", 1);
KEPT(after_a_platform, "setup", 1);

Test(kept, amid_many_blocks) {
    const struct outcome *run = RUN(ON_REACH("kept", "amid_many_blocks"), LEAKS_LOST);
    expect_held_by(run, EXPECT_FINDING(run, "leak", "note", .count = 3), "many, in kept");
    expect_reach(run, EXPECT_FINDING(run, "leak", "error", .stacks = {{.at = "dropped"}}), "lost");
}

Test(kept, in_an_opened_library) {
    const char *plugin = test_program("reach/plugin.so");
    check_kept((struct launch){ON_REACH("kept", "plugin", plugin)}, "plugin_cache, in plugin.so",
               1);
    check_kept((struct launch){ON_REACH("kept", "plugin_thread_local", plugin)},
               "plugin_local, in plugin.so", 1);
    check_kept((struct launch){ON_REACH("kept", "plugin_block", plugin)},
               "plugin_table, in plugin.so", 1);
}

Test(kept, at_an_address_that_has_come_again) {
    const char *const cases[] = {"after_a_temporary", "regrown"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome *run = RUN(.argv = {"reach/others", cases[i]}, LEAKS_LOST);
        expect_held_by(run, EXPECT_FINDING(run, "leak", "note"), "workspace, in others");
    }
}

Test(kept, with_a_module_that_ends_with_it) {
    const struct outcome *run = RUN(.argv = {"reach/others", "module_in_kept_context"}, LEAKS_LOST);
    expect_held_by(run, EXPECT_FINDING(run, "leak", "note", .folded = "LLVMModuleRef"),
                   "compiler_context, in others");
    expect_err_lacks(run, "Nothing in the program");
}

Test(kept, in_a_stripped_program) {
    const struct outcome *run = RUN(ON_REACH("kept-stripped", "map"), LEAKS_LOST);
    expect_clean(run);
    expect_err_has(run, "still held by the global at offset 0x");
    expect_err_has(run, ", in kept-stripped");
}

EACH_WAY(kept_handles_fail_by_default_and_suggest_the_option) {
    const struct outcome *run = RUN(way, ON_REACH("kept", "map"));
    expect_status(run, STATUS_FINDINGS);
    expect_held_by(run, EXPECT_FINDING(run, "leak", "error"), "by_size, in kept");
    expect_err_has(run, "They are still held by `by_size`, in kept.\n");
    expect_err_has(run, SUGGESTION);
    expect_err_lacks(run, "Or use --leaks=lost");
    expect_clean(RUN(way, ON_REACH("kept", "map"), .options = {"leaks=lost"}));
    run = RUN(way, ON_REACH("kept", "map", "fixed"));
    expect_clean(run);
    expect_err_lacks(run, "--leaks=lost");
}

Test(kept, a_saved_report_is_judged_again) {
    const struct outcome *run = RUN(ON_REACH("kept", "global"));
    const char *saved = textf("%s/report.json", run->folder);
    run = RUN(COMMAND, .argv = {"report", "--leaks=lost", "--json=report.json", saved, saved});
    expect_status(run, 0);
    expect_held_by(run, EXPECT_FINDING(run, "leak", "note"), "workspace_cache, in kept");
}

Test(kept, every_format_names_the_variable) {
    const struct outcome *run =
        RUN(ON_REACH("kept", "global"), .options = {"sarif=sarif", "junit=junit", "html=html"});
    const char *const formats[] = {"sarif", "junit", "html"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        EXPECT(run,
               strstr(slurp_file(textf("%s/%s", run->folder, formats[i])), "`workspace_cache`"),
               "expected the variable in the %s report", formats[i]);
}

/* --- Kept, and an error all the same */

static const struct outcome *check_still_fails(const char *name, const char *reach,
                                               const char *says) {
    const struct outcome *run = RUN(ON_REACH("kept", name), LEAKS_LOST);
    expect_status(run, STATUS_FINDINGS);
    expect_reach(run, EXPECT_FINDING(run, "leak", "error"), reach);
    expect_err_has(run, says);
    expect_err_lacks(RUN(ON_REACH("kept", name)), SUGGESTION);
    return run;
}

Test(still_fails, a_hoard) {
    check_still_fails("hoard", "kept", "does not accept handles that keep piling up");
    expect_status(RUN(ON_REACH("kept", "hoard"), .options = {"leaks=lost", "checks=leak"}),
                  STATUS_FINDINGS);
}

Test(still_fails, an_unpaired_retain) {
    check_still_fails("retained", "kept", "--leaks=lost never accepts a retain");
}

Test(still_fails, a_loop_that_overwrites_one_global) {
    check_still_fails("overwritten", "lost",
                      "  4 of them are lost: nothing in the program refers to them.\n"
                      "  1 of them is still held by `workspace_cache`, in kept.\n");
}

Test(still_fails, a_lost_handle_beside_a_kept_one) {
    check_still_fails("beside_a_lost_one", "lost", "It is lost: nothing in the program refers");
}

/* --- Never kept */

/* `obstacle` is NULL for a handle that must be lost. */
static void check_not_kept(struct launch launch, const char *type, const char *obstacle) {
    launch.options[0] = "leaks=lost";
    const struct outcome *run = run_launch(&launch);
    expect_status(run, STATUS_FINDINGS);
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error", .type = type), obstacle);
    size_t words = 0;
    while (launch.argv[words])
        words++;
    launch.argv[words] = "fixed";
    launch.options[0] = NULL;
    expect_clean(run_launch(&launch));
}

#define NOT_KEPT(suite, name, obstacle)                                                            \
    Test(suite, name) {                                                                            \
        check_not_kept((struct launch){ON_REACH("lost", #name)}, "cl_mem", obstacle);              \
    }                                                                                              \
    struct launch
#define LOST(name) NOT_KEPT(lost, name, NULL)
#define UNKNOWN(name, obstacle) NOT_KEPT(unknown, name, obstacle)

LOST(dropped);
LOST(in_thread_cache);
LOST(in_fast_bin);
LOST(in_unsorted_bin);
LOST(in_unmapped_block);
LOST(in_other_arena);
LOST(in_other_threads_cache);
LOST(in_a_cycle);
LOST(in_destroyed_container);
LOST(in_dead_frame);
LOST(in_dead_frame_at_exit_call);
LOST(on_ended_threads_stack);
LOST(in_c_librarys_data);
LOST(as_a_kernels_argument);

UNKNOWN(in_reused_block, "spare-bytes");
UNKNOWN(past_a_vectors_size, "spare-bytes");
UNKNOWN(popped_from_a_deque, "spare-bytes");
UNKNOWN(in_a_short_string, "spare-bytes");
UNKNOWN(beside_a_long_string, "spare-bytes");
UNKNOWN(in_mallocs_slack, "spare-bytes");
UNKNOWN(in_first_nodes_slack, "spare-bytes");
UNKNOWN(in_an_oversized_node, "spare-bytes");
UNKNOWN(behind_a_pointer_in_slack, "spare-bytes");
UNKNOWN(behind_padding, "inner-pointer");
UNKNOWN(in_expired_object, "spare-bytes");
UNKNOWN(in_local_at_exit_call, "stack");
UNKNOWN(in_other_threads_local, "stack");
UNKNOWN(under_a_pthread_key, "thread-data");
UNKNOWN(in_own_pool, "mapping");
UNKNOWN(in_shared_memory, "mapping");
UNKNOWN(in_its_own_sandbox, "sandbox");

Test(unknown, by_an_inner_pointer) {
    check_not_kept((struct launch){ON_REACH("lost", "by_an_inner_pointer")}, "shared memory",
                   "inner-pointer");
}

Test(unknown, under_a_stale_holder) {
    const char *const holders[] = {"global", "member", "thread_local", "element"};
    for (size_t i = 0; i < sizeof holders / sizeof *holders; i++)
        check_not_kept(
            (struct launch){.argv = {"reach/others", textf("under_a_stale_%s", holders[i])}},
            "block", "address-reused");
}

Test(unknown, in_a_container_that_was_destroyed_before_it_was_read) {
    const struct outcome *run = RUN(ON_REACH("kept", "behind_much_data"));
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error"), "after-destructors");
}

Test(lost, in_a_large_program_without_destructors) {
    const struct outcome *run = RUN(.argv = {"reach/others", "beside_much_data"});
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error"), NULL);
}

Test(unknown, in_the_heap_of_a_library_that_uses_no_runtime) {
    const char *library = test_program("reach/bystander.so");
    check_not_kept((struct launch){ON_REACH("kept", "plugin_block", library)}, "cl_mem",
                   "other-library");
    check_kept((struct launch){ON_REACH("kept", "plugin", library)},
               "plugin_cache, in bystander.so", 1);
}

Test(unknown, a_small_number) {
    check_not_kept((struct launch){.argv = {"reach/others", "small_number"}}, "plan",
                   "plain-number");
}

Test(unknown, a_leaked_python_reference) {
    need_file("/usr/lib/python3/dist-packages/pyopencl", "python3-pyopencl");
    const char *script = source_path("tests/programs/reach/leaked_reference.py");
    check_not_kept((struct launch){.argv = {"/usr/bin/python3", script}, .env = {POCL_ONLY}},
                   "cl_mem", "interpreter");
    const struct outcome *run = RUN(.argv = {"/usr/bin/python3", script}, LEAKS_LOST,
                                    .env = {POCL_ONLY, "PYTHONMALLOC=malloc"});
    expect_reach(run, EXPECT_FINDING(run, "leak", "error", .type = "cl_mem"), "unknown");
}

static void check_other_allocator(const char *name) {
    const struct outcome *run = RUN(.argv = {textf("reach/allocators-%s", name), "both"},
                                    LEAKS_LOST, .env = {POCL_ONLY, "ASAN_OPTIONS=detect_leaks=0"});
    expect_held_by(run, EXPECT_FINDING(run, "leak", "note", .stacks = {{.through_at = "direct"}}),
                   textf("direct, in allocators-%s", name));
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error", .stacks = {{.through_at = "freed"}}),
                    "allocator");
}

Test(other_allocators, jemalloc) {
    check_other_allocator("jemalloc");
}

Test(other_allocators, tcmalloc) {
    check_other_allocator("tcmalloc");
}

Test(other_allocators, address_sanitizer) {
    check_other_allocator("asan");
}

Test(lost, in_the_quarantine) {
    const struct outcome *run = RUN(ON_REACH("lost", "in_thread_cache"), .options = {"heap"});
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error"), NULL);
}

/* --- Hard hosts */

Test(hosts, threads_that_free_and_unmap_during_the_scan) {
    for (int i = 0; i < 5; i++) {
        const struct outcome *run = RUN(ON_REACH("lost", "amid_busy_threads"), LEAKS_LOST);
        expect_status(run, STATUS_FINDINGS);
        expect_ended(run, "exit");
    }
}

Test(hosts, a_sandbox_that_refuses_a_system_call) {
    const long refused[] = {SYS_pread64, SYS_read};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        const struct outcome *run = RUN(ON_REACH("lost", "in_a_sandbox", textf("%ld", refused[i])));
        expect_obstacle(run, EXPECT_FINDING(run, "leak", "error"), "unreadable");
    }
}

Test(hosts, a_sandbox_that_kills_debuggers) {
    const struct outcome *run = RUN(ON_REACH("lost", "in_a_sandbox", textf("%d", SYS_reboot)));
    expect_obstacle(run, EXPECT_FINDING(run, "leak", "error"), NULL);
}

Test(hosts, other_threads_are_found_in_a_sandbox) {
    const struct outcome *run =
        RUN(ON_REACH("lost", "on_a_stack_in_a_sandbox", textf("%d", SYS_reboot)));
    json_t *evidence = json_object_get(EXPECT_FINDING(run, "leak", .count = 2), "evidence");
    EXPECT(run,
           number_at(evidence, "lost") == 1 && strcmp(text_at(evidence, "obstacle"), "stack") == 0,
           "expected one buffer to be lost, and one on a stack");
}

/* The sandbox kills the process at a system call that, by then, only a scan makes. */
Test(hosts, a_clean_run_is_not_scanned) {
    const char *call = textf("%d", SYS_pread64);
    struct launch launch = {ON_REACH("lost", "in_a_sandbox", call, "fatal"), LEAKS_LOST};
    expect_ended(run_launch(&launch), "signal");
    launch.argv[4] = "fixed";
    expect_clean(run_launch(&launch));
}

/* --- Random graphs. REACH_SEEDS asks for more of them. */

Test(graphs, each_handle_has_the_reach_that_the_graph_gives) {
    const char *wanted = getenv("REACH_SEEDS");
    for (long seed = 1, last = wanted ? strtol(wanted, NULL, 10) : 12; seed <= last; seed++) {
        struct outcome *run = RUN(ON_REACH("graphs", "random", textf("%ld", seed)));
        char *rest;
        json_int_t kept = strtol(run->out, &rest, 10), lost = strtol(rest, NULL, 10);
        json_t *reached =
            EXPECT_FINDING(run, "leak", .count = kept, .stacks = {{.through_at = "reached"}});
        json_t *unreached =
            EXPECT_FINDING(run, "leak", .count = lost, .stacks = {{.through_at = "unreached"}});
        expect_reach(run, reached, "kept");
        EXPECT(run, number_at(json_object_get(unreached, "evidence"), "lost") == lost,
               "expected every handle that the graph does not reach to be lost");
        discard_outcome(run);
    }
}
