/* The command's side of `skip`. The shim leaves a matching process alone; this names it in the
 * report, and applies the option to what was recorded without it. */
#ifndef HANDLESAN_SKIP_REPORT_H
#define HANDLESAN_SKIP_REPORT_H

#include "cli/findings/document.h"
#include "common/option_text.h"

struct options;
struct ledger;
struct folder;

#define SKIP_REASON "it was skipped, as --skip asks"

/* `arguments` are separated by NULs. */
bool skip_matches(const struct options *options, struct slice arguments);

/* If the ledger's command matches, lists it as skipped and returns true. `folder` may be NULL. */
bool skip_ledger(const struct options *options, struct document *document,
                 const struct ledger *ledger, const struct folder *folder);

/* Lists a valid saved report's matching processes as skipped, and removes the findings that no
 * other process has. */
void skip_in_report(const struct options *options, struct document *document, json_t *report);

#endif
