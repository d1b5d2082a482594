/* Tells what another user has put in a folder that everyone can write, such as /tmp. An entry there
 * is trusted only if it belongs to this user, to root or to the folder's owner. */
#ifndef HANDLESAN_PLANTED_H
#define HANDLESAN_PLANTED_H

#include <stdbool.h>
#include <sys/stat.h>

/* Who asks, and how that process reaches the file system. */
struct path_viewer {
    uid_t user;
    /* stat if `follows`, else lstat. False if that fails. */
    bool (*examine)(const char *path, bool follows, struct stat *status);
    /* Makes something in the folder, examines it and removes it. NFS with root squash, for one,
     * gives it another owner than `user`. Asked only before a refusal. */
    bool (*examine_new)(const char *folder, struct stat *status);
};

/* These change `path` during the call. */

/* Whether the last part of the path is such an entry. */
bool entry_is_planted(char *path, const struct path_viewer *viewer);

/* Whether `path` leads through such a link, or names such a file. Another user's folder is allowed:
 * a container's root often works in one. */
bool path_is_planted(char *path, const struct path_viewer *viewer);

/* The rule for ledgers, whose `path` is absolute, refuses such a folder too. If that is
 * `working_folder` or lies above it, the user chose it, and only others' links in it are refused.
 */
bool ledger_path_is_planted(char *path, const char *working_folder,
                            const struct path_viewer *viewer);

/* The name of a run's folder ends in this mark, the owner that the file system gave it, a dash and
 * random letters. So every process can tell it from another user's that has taken its name. */
#define RUN_OWNER_MARK "-u"
/* `status` is from lstat. */
bool folder_is_the_runs(const char *path, const struct stat *status, uid_t user);

#endif
