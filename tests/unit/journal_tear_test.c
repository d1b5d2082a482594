/* A write to the journal that ended early costs only its own entry. */
#include "cli/ledger/journal.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 4096, HEADER = sizeof(struct journal_entry), TORN_TEXT = 60, LAST_PID = 4242 };

static void append(const char *path, enum journal_kind kind, int pid, size_t length) {
    static char text[BLOCK];
    memset(text, 'x', sizeof text);
    FILE *file = fopen(path, "ae");
    cr_assert_not_null(file);
    fwrite(&(struct journal_entry){kind, pid, 0, (uint32_t)length}, HEADER, 1, file);
    fwrite(text, 1, length, file);
    fclose(file);
}

Test(journal, torn_at_any_byte) {
    for (size_t written = 1; written < HEADER + TORN_TEXT; written++) {
        const char *path = textf("%s/journal", scratch_folder());
        append(path, JOURNAL_LOADED, 1000, BLOCK - HEADER - written);
        append(path, JOURNAL_EXECUTED, 2000, TORN_TEXT);
        cr_assert_eq(truncate(path, BLOCK), 0);
        append(path, JOURNAL_LOADED, 3000, 33);
        append(path, JOURNAL_ENDED, LAST_PID, 0);

        struct journal journal = {0};
        cr_assert_null(journal_read(path, &journal), "after %zu bytes", written);
        cr_assert(journal.cut_short && journal.count == 3, "after %zu bytes", written);
        cr_assert_not_null(journal_find(&journal, JOURNAL_ENDED, LAST_PID));
        journal_free(&journal);
    }
}
