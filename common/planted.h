/* Tells what another user has put in a folder that everyone can write, such as /tmp. An entry there
 * is trusted only if it belongs to this user, to root or to the folder's owner. */
#ifndef HANDLESAN_PLANTED_H
#define HANDLESAN_PLANTED_H

#include <stdbool.h>
#include <sys/stat.h>

/* stat if `follows`, else lstat. False if that fails. */
typedef bool path_examiner(const char *path, bool follows, struct stat *status);

bool entry_is_planted(const struct stat *folder, const struct stat *entry, uid_t user);

/* Whether `path` leads through such a link, or names such a file. Another user's folder is allowed:
 * a container's root often works in one. `path` is changed during the call. */
bool path_is_planted(char *path, uid_t user, path_examiner *examine);

#endif
