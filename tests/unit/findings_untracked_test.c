#include "tests/unit/fake_ledger.h"

#include "tests/unit/json_fields.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_complete(struct reported reported) {
    return field_flag(json_object_get(reported.json, "summary"), "complete");
}

static const char *run_of(const char *program) {
    const char *folder = scratch_folder();
    fake_journal(folder, JOURNAL_COMMAND, FAKE_PID, 0, "my app");
    fake_journal(folder, JOURNAL_EXECUTED, FAKE_PID, 0, program);
    fake_journal(folder, JOURNAL_ENDED, FAKE_PID, 3 << 8, "");
    return folder;
}

/* The headers of a program that has no interpreter. */
static const char *static_program(void) {
    struct {
        Elf64_Ehdr header;
        Elf64_Phdr load;
    } image = {.load = {.p_type = PT_LOAD}};
    FILE *file = fopen("/proc/self/exe", "r");
    cr_assert(file && fread(&image.header, sizeof image.header, 1, file) == 1);
    fclose(file);
    image.header.e_type = ET_EXEC;
    image.header.e_phoff = sizeof image.header;
    image.header.e_phnum = 1;
    image.header.e_shoff = image.header.e_shnum = image.header.e_shstrndx = 0;
    const char *path = textf("%s/static", scratch_folder());
    file = fopen(path, "w");
    cr_assert(file && fwrite(&image, sizeof image, 1, file) == 1 && fclose(file) == 0);
    chmod(path, 0755);
    return path;
}

Test(untracked, the_command_is_listed_without_a_ledger) {
    struct reported reported = report_on("", run_of("/bin/sh"), NULL);
    cr_assert_str_eq(reported.text, "handlesan: no errors, but the program exited with status 3. "
                                    "No tracked runtime was called.\n");
    const json_t *process = json_array_get(json_object_get(reported.json, "processes"), 0);
    cr_assert_str_eq(field_text(process, "command"), "'my app'");
    cr_assert(field_is(process, "ended", "exit") && field_count(process, "status") == 3);
}

Test(untracked, a_static_command_is_incomplete_but_a_static_helper_is_only_named) {
    struct reported reported = report_on("quiet", run_of(static_program()), NULL);
    cr_assert(reported.status == 0 && !is_complete(reported));
    assert_has(reported.text, "is linked statically");

    const char *folder = run_of("/bin/sh");
    fake_journal(folder, JOURNAL_EXECUTED, FAKE_PID + 1, 0, static_program());
    fake_journal(folder, JOURNAL_UNFOLLOWED, FAKE_PID, 0, "env -i true");
    reported = report_on("", folder, NULL);
    cr_assert(is_complete(reported));
    assert_has(reported.text, "is linked statically");
    assert_has(reported.text, "env -i true");
}

Test(untracked, a_runtime_linked_in_counts_unless_its_api_is_off) {
    const char *folder = run_of(realpath("/proc/self/exe", NULL));
    struct reported reported = report_on("", folder, NULL);
    cr_assert_not(is_complete(reported));
    assert_has(reported.text, "untracked: llvm in /");
    cr_assert(is_complete(report_on("apis=hsa", folder, NULL)));
}

Test(untracked, a_lost_ledger_is_named) {
    const char *folder = run_of("/bin/sh");
    cr_assert_eq(mkdir(textf("%s/" LOST_MARK_PREFIX "77", folder), 0700), 0);
    struct reported reported = report_on("", folder, NULL);
    cr_assert_not(is_complete(reported));
    assert_has(reported.text, "process 77: it called a runtime");

    folder = run_of("/bin/sh");
    fake_journal(folder, JOURNAL_LOST, FAKE_PID, ENOSPC, "");
    assert_has(report_on("", folder, NULL).text, strerror(ENOSPC));
}

Test(untracked, require_fails_the_run_and_says_why) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    fake_handle(fake, fake->context, 0)->state = LEDGER_DEAD;
    cr_assert_eq(report_on_fake("require=llvm", fake).status, 0);
    struct reported reported = report_on_fake("require=hsa:quiet", fake);
    cr_assert_eq(reported.status, 23);
    assert_has(reported.text, "hsa is required, but tracked nothing");

    struct ledger_untracked *untracked = fake_record(fake, LEDGER_UNTRACKED, sizeof *untracked);
    untracked->api = fake_text(fake, "llvm");
    reported = report_on_fake("require=llvm", fake);
    cr_assert_eq(reported.status, 23);
    assert_has(reported.text, "llvm is required, but tracking was incomplete");
}

Test(untracked, the_timeline_is_in_order) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    for (int i = 0; i < 2; i++) {
        struct ledger_event *event = fake_record(fake, LEDGER_EVENT, sizeof *event);
        event->event = i ? LEDGER_EXIT_BEGAN : LEDGER_EXIT_FINISHED;
        event->order = 9 - i;
    }
    const json_t *processes = json_object_get(report_on_fake("", fake).json, "processes");
    const json_t *timeline = json_object_get(json_array_get(processes, 0), "teardown");
    cr_assert(field_is(json_array_get(timeline, 0), "event", "exit-began"));
    cr_assert(field_is(json_array_get(timeline, 1), "event", "exit-finished"));
}
