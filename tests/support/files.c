#include "tests/support/files.h"

#include "tests/support/variant.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *textf(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return text;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++)
        count++;
    return count;
}

const char *source_path(const char *relative) {
    return textf("%s/%s", variant_sources(), relative);
}

const char *build_path(const char *relative) {
    return textf("%s/%s", variant_program_build(), relative);
}

const char *product_path(const char *relative) {
    return textf("%s/%s", variant_product_build(), relative);
}

const char *test_program(const char *name) {
    const char *path = build_path(textf("tests/%s", name));
    if (file_exists(path))
        return path;
    const char *wanted = textf("%s.wants", path);
    cr_assert(file_exists(wanted), "no programs.mk of this suite builds %s", name);
    skip_for_want_of(strtok(slurp_file(wanted), "\n"));
    return path;
}

const char *scratch_folder(void) {
    const char *parent = variant_scratch();
    cr_assert(mkdir(parent, 0777) == 0 || errno == EEXIST, "%s: %s", parent, strerror(errno));
    char *path = textf("%s/%s.XXXXXX", parent, criterion_current_test->name);
    cr_assert_not_null(mkdtemp(path), "%s: %s", path, strerror(errno));
    return path;
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = textf("%s/%s", scratch_folder(), name);
    spill_file(path, content);
    return path;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

char *slurp_file(const char *path) {
    FILE *file = fopen(path, "re");
    cr_assert_not_null(file, "%s: %s", path, strerror(errno));
    char *content = NULL;
    size_t size = 0;
    FILE *copy = open_memstream(&content, &size);
    char block[4096];
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, length, copy);
    fclose(copy);
    fclose(file);
    return content;
}

void spill_file(const char *path, const char *content) {
    FILE *file = fopen(path, "we");
    cr_assert_not_null(file, "%s: %s", path, strerror(errno));
    fputs(content, file);
    cr_assert_eq(fclose(file), 0, "%s: %s", path, strerror(errno));
}

json_t *slurp_json(const char *path) {
    json_error_t error;
    json_t *json = json_load_file(path, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    cr_assert_not_null(json, "%s:%d: %s", path, error.line, error.text);
    return json;
}

const char *folder_listing(const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    cr_assert_geq(count, 0, "%s: %s", path, strerror(errno));
    const char *listing = "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            listing = textf("%s%s\n", listing, name);
    }
    return listing;
}

void skip_for_want_of(const char *packages) {
    const char *ci = getenv("CI");
    if (ci && *ci)
        cr_assert_fail("CI is set, so no test may be skipped: install %s", packages);
    cr_log_warn("%s is skipped: install %s", criterion_current_test->name, packages);
    cr_skip_test("install %s", packages);
}

void need_file(const char *path, const char *packages) {
    if (!file_exists(path))
        skip_for_want_of(packages);
}
