#include "cli/run/read_ahead.h"

#include "cli/analysis/runtimes.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>

/* Programs load most libraries early, so the pause between two looks at the journal doubles up to
 * 640 ms, and the last look comes after about 10 seconds. A build that starts thousands of programs
 * writes a large journal, which is left to the report. */
enum { FIRST_PAUSE_MS = 10, DOUBLINGS = 6, MAX_LOOKS = 20, MAX_JOURNAL_BYTES = 1 << 20 };

struct read_ahead read_ahead_new(const struct options *options, const char *journal_path) {
    struct read_ahead ahead = {.options = options, .journal_path = journal_path};
    /* This is the clock that file systems take their times from. */
    clock_gettime(CLOCK_REALTIME_COARSE, &ahead.began);
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead) {
    journal_free(&ahead->journal);
}

static bool has_entries_left(const struct read_ahead *ahead) {
    return ahead->next < ahead->journal.count;
}

struct timespec read_ahead_pause(const struct read_ahead *ahead) {
    long ms = (long)FIRST_PAUSE_MS << MIN(ahead->looks, DOUBLINGS);
    return (struct timespec){.tv_nsec = has_entries_left(ahead) ? 0 : ms * 1000000};
}

/* A file that has changed during the run, such as a JIT's kernel, may be written again while it is
 * being read. */
static bool is_older_than_run(const struct read_ahead *ahead, const struct stat *file) {
    return file->st_ctim.tv_sec != ahead->began.tv_sec
               ? file->st_ctim.tv_sec < ahead->began.tv_sec
               : file->st_ctim.tv_nsec < ahead->began.tv_nsec;
}

static void look_at_journal(struct read_ahead *ahead) {
    journal_free(&ahead->journal);
    struct stat file;
    if (++ahead->looks > MAX_LOOKS || !ahead->journal_path ||
        stat(ahead->journal_path, &file) != 0 || file.st_size > MAX_JOURNAL_BYTES)
        ahead->journal_path = NULL;
    else /* the report names any damage */
        free(journal_read(ahead->journal_path, &ahead->journal));
}

void read_ahead_step(struct read_ahead *ahead) {
    if (!has_entries_left(ahead)) {
        look_at_journal(ahead);
        return;
    }
    const struct journal_item *item = &ahead->journal.items[ahead->next++];
    struct stat file;
    if (item->entry.kind == JOURNAL_LOADED && stat(item->text, &file) == 0 &&
        is_older_than_run(ahead, &file))
        runtimes_search_early(item->text, &file, ahead->options);
}
