#include "shim/journal.h"

#include "common/ledger_format.h"
#include "common/text.h"
#include "shim/modules.h"
#include "shim/settings.h"
#include "shim/system.h"

#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { NAME_ROOM = 32 };

static int open_journal(void) {
    if (!hs_settings.run_folder)
        return -1;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" JOURNAL_FILE_NAME);
    return hs_open(path, O_WRONLY | O_APPEND | O_NOFOLLOW);
}

static bool append(int fd, struct journal_entry entry, const char *text) {
    size_t length = slice_of(text).length;
    entry.length = length < LEDGER_MAX_TEXT ? (uint32_t)length : LEDGER_MAX_TEXT;
    entry.pid = entry.pid ? entry.pid : (int32_t)HS_SYS(getpid);
    struct iovec parts[] = {{&entry, sizeof entry}, {(char *)text, entry.length}};
    /* Others append too, so stay well short of a size limit. */
    uint64_t end = (uint64_t)HS_SYS(lseek, fd, 0, SEEK_END) + 4 * (uint64_t)LEDGER_MAX_TEXT;
    return hs_file_size_allowed(end) && HS_SYS(writev, fd, parts, HS_COUNT(parts)) > 0;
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
    if (!hs_settings.run_folder || hs_journal(JOURNAL_LOST, 0, error, NULL))
        return;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" LOST_MARK_PREFIX);
    hs_add_number(&name, (uint64_t)HS_SYS(getpid), 10);
    HS_SYS(mkdirat, AT_FDCWD, path, 0700);
}
