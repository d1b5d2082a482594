#include "shim/private.h"

#include "common/planted.h"
#include "shim/system.h"

#include <fcntl.h>

static bool examine(const char *path, bool follows, struct stat *status) {
    return HS_SYS(newfstatat, AT_FDCWD, path, status, follows ? 0 : AT_SYMLINK_NOFOLLOW) == 0;
}

bool hs_is_planted(char *path) {
    return path_is_planted(path, (uid_t)HS_SYS(geteuid), examine);
}

static bool is_own_folder(const char *path, struct stat *status) {
    return examine(path, false, status) && S_ISDIR(status->st_mode) &&
           (status->st_uid == 0 || status->st_uid == (uid_t)HS_SYS(geteuid));
}

bool hs_is_own_folder(const char *path) {
    return is_own_folder(path, &(struct stat){0});
}

int hs_make_private_folder(const char *path) {
    long result = HS_SYS(mkdirat, AT_FDCWD, path, S_IRWXU);
    struct stat status = {0};
    if (result == 0 && is_own_folder(path, &status) && (status.st_mode & S_IRWXU) != S_IRWXU)
        HS_SYS(fchmodat, AT_FDCWD, path, S_IRWXU);
    return (int)result;
}

int hs_make_private_file(const char *path) {
    int fd = hs_open(path, O_RDWR | O_CREAT | O_EXCL);
    if (fd >= 0)
        HS_SYS(fchmod, fd, S_IRUSR | S_IWUSR);
    return fd;
}
