#include "shim/ledger/journal.h"

#include "common/ledger_format.h"
#include "common/text.h"
#include "shim/base/private_files.h"
#include "shim/base/settings.h"
#include "shim/base/system.h"
#include "shim/ledger/worker_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ROOM = 32 };

static int open_journal(int flags) {
    if (!hs_settings.run_folder || !hs_is_own_run_folder(hs_settings.run_folder))
        return -1;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" JOURNAL_FILE_NAME);
    return hs_open(path, flags | O_NOFOLLOW | O_NONBLOCK);
}

/* A partial write would corrupt every later entry. Other processes append at the same time, so this
 * asks for a margin below the file size limit and on the disk. */
static bool has_room(int fd, size_t bytes) {
    size_t wanted = bytes + 4 * (size_t)LEDGER_MAX_TEXT;
    long end = HS_SYS(lseek, fd, 0, SEEK_END);
    if (end < 0 || !hs_file_size_allowed((uint64_t)end + wanted))
        return false;
    long room = HS_SYS(fallocate, fd, FALLOC_FL_KEEP_SIZE, end, wanted);
    return room != -ENOSPC && room != -EDQUOT;
}

static int open_for_batch(const struct hs_journal_batch *batch) {
    if (!batch->path)
        return open_journal(O_WRONLY | O_APPEND);
    HS_SYS(mknodat, AT_FDCWD, batch->path, S_IFREG | S_IRUSR | S_IWUSR, 0);
    return hs_open(batch->path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
}

bool hs_journal_flush(struct hs_journal_batch *batch) {
    int fd = batch->count ? open_for_batch(batch) : -1;
    bool written = false;
    if (fd >= 0) {
        int32_t pid = (int32_t)HS_SYS(getpid);
        for (size_t i = 0; i < batch->count; i++)
            batch->entries[i].pid = batch->entries[i].pid ? batch->entries[i].pid : pid;
        written = has_room(fd, batch->bytes) &&
                  HS_SYS(writev, fd, batch->parts, 2 * batch->count) == (long)batch->bytes;
        HS_SYS(close, fd);
    }
    batch->count = batch->bytes = 0;
    return written;
}

void hs_journal_add(struct hs_journal_batch *batch, struct journal_entry entry, const char *text) {
    if (batch->count == HS_JOURNAL_BATCH)
        hs_journal_flush(batch);
    size_t length = slice_of(text).length, at = batch->count++;
    entry.length = length < LEDGER_MAX_TEXT ? (uint32_t)length : LEDGER_MAX_TEXT;
    batch->entries[at] = entry;
    batch->parts[2 * at] = (struct iovec){&batch->entries[at], sizeof entry};
    batch->parts[2 * at + 1] = (struct iovec){(char *)text, entry.length};
    batch->bytes += sizeof entry + entry.length;
}

bool hs_journal(enum journal_kind kind, int pid, int value, const char *text) {
    struct hs_journal_batch batch = {0};
    hs_journal_add(&batch, (struct journal_entry){kind, pid, value, 0}, text);
    return hs_journal_flush(&batch);
}

void hs_journal_of_child(enum journal_kind kind, int pid, int value, const char *text) {
    struct hs_journal_batch batch = {0};
    char path[hs_worker_folder_room()];
    struct hs_text name = HS_TEXT(path);
    /* A fork server waits for the workers of the program that started it. */
    if (hs_find_worker_folder((pid_t)HS_SYS(getpid), &name) ||
        hs_find_worker_folder((pid_t)HS_SYS(getppid), &name)) {
        hs_add(&name, "/" JOURNAL_FILE_NAME);
        batch.path = path;
    }
    hs_journal_add(&batch, (struct journal_entry){kind, pid, value, 0}, text);
    hs_journal_flush(&batch);
}

void hs_mark_as_part_of_run(void) {
    int fd = open_journal(O_RDONLY);
    if (fd >= 0) {
        HS_SYS(mmap, 0, 1, PROT_NONE, MAP_SHARED, fd, 0);
        HS_SYS(close, fd);
    }
}

void hs_journal_lost(int error) {
    if (!hs_settings.run_folder || hs_journal(JOURNAL_LOST, 0, error, NULL) ||
        !hs_is_own_run_folder(hs_settings.run_folder))
        return;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" LOST_MARK_PREFIX);
    hs_add_number(&name, (uint64_t)HS_SYS(getpid), 10);
    HS_SYS(mknodat, AT_FDCWD, path, S_IFREG | S_IRUSR | S_IWUSR, 0);
}
