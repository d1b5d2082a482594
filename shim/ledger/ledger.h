/* One process's ledger, as the shim writes it. common/ledger_format.h has the layout. */
#ifndef HANDLESAN_LEDGER_H
#define HANDLESAN_LEDGER_H

#include "common/ledger_format.h"
#include "shim/base/arena.h"
#include "shim/base/lock.h"
#include "shim/base/system.h"

#include <limits.h>
#include <sys/types.h>

struct hs_ledger {
    struct ledger_header *header; /* never NULL: it is `header_without_file` if there is no file */
    atomic_bool is_stopped;
    bool is_temporary;   /* The shim removes the file and its folder after the report */
    pid_t pid;           /* as in the header, which a forked child cannot read */
    pid_t program;       /* whose folder of workers it is in, or 0: see worker_folder.h */
    uint32_t generation; /* differs from that of every ancestor's ledger */

    struct hs_lock lock; /* guards `used` and the adding of segments; no lock is taken under it */
    size_t used;         /* bytes of the last segment */

    /* Guards the members up to `arena`, and is held while a record that must exist only once is
     * written: a text, a type, a module. */
    struct hs_lock index_lock;
    struct hs_interned *texts, *misuses, *untracked;
    struct hs_arena arena;

    ino_t inode;
    struct ledger_header header_without_file;
    char path[PATH_MAX];
    char *segments[LEDGER_MAX_SEGMENTS];
};

#endif
