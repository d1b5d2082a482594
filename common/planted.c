#include "common/planted.h"

#include <stddef.h>

bool entry_is_planted(const struct stat *folder, const struct stat *entry, uid_t user) {
    return (folder->st_mode & S_IWOTH) && entry->st_uid != user && entry->st_uid != 0 &&
           entry->st_uid != folder->st_uid;
}

static bool examine_start(char *path, size_t length, bool follows, path_examiner *examine,
                          struct stat *status) {
    char next = path[length];
    path[length] = '\0';
    bool exists = examine(length ? path : ".", follows, status);
    path[length] = next;
    return exists;
}

bool path_is_planted(char *path, uid_t user, path_examiner *examine) {
    for (size_t start = 0, end = 0; path[end]; start = end + 1) {
        for (end = start; path[end] && path[end] != '/';)
            end++;
        struct stat entry, folder;
        if (end == start)
            continue;
        if (!examine_start(path, end, false, examine, &entry))
            return false;
        if (!S_ISDIR(entry.st_mode) && examine_start(path, start, true, examine, &folder) &&
            entry_is_planted(&folder, &entry, user))
            return true;
    }
    return false;
}
