/* A ledger's records of held bytes, where a kill or damage has left them inconsistent. */
#include "common/ledger_memory.h"
#include "tests/unit/fake_ledger.h"
#include "tests/unit/json_fields.h"

struct one_block {
    struct fake *fake;
    struct ledger_memory *memory;
    struct ledger_memory_share *share;
};

static struct one_block one_block(void) {
    struct one_block made = {.fake = fake_new(FAKE_PID, LEDGER_RETURNED)};
    made.memory = fake_record(made.fake, LEDGER_MEMORY, sizeof *made.memory);
    made.memory->changes = made.memory->high_at = made.memory->stride = 1;
    made.memory->open.high = 100;
    made.share = fake_record(made.fake, LEDGER_MEMORY_SHARE, sizeof *made.share);
    made.share->live = (struct ledger_amount){1, 100};
    return made;
}

static const json_t *memory_in(const struct fake *fake) {
    const json_t *processes = json_object_get(report_on_fake("", fake).json, "processes");
    return json_object_get(json_array_get(processes, 0), "memory");
}

Test(memory_records, a_change_that_was_half_made_is_said_to_be_approximate) {
    struct one_block made = one_block();
    cr_assert_null(json_object_get(memory_in(made.fake), "approximate"));
    made.share->live.bytes = 150;
    cr_assert(json_is_true(json_object_get(memory_in(made.fake), "approximate")));
    cr_assert_eq(field_count(memory_in(made.fake), "peak_bytes"), 100);
}

Test(memory_records, impossible_values_are_refused) {
    struct one_block made = one_block();
    made.memory->closed = LEDGER_MEMORY_POINTS + 1;
    cr_assert_eq(report_on_fake("", made.fake).status, 125);
    made = one_block();
    made.share->site = made.fake->context;
    cr_assert_eq(report_on_fake("", made.fake).status, 125);
}
