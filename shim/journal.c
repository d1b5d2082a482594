#include "shim/journal.h"

#include "common/ledger_format.h"
#include "common/text.h"
#include "shim/modules.h"
#include "shim/private.h"
#include "shim/settings.h"
#include "shim/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { NAME_ROOM = 32 };

static int open_journal(void) {
    if (!hs_settings.run_folder || !hs_is_own_folder(hs_settings.run_folder))
        return -1;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" JOURNAL_FILE_NAME);
    return hs_open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
}

static bool append(int fd, struct journal_entry entry, const char *text) {
    size_t length = slice_of(text).length;
    entry.length = length < LEDGER_MAX_TEXT ? (uint32_t)length : LEDGER_MAX_TEXT;
    entry.pid = entry.pid ? entry.pid : (int32_t)HS_SYS(getpid);
    struct iovec parts[] = {{&entry, sizeof entry}, {(char *)text, entry.length}};
    /* Part of an entry would spoil those that follow. Others append too, so stay well short of a
     * size limit and of the disk's end. */
    enum { MARGIN = 4 * LEDGER_MAX_TEXT };
    long end = HS_SYS(lseek, fd, 0, SEEK_END);
    if (end < 0 || !hs_file_size_allowed((uint64_t)end + MARGIN))
        return false;
    long room = HS_SYS(fallocate, fd, FALLOC_FL_KEEP_SIZE, end, MARGIN);
    return room != -ENOSPC && room != -EDQUOT &&
           HS_SYS(writev, fd, parts, HS_COUNT(parts)) == (long)(sizeof entry + entry.length);
}

bool hs_journal(enum journal_kind kind, int pid, int value, const char *text) {
    int fd = open_journal();
    if (fd < 0)
        return false;
    bool written = append(fd, (struct journal_entry){kind, pid, value, 0}, text);
    HS_SYS(close, fd);
    return written;
}

void hs_journal_new_modules(void) {
    if (hs_settings.is_skipped)
        return;
    int fd = -1;
    for (const struct hs_module *module = hs_modules; module; module = module->next) {
        if (module->is_new && module->path[0] && module->elf.dynamic != _DYNAMIC &&
            !module->is_system && (fd >= 0 || (fd = open_journal()) >= 0))
            append(fd, (struct journal_entry){.kind = JOURNAL_LOADED}, module->path);
    }
    if (fd >= 0)
        HS_SYS(close, fd);
}

void hs_journal_lost(int error) {
    if (!hs_settings.run_folder || hs_journal(JOURNAL_LOST, 0, error, NULL) ||
        !hs_is_own_folder(hs_settings.run_folder))
        return;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" LOST_MARK_PREFIX);
    hs_add_number(&name, (uint64_t)HS_SYS(getpid), 10);
    HS_SYS(mknodat, AT_FDCWD, path, S_IFREG | S_IRUSR | S_IWUSR, 0);
}
