#include "tests/unit/fake_ledger.h"

#include "cli/findings/fields.h"

#include <signal.h>
#include <string.h>

static const char *roles(const json_t *finding) {
    const char *text = "";
    size_t i;
    const json_t *stack;
    json_array_foreach (json_object_get(finding, "stacks"), i, stack) {
        text = textf("%s%s=%s ", text, field_text(stack, "role"), field_text(stack, "call"));
    }
    return text;
}

Test(misuses, each_cause_is_explained) {
    static const char *const explanations[] = {
        [LEDGER_NO_CAUSE] = "that had already ended",
        [LEDGER_WAS_RELEASED] = "that Ender had already released",
        [LEDGER_ENDED_WITH_OTHER] = "that had already ended with its Context, in Ender",
        [LEDGER_WAS_CONSUMED] = "that Ender had consumed",
        [LEDGER_ENDED_WITH_TAKER] = "that had already ended with its Context, in Ender",
        [LEDGER_ENDED_UNDER_TAKER] = "that it got from an earlier call, after Ender had ended that",
        [LEDGER_WAS_BORROWED] = "that was only borrowed from Maker",
    };
    for (int cause = LEDGER_NO_CAUSE; cause <= LEDGER_WAS_BORROWED; cause++) {
        struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
        fake_misuse(fake, LEDGER_DOUBLE_RELEASE, cause, 3);
        struct reported reported = report_on_fake("", fake);
        cr_assert_eq(reported.status, 23);
        assert_has(reported.text,
                   textf("error: double-release: Faulty released the Module (llvm) %s\n",
                         explanations[cause]));
        cr_assert_str_eq(roles(reported.first), "released=Faulty destroyed=Ender created=Maker ");
    }
}

Test(misuses, one_stack_is_one_finding_with_a_count) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    fake_misuse(fake, LEDGER_USE_AFTER_DESTROY, LEDGER_WAS_RELEASED, 3)->count = 999;
    fake_misuse(fake, LEDGER_USE_AFTER_DESTROY, LEDGER_WAS_RELEASED, 3);
    struct reported reported = report_on_fake("", fake);
    cr_assert_eq(json_array_size(reported.findings), 1);
    assert_has(reported.text, "(1,000 times)");
    cr_assert_str_eq(roles(reported.first), "used=Faulty destroyed=Ender created=Maker ");
    cr_assert_eq(report_on_fake("checks=leak", fake).status, 0);
}

Test(misuses, address_reuse_is_a_note) {
    struct fake *fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    fake_misuse(fake, LEDGER_ADDRESS_REUSE, LEDGER_WAS_RELEASED, 3)->incident.severity =
        LEDGER_NOTE;
    struct reported reported = report_on_fake("verbose", fake);
    cr_assert_eq(reported.status, 0);
    assert_has(reported.text, "note: address-reuse");
    assert_has(reported.text, "the old one was destroyed by Ender");
}

Test(misuses, a_suspicion_needs_a_crash) {
    static const struct {
        int wait_status;
        const char *severity;
    } rows[] = {{SIGSEGV, "error"}, {SIGABRT, "error"}, {SIGKILL, ""}, {0, ""}, {-1, "note"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const char *folder = scratch_folder();
        struct fake *fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
        struct ledger_misuse *model = fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_NO_CAUSE, 3);
        model->record.kind = LEDGER_BLANK;
        fake_thread(fake, 1)->suspicion = model->incident;
        fake_save(fake, folder);
        if (rows[i].wait_status >= 0)
            fake_journal(folder, JOURNAL_ENDED, FAKE_PID, rows[i].wait_status, "");
        cr_assert_str_eq(field_text(report_on("", folder, NULL).first, "severity"),
                         rows[i].severity);
    }
}
