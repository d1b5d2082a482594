/* One finding. docs/report-format.md explains each field that appears in the JSON. A finding owns
 * all that it points to, except strings and frames, which are the report's. */
#ifndef HANDLESAN_MODEL_FINDING_H
#define HANDLESAN_MODEL_FINDING_H

#include "cli/model/comparison.h"
#include "cli/model/crash.h"
#include "cli/model/facts.h"
#include "cli/model/kinds.h"
#include "cli/model/names.h"
#include "cli/model/portions.h"
#include "cli/model/shares.h"

/* Handles that are alive only because the finding's own hold them. In a misuse, it is instead the
 * teardown-order mistake that the misuse follows from. */
struct folded {
    enum finding_kind kind; /* only in a misuse */
    const char *api, *type, *type_label;
    uint64_t count, bytes;
    struct names names;
    struct stack *stack;    /* where one handle holds several from one place; else NULL */
    bool has_merged_stack;  /* that stack came with handles that were added to the entry later */
    const char *stack_lead; /* from cli/wording: it goes before that stack's heading */
    const struct saved_form *saved;
};

/* A suppression that matches the finding, but allows fewer handles, or less growth. */
struct exceeded_suppression {
    const char *file;
    uint64_t line, max, most;
    bool has_risen; /* it is the growth that the entry does not allow */
};

enum { MAX_EARLIER_LINES = 1000 };

/* A finding's last two hints are this and its `suggested_suppression`, if it has one. */
#define SUPPRESSION_HINT "To accept it, put this line in a file for --suppressions:"

typedef LIST(struct finding *) finding_list;

struct finding {
    /* From cli/analysis. */
    enum finding_kind kind;
    enum severity severity;
    enum cause cause;
    const char *api, *type;
    const char *type_label; /* what sentences call the type, if the API has its own word for it */
    const char *runtime;    /* the annotated runtime that the type belongs to */
    const char *scope;
    const char *id;
    /* `fingerprint` names the place, and `fingerprint_1` is what release 0.1.0 called this call
     * path. A finding that it saved has its own in both. */
    const char *fingerprint, *fingerprint_1;
    /* For a hooked call that an unfollowed library made: that library, the function of it that the
     * program called, if that is known, and the fingerprint of the place inside the library. Stored
     * files may have that one, from before the location was the program's call. */
    const char *library, *library_call, *inner_fingerprint;
    const struct frame *location; /* NULL if its first stack has no frames */
    const char
        *place; /* a hash of its lines up to the location: exact, but only within one build */
    uint64_t count, references, bytes;
    struct names names;
    stack_list stacks; /* the call at fault comes first */
    LIST(struct folded) folded;
    count_list processes; /* indexes into the report's processes */
    count_list pids;
    struct shares per_process; /* empty if a merged report did not say */
    bool has_crashed;          /* the process died of a fault in the call */
    enum reach reach;          /* of a leak: see finding_judge_reach */

    /* The facts of its family. The others are NULL or empty. */
    struct leak_evidence *evidence;
    portion_list portions; /* empty in a joined finding, whose paths have them */
    LIST(struct history) histories;
    uint64_t histories_omitted; /* retained handles whose calls are in none of `histories` */
    struct growth *growth;
    struct optional_real rate; /* a leak has the rate and series of its growth symptom */
    point_list series;
    struct misuse *misuse;
    text_list earlier_lines;   /* of a misuse: the location of each second stack merged into it */
    const struct crash *crash; /* the pool's */

    /* From cli/filter. */
    finding_list symptoms;                /* findings that are reported as part of this leak */
    const struct finding *growth_symptom; /* the one whose rate and series it has, or NULL */
    bool is_nested;                       /* it is in another finding's `symptoms` or `by_path` */
    bool is_compared, is_baselined; /* whether this run compared it with a baseline; the result */
    struct outgrown *outgrown;
    LIST(struct exceeded_suppression) exceeded;
    const char *suggested_suppression;
    bool fails;
    count_list ranks;
    uint64_t unranked;
    text_list commands; /* the first few */
    uint64_t command_count;

    /* From cli/filter/places.h. Only a finding that was joined from several has more than `paths`.
     */
    uint64_t paths;            /* different stacks; 0 if release 0.1.0 saved it */
    uint64_t first_path_count; /* the part of `count` that came by the path in `stacks` */
    stack_list other_paths;    /* the next commonest */
    finding_list by_path;      /* what it was joined from: a finding for each path and scope */
    text_list scopes;          /* the first of `scope_count` */
    uint64_t scope_count;
    bool has_unscoped; /* beside those, some of it is in no scope */

