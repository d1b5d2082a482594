#include "cli/wording/wording.h"

#include "cli/wording/amounts.h"
#include "cli/wording/baseline.h"
#include "cli/wording/blanks.h"
#include "cli/wording/crash.h"
#include "cli/wording/forks.h"
#include "cli/wording/growth.h"
#include "cli/wording/headings.h"
#include "cli/wording/leak.h"
#include "cli/wording/limits.h"
#include "cli/wording/misuse.h"
#include "cli/wording/no_lines.h"
#include "cli/wording/place.h"
#include "cli/wording/timeline.h"
#include "cli/wording/untracked.h"

#include <inttypes.h>

/* The stacks of a leak or of growth. A misuse's headings depend on its kind. */
static void word_held_stack(struct pool *pool, const struct finding *finding, struct stack *stack) {
    const char *lead = stack->is_first_sight ? "obtained from" : "created by";
    if (stack->role == ROLE_RETAINED && finding_is_of_mapping(finding))
        lead = stack->is_candidate ? "mapped again, perhaps with no matching unmap, by"
                                   : "mapped again with no matching unmap, by";
    else if (stack->role == ROLE_RETAINED)
        lead = stack->is_candidate ? "retained, perhaps with no matching release, by"
                                   : "retained with no matching release, by";
    else if (stack->role == ROLE_DESTROYED)
        lead = "its context was ended first, by";
    else if (finding_is_of_mapping(finding))
        lead = "mapped by";
    else if (finding->kind == KIND_GROWTH && api_is_heap(finding->api))
        lead = "allocated by";
    set_heading(pool, stack, lead);
}

static void word_held_stacks(struct pool *pool, struct finding *finding) {
    list_each (stack, &finding->stacks)
        word_held_stack(pool, finding, stack);
    list_each (entry, &finding->folded)
        if (entry->stack)
            word_held_stack(pool, finding, entry->stack);
    list_each (history, &finding->histories)
        list_each (call, &history->calls)
            set_heading(pool, &call->stack,
                        pool_format(pool, "%s by", enum_name(&role_names, call->stack.role)));
}

static void word_finding(struct pool *pool, struct finding *finding) {
    if (finding->misuse && finding->kind == KIND_USE_AFTER_FORK && finding_is_of_runtime(finding))
        word_inherited_runtime(pool, finding);
    else if (finding->misuse)
        word_misuse(pool, finding);
    else if (finding->crash)
        word_crash(pool, finding);
    else
        word_held_stacks(pool, finding);
    if (finding->kind == KIND_LEAK && finding->evidence)
        word_leak(pool, finding);
    /* If a saved report has lost the rate, its stored message is all that tells it. */
    if (finding->growth && finding->rate.is_known)
        word_growth(pool, finding);
}

static const char *why_exceeded(struct pool *pool, const struct exceeded_suppression *entry) {
    const char *name =
        pool_format(pool, "The suppression at %s:%" PRIu64, entry->file, entry->line);
    if (entry->has_risen)
        return pool_format(pool, "%s does not hold, because these handles kept rising.", name);
    return pool_format(pool, "%s holds up to max=%s, but one process has %s.", name,
                       thousands(entry->max).text, thousands(entry->most).text);
}

/* The last hints say why the finding was not accepted, and how it could be. */
static void word_acceptance(struct pool *pool, struct finding *finding) {
    list_each (entry, &finding->exceeded)
        texts_add_once(&finding->hints, why_exceeded(pool, entry));
    word_outgrown(pool, finding);
    if (finding->suggested_suppression) {
        add_acceptance(finding, SUPPRESSION_HINT);
        add_acceptance(finding, pool_format(pool, "  %s", finding->suggested_suppression));
    }
}

void word_report(struct report *report) {
    word_comparison(report);
    list_each_value (process, &report->processes) {
        name_limits(process);
        word_untracked(report->pool, process);
        if (!process->saved)
            word_teardown(report->pool, process);
        if (process->memory && !process->saved)
            list_each (location, &process->memory->locations)
                set_heading(report->pool, location->stack, "allocated by");
    }
    list_each_value (finding, &report->findings) {
        word_finding(report->pool, finding);
        list_each_value (symptom, &finding->symptoms)
            word_finding(report->pool, symptom);
        list_each_value (path, &finding->by_path)
            word_finding(report->pool, path);
        if (finding->growth_symptom)
            word_growth_symptom(report->pool, finding);
        word_amounts(report->pool, finding);
        word_place(report->pool, finding);
        word_missing_lines(report->pool, finding);
        word_acceptance(report->pool, finding);
    }
}
