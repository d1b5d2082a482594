/* Paths, files and skipping. Strings are never freed, and a failure fails the calling test. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <jansson.h>
#include <stdbool.h>

char *textf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* How often `part` stands in the text. */
size_t occurrences(const char *text, const char *part);

/* Absolute paths of a file in the repository, in the build of the test programs, and in the build
 * of the product. The two builds are one folder unless variant.h says otherwise. */
const char *source_path(const char *relative);
const char *build_path(const char *relative);
const char *product_path(const char *relative);
/* The absolute path of "FOLDER/NAME", as built by that folder's programs.mk. If it was left out for
 * want of a package, the test is skipped. */
const char *test_program(const char *name);

/* A new empty folder. */
const char *scratch_folder(void);
/* The path of a new file of that name, in such a folder. */
const char *scratch_file(const char *name, const char *content);
bool file_exists(const char *path);
char *slurp_file(const char *path);
void spill_file(const char *path, const char *content);
json_t *slurp_json(const char *path);
/* The names in a folder, sorted, each followed by a newline. */
const char *folder_listing(const char *path);

/* Ends the test as skipped, saying what to install. Where CI is set, it fails instead. */
void skip_for_want_of(const char *packages);
/* Skips unless the file exists. */
void need_file(const char *path, const char *packages);

#endif
