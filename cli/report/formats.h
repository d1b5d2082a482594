/* The report files. Each writer reads nothing but the document, takes any field as it comes, and
 * returns text that the caller frees. docs/reports.md describes them. */
#ifndef HANDLESAN_FORMATS_H
#define HANDLESAN_FORMATS_H

#include <jansson.h>

char *json_report(const json_t *report);
char *sarif_report(const json_t *report);
char *junit_report(const json_t *report);
char *html_report(const json_t *report);

#endif
