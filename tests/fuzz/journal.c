/* A run's journal, beside the ledger of a process that did not end, read through to the reports. */
#include "tests/fuzz/fuzz.h"

#include "tests/unit/fake_ledger.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void run(struct slice input) {
    static struct fake *fake;
    char *folder = fuzz_path("run"), *journal = fuzz_path("run/" JOURNAL_FILE_NAME);
    if (!fake) {
        fake = fake_new(FAKE_PID, LEDGER_NOT_ENDED);
        char *ledger = fuzz_path("run/a" LEDGER_SUFFIX);
        mkdir(folder, 0700);
        fuzz_write(ledger, (struct slice){(const char *)fake->header, LEDGER_SEGMENT});
        free(ledger);
    }
    fuzz_write(journal, input);
    fuzz_publish(&folder, 1, (unsigned)input.length, "");
    free(journal);
    free(folder);
}

static void seed(const char *folder) {
    static const char text[] = "/nonexistent/child\0-x";
    for (int pid = FAKE_PID; pid <= FAKE_PID + 1; pid++) {
        char bytes[JOURNAL_LOST * (sizeof(struct journal_entry) + sizeof text)], *end = bytes;
        for (int kind = JOURNAL_COMMAND; kind <= JOURNAL_LOST; kind++) {
            struct journal_entry entry = {kind, pid, SIGSEGV, sizeof text};
            end = mempcpy(mempcpy(end, &entry, sizeof entry), text, sizeof text);
            fuzz_add_seed(folder, (struct slice){bytes, (size_t)(end - bytes)});
        }
    }
}

const struct fuzz_target fuzz_journal = {"journal", run, seed};
