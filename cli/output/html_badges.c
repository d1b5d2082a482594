#include "cli/output/html_badges.h"

#include "cli/model/endings.h"
#include "cli/model/outcome.h"
#include "common/protocol.h"

#include <inttypes.h>

/* `colour` is a class of page.css. put_details ends the words of the flaws that have details. */
static const struct {
    const char *colour, *words;
} badges[FLAW_COUNT] = {
    [FLAW_COMMAND_KILLED] = {"error", ""},
    [FLAW_CHECK_FAILED] = {"error", "failed"},
    [FLAW_COMMAND_FAILED] = {"error", "the program exited with status "},
    [FLAW_CHILD_KILLED] = {"warning", "a process "},
    [FLAW_UNKNOWN_ENDING] = {"warning", "a process ended in an unknown way"},
    [FLAW_STILL_RUNNING] = {"warning", "a process is still running"},
    [FLAW_INCOMPLETE] = {"warning", "tracking was incomplete"},
    [FLAW_UNFOLLOWED] = {"warning", "some calls are not followed"},
    [FLAW_LEAKS_UNJUDGED] = {"warning", "leaks were not all judged"},
    [FLAW_NO_CHECKPOINT] = {"warning", "no checkpoint was reached"},
    [FLAW_NOTHING_TRACKED] = {"warning", "nothing was tracked"},
};

static void put_signal(FILE *out, uint64_t signal, const char *killed) {
    fprintf(out, "%s (%s)", is_crash_signal((int)signal) ? "crashed" : killed,
            signal_name(signal).text);
}

static void put_details(FILE *out, const struct run_outcome *outcome, enum flaw flaw) {
    if (flaw == FLAW_COMMAND_KILLED)
        put_signal(out, outcome->command_signal, "killed");
    else if (flaw == FLAW_CHILD_KILLED)
        put_signal(out, outcome->child_signal, "was killed");
    else if (flaw == FLAW_COMMAND_FAILED)
        fprintf(out, "%" PRIu64, outcome->command_status);
}

static bool has_new_warning(const struct report *report) {
    list_each_value (finding, &report->findings)
        if (finding->severity != SEVERITY_NOTE && !finding->is_baselined)
            return true;
    return false;
}

void html_put_badges(FILE *out, const struct report *report) {
    struct run_outcome outcome = run_outcome_of(report);
    bool has_flaw = false;
    for (enum flaw flaw = 0; flaw < FLAW_COUNT; flaw++) {
        if (!outcome.has[flaw])
            continue;
        has_flaw = true;
        fprintf(out, "<span class=\"tag %s\">%s", badges[flaw].colour, badges[flaw].words);
        put_details(out, &outcome, flaw);
        fputs("</span>\n", out);
    }
    if (!has_flaw)
        fputs(has_new_warning(report) ? "<span class=\"tag warning\">passed with warnings</span>\n"
                                      : "<span class=\"tag good\">passed</span>\n",
              out);
}
