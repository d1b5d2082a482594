#include "cli/paths.h"

#include "cli/fail.h"
#include "common/file_pattern.h"
#include "common/option_text.h"
#include "common/protocol.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static int rank_in_environment(void) {
    static const char *const names[] = {RANK_VARIABLES};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        unsigned long rank;
        if (slice_to_number(slice_of(getenv(names[i])), INT_MAX, &rank))
            return (int)rank;
    }
    return 0;
}

static void write_host(FILE *out, const char *host) {
    struct utsname system;
    if (!host)
        host = uname(&system) == 0 ? system.nodename : "localhost";
    fputs(host, out);
}

/* `*cursor` is at the q of %q{VAR}, and is left at the closing brace. */
static char *write_variable(FILE *out, const char **cursor) {
    const char *open = *cursor + 1, *close = strchr(open, '}');
    if (*open != '{' || !close || close == open + 1)
        return xstrdup("%q needs a variable's name in braces, as in %q{USER}");
    char *name = xstrndup(open + 1, (size_t)(close - open - 1));
    const char *value = getenv(name);
    char *problem = value ? NULL : xasprintf("the variable %s, in %%q{%s}, is not set", name, name);
    if (value)
        fputs(value, out);
    free(name);
    *cursor = close;
    return problem;
}

struct expansion {
    char *path, *problem;
    bool has_pid;
};

static struct expansion expand(const char *pattern, const struct path_values *values) {
    struct expansion result = {0};
    size_t size;
    FILE *out = open_memstream(&result.path, &size);
    if (!out)
        fail_out_of_memory();
    for (const char *at = pattern; !result.problem && *at; at++) {
        if (*at != '%') {
            fputc(*at, out);
            continue;
        }
        switch (*++at) {
        case 'p':
            fprintf(out, "%d", values->pid);
            result.has_pid = true;
            break;
        case 'h':
            write_host(out, values->host);
            break;
        case 'r':
            fprintf(out, "%d", values->rank >= 0 ? values->rank : rank_in_environment());
            break;
        case 'q':
            result.problem = write_variable(out, &at);
            break;
        case '%':
            fputc('%', out);
            break;
        default:
            result.problem =
                xasprintf("in '%s', %% must start one of %%p, %%h, %%r, %%q{VAR} or %%%%", pattern);
        }
    }
    if (fclose(out) != 0)
        fail_out_of_memory();
    return result;
}

char *path_pattern_problem(const char *pattern) {
    struct expansion expansion = expand(pattern, &(struct path_values){0});
    free(expansion.path);
    return expansion.problem;
}

/* /dev/stdout is one whatever it leads to. */
static bool is_device(const char *path) {
    struct stat status;
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

char *path_expand(const char *pattern, const struct path_values *values) {
    struct expansion expansion = expand(pattern, values);
    if (expansion.problem)
        fail("%s", expansion.problem);
    if (!values->descendant || expansion.has_pid || is_device(expansion.path))
        return expansion.path;
    char *numbered = xasprintf("%s.%d", expansion.path, values->pid);
    free(expansion.path);
    return numbered;
}

/* Where a file would be made for a path that does not exist, which may be a dangling link. The
 * caller has ruled out a loop. */
static char *end_of_links(const char *start) {
    char *path = xstrdup(start), target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target)) > 0;) {
        int folder = target[0] == '/' ? 0 : (int)(file_name_of(path) - path);
        char *next = xasprintf("%.*s%.*s", folder, path, (int)length, target);
        free(path);
        path = next;
    }
    return path;
}

/* Tries it, because access() tells root that it can write to /proc. */
static int creation_error(const char *path) {
    char *target = end_of_links(path), *trial = xasprintf("%s/.handlesan-XXXXXX", dirname(target));
    int file = mkstemp(trial), error = file < 0 ? errno : 0;
    if (file >= 0) {
        unlink(trial);
        close(file);
    }
    free(trial);
    free(target);
    return error;
}

int path_write_error(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return EISDIR;
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT || !*path)
        return errno;
    return path[strlen(path) - 1] == '/' ? EISDIR : creation_error(path);
}

int path_make_folders(const char *path) {
    char *partial = xstrdup(path);
    int error = *path ? 0 : ENOENT;
    for (char *end = partial; *end && !error;) {
        end = strchrnul(end + 1, '/');
        char next = *end;
        *end = '\0';
        struct stat status;
        if (mkdir(partial, 0777) != 0) {
            error = errno;
            if (stat(partial, &status) == 0)
                error = S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
        }
        *end = next;
    }
    free(partial);
    return error;
}