    /* From cli/wording, or as a saved report stored them. */
    const char *message;
    const char *held_by; /* for a kept leak: "workspace_cache, in libfoo.so" */
    text_list hints, timeline;
    /* Those of `hints` that say how to accept it. The text report gives them once, at its end. */
    text_list acceptance;

    /* From cli/wording. The JSON has the numbers instead. */
    const char *amount; /* follows the message: " (3 times)"; "" if there is nothing to add */
    const char *title;  /* the message, the amount and the location */
    const char *scope_sentence, *paths_sentence, *names_sentence; /* each may be NULL */
    text_list folded_sentences; /* what it keeps alive, or the mistakes that it follows from */

    const struct saved_form *saved;
};

/* NULL past the last, and if no stack has the role. */
struct stack *finding_stack(const struct finding *finding, size_t index);
struct stack *finding_stack_with_role(const struct finding *finding, enum stack_role role);

/* The stack that has the location: the first, unless Python made that call with none of the user's
 * code running. Then it is the first that has the user's code, such as the handle's creation. */
const struct stack *finding_located_stack(const struct finding *finding);
/* Where the location is in that stack; the count of its frames if they do not reach so far. */
size_t finding_location_index(const struct finding *finding);
/* That frame, with its source lines if it has any, or else the location itself. Never NULL. */
const struct frame *finding_location_frame(const struct finding *finding);

/* The type's name in sentences. */
static inline const char *finding_type_label(const struct finding *finding) {
    return text_or(finding->type_label, finding->type);
}

/* Whether it is a teardown-order mistake that showed in a release: the handle had ended with its
 * parent, or in a reset. Its first stack is that release. */
bool finding_is_late_release(const struct finding *finding);
/* Whether it is a teardown-order finding that starts with the creation of what was left alive. */
bool finding_is_leftover(const struct finding *finding);
/* Whether it is a leak of memory that its context did not free. Its last stack ended the context.
 */
bool finding_is_stranded(const struct finding *finding);
/* The severity that release 0.1.0 gave it, which stored files name. */
enum severity finding_severity_1(const struct finding *finding);
/* Whether a user's suppression that names this kind means the finding. It also answers to the kind
 * that it has in stored files and in `fingerprint_1`: double-release for a late release, and
 * teardown-order for stranded memory. A leftover also answers to leak. */
bool finding_answers_to(const struct finding *finding, enum finding_kind kind);

/* Whether it is about handles that were made in a scope. A misuse has a scope too, if it happened
 * in a test of the pytest plugin, but that is no part of what the mistake is. */
static inline bool finding_is_made_in_scope(const struct finding *finding) {
    return has_text(finding->scope) &&
           (finding->kind == KIND_LEAK || finding->kind == KIND_OUTLIVES_SCOPE);
}

/* Whether the type is "runtime", whose handles stand for a runtime's starts. */
bool finding_is_of_runtime(const struct finding *finding);
/* Whether the type is "mapping", whose handles are unmapped and not released. */
bool finding_is_of_mapping(const struct finding *finding);
/* Whether the API is that of the heap's samples, whose amounts are estimates. */
bool api_is_heap(const char *api);

/* Sets a leak's `reach` from its evidence. One lost handle makes the leak lost, and it is kept only
 * if every handle is. */
void finding_judge_reach(struct finding *leak);
/* Whether the leak is one that --leaks=lost accepts. */
bool finding_is_only_kept(const struct finding *leak);

/* Adds the entry's amounts to the one with its API and type, or appends it. Takes its stack and
 * its names. */
void finding_add_folded(struct finding *finding, struct folded entry);

/* Adds each process's part of the finding's count to `totals`. */
void finding_add_shares(const struct finding *finding, struct shares *totals);
/* The largest of the totals of the processes that have this finding. */
uint64_t finding_largest_total(const struct finding *finding, const struct shares *totals);

/* Gives the leak the rate and the series of this growth, or takes them away for NULL. */
void finding_show_growth(struct finding *leak, const struct finding *growth);

/* The findings with each joined one replaced by its paths. The caller frees only the list. */
finding_list findings_by_path(const finding_list *findings);

/* A copy of a finding that has not been worded, without its symptoms and their growth. */
struct finding *finding_copy(const struct finding *finding);
void finding_free(struct finding *finding);
/* Frees the findings and the list. */
void findings_free(finding_list *findings);

#endif
