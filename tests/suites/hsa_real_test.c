/* The real HSA library and its headers, and the real libomptarget. */
#include "tests/programs/hsa/stand_in.h"

#define HEADER "/usr/include/hsa/hsa.h"
#define OFFLOAD_PATH "/usr/lib/llvm-14/lib"

static const struct outcome *conform(const char *rows) {
    need_file(HEADER, "libhsa-runtime-dev");
    return RUN(.way = BARE,
               .argv = {"/usr/bin/python3", "-B", source_path("tests/headers/conform.py"),
                        source_path("tests/headers/hsa.ini"), "/usr/include", "--rows", rows});
}

Test(hsa_headers, rows_match) {
    const struct outcome *outcome = conform(source_path("hooks/hsa/rows.def"));
    expect_out(outcome, "");
    expect_status(outcome, 0);
}

Test(hsa_headers, every_row_matches_a_newer_release) {
    const char *newer = build_path("tests/hsa/rocr-6.3.3");
    need_file(textf("%s/hsa/hsa.h", newer), "micromamba");
    const struct outcome *outcome =
        RUN(.way = BARE, .argv = {"/usr/bin/python3", "-B", source_path("tests/headers/conform.py"),
                                  source_path("tests/headers/hsa.ini"), newer, "--every-row"});
    expect_out(outcome, "");
    expect_status(outcome, 0);
}

Test(hsa_headers, a_missing_row_is_noticed) {
    const char *rows = textf("%s/rows.def", scratch_folder());
    spill_file(rows, "#define hsa_queue_create renamed\n#include \"hooks/hsa/rows.def\"\n");
    const struct outcome *outcome = conform(rows);
    EXPECT(outcome, strstr(outcome->out, "no row: hsa_queue_create,"), "expected the row's name");
}

Test(hsa_real, failed_init_is_clean) {
    const struct outcome *outcome =
        EXPECT_UNDISTURBED(0, .argv = {"hsa/starts", "clean_up_on_error"});
    expect_clean(outcome);
    const json_t *process = json_array_get(report_list(outcome, "processes"), 0);
    EXPECT(outcome, json_is_true(json_object_get(process, "tracked")), "expected hooked calls");
    if (!file_exists("/dev/kfd"))
        expect_out(outcome, "init 0x1008\ncreate 0x100b\nshut down 0x100b\n");
}

Test(hsa_real, openmp_offloading) {
    const struct outcome *outcome = EXPECT_UNDISTURBED(
        0, .argv = {"hsa/openmp"},
        .env = {"LD_LIBRARY_PATH=" OFFLOAD_PATH, "OMP_TARGET_OFFLOAD=mandatory"});
    expect_out(outcome, "5050 offloaded\n");
    const json_t *process = json_array_get(report_list(outcome, "processes"), 0);
    EXPECT(outcome, strstr(json_dumps(json_object_get(process, "teardown"), 0), "libhsa-runtime64"),
           "expected AMD's plugin to load HSA");
    expect_clean(outcome);
}

/* Here AMD's plugin gets as far as starting HSA, and stops it from its static destructor. */
Test(hsa_real, openmp_offloading_on_the_stand_in) {
    const struct outcome *outcome = EXPECT_UNDISTURBED(
        0, .argv = {"hsa/openmp"}, .env = {textf("%s:%s", STAND_IN_PATH, OFFLOAD_PATH)});
    expect_out(outcome, "5050 offloaded\n");
    expect_clean(outcome);
    size_t i, stops = 0;
    const json_t *event, *process = json_array_get(report_list(outcome, "processes"), 0);
    json_array_foreach (json_object_get(process, "teardown"), i, event) {
        const char *destructor = text_at(json_object_get(event, "stack"), "destructor");
        stops +=
            strcmp(text_at(event, "event"), "stopped") == 0 && strstr(destructor, "rtl.amdgpu");
    }
    EXPECT(outcome, stops == 1, "expected one stop, in a destructor of the plugin");
}
