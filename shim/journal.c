#include "shim/journal.h"

#include "common/ledger_format.h"
#include "common/text.h"
#include "shim/settings.h"
#include "shim/system.h"

#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { NAME_ROOM = 32 };

bool hs_journal(enum journal_kind kind, int pid, int value, const char *text) {
    if (!hs_settings.run_folder)
        return false;
    char path[strlen(hs_settings.run_folder) + NAME_ROOM];
    struct hs_text name = HS_TEXT(path);
    hs_add(&name, hs_settings.run_folder);
    hs_add(&name, "/" JOURNAL_FILE_NAME);
    int fd = hs_open(path, O_WRONLY | O_APPEND | O_NOFOLLOW);
    if (fd < 0)
        return false;

    size_t length = slice_of(text).length;
    length = length < LEDGER_MAX_TEXT ? length : LEDGER_MAX_TEXT;
    struct journal_entry entry = {kind, pid ? pid : (int)HS_SYS(getpid), value, (uint32_t)length};
    struct iovec parts[] = {{&entry, sizeof entry}, {(char *)text, length}};
    /* Others append too, so stay well short of a size limit. */
    uint64_t end = (uint64_t)HS_SYS(lseek, fd, 0, SEEK_END) + 4 * (uint64_t)LEDGER_MAX_TEXT;
    bool written = hs_file_size_allowed(end) && HS_SYS(writev, fd, parts, HS_COUNT(parts)) > 0;
    HS_SYS(close, fd);
    return written;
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
