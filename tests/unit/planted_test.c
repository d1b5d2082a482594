/* The rule for shared folders, over a made-up file system. */
#include "common/planted.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum { ROOT, ME, OTHER };

static const struct {
    const char *path;
    mode_t mode;
    uid_t owner;
} entries[] = {
    {".", S_IFDIR | 01777, ROOT},         {"theirs", S_IFLNK, OTHER},
    {"/", S_IFDIR | 0755, ROOT},          {"/tmp", S_IFDIR | 01777, ROOT},
    {"/tmp/mine", S_IFLNK, ME},           {"/tmp/roots", S_IFLNK, ROOT},
    {"/tmp/theirs", S_IFLNK, OTHER},      {"/tmp/file", S_IFREG, OTHER},
    {"/tmp/work", S_IFDIR | 0755, OTHER}, {"/tmp/work/link", S_IFLNK, OTHER},
    {"/tmp/open", S_IFDIR | 0777, OTHER}, {"/tmp/open/link", S_IFLNK, OTHER},
};

static bool examine(const char *path, bool follows, struct stat *status) {
    (void)follows;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        *status = (struct stat){.st_mode = entries[i].mode, .st_uid = entries[i].owner};
        if (strlen(entries[i].path) == length && strncmp(entries[i].path, path, length) == 0)
            return true;
    }
    return false;
}

static bool is_planted(const char *path) {
    char copy[64];
    snprintf(copy, sizeof copy, "%s", path);
    bool answer = path_is_planted(copy, ME, examine);
    cr_assert_str_eq(copy, path);
    return answer;
}

Test(planted, is_refused) {
    const char *const paths[] = {"/tmp/theirs", "/tmp/theirs/", "/tmp/theirs/a/b",
                                 "/tmp/file",   "theirs",       "theirs/a"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        cr_assert(is_planted(paths[i]), "%s", paths[i]);
}

Test(planted, the_rest_is_allowed) {
    const char *const paths[] = {"",
                                 "/",
                                 "/tmp/",
                                 "/tmp/new/a",
                                 "/tmp/mine/a",
                                 "/tmp/roots",
                                 "/tmp/work/link",
                                 "/tmp/open/link"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        cr_assert_not(is_planted(paths[i]), "%s", paths[i]);
}
