/* Copies and frees findings. Whatever a finding comes to own must be added to both. */
#include "cli/model/finding.h"

#include "cli/util/fail.h"

/* Points a member that may be NULL at a copy of what it points to. */
#define UNSHARE(member) ((member) = list_copy_items(member, (member) != NULL, sizeof *(member)))

static void unshare_facts(struct finding *finding) {
    if (UNSHARE(finding->evidence)) {
        list_unshare(&finding->evidence->paired_in);
        list_unshare(&finding->evidence->releasers);
    }
    if (UNSHARE(finding->growth)) {
        list_unshare(&finding->growth->releasers);
        list_unshare(&finding->growth->worker_endings);
    }
    if (UNSHARE(finding->misuse))
        list_unshare(&finding->misuse->steps);
    list_unshare(&finding->earlier_lines);
    list_unshare(&finding->histories);
    list_each (history, &finding->histories) {
        list_unshare(&history->calls);
        list_each (call, &history->calls)
            call->stack = stack_copy(&call->stack);
    }
    list_unshare(&finding->series);
}

struct finding *finding_copy(const struct finding *finding) {
    struct finding *copy = xmalloc(sizeof *copy);
    *copy = *finding;
    list_unshare(&copy->stacks);
    list_each (stack, &copy->stacks)
        *stack = stack_copy(stack);
    list_unshare(&copy->folded);
    list_each (entry, &copy->folded) {
        entry->stack = entry->stack ? stack_box(stack_copy(entry->stack)) : NULL;
        list_unshare(&entry->names.first);
    }
    list_unshare(&copy->names.first);
    list_unshare(&copy->processes);
    list_unshare(&copy->pids);
    copy->per_process = (struct shares){0};
    list_each (share, &finding->per_process.list)
        *shares_slot(&copy->per_process, share->process) = share->count;
    unshare_facts(copy);
    copy->symptoms = copy->by_path = (finding_list){0};
    copy->other_paths = (stack_list){0};
    copy->scopes = copy->folded_sentences = (text_list){0};
    if (copy->growth_symptom)
        finding_show_growth(copy, NULL);
    copy->portions = (portion_list){0};
    copy->outgrown = outgrown_copy(copy->outgrown);
    list_unshare(&copy->exceeded);
    list_unshare(&copy->ranks);
    list_unshare(&copy->commands);
    list_unshare(&copy->hints);
    list_unshare(&copy->acceptance);
    list_unshare(&copy->timeline);
    return copy;
}

static void free_facts(struct finding *finding) {
    if (finding->evidence) {
        list_free(&finding->evidence->paired_in);
        list_free(&finding->evidence->releasers);
    }
    if (finding->growth) {
        list_free(&finding->growth->releasers);
        list_free(&finding->growth->worker_endings);
    }
    if (finding->misuse)
        list_free(&finding->misuse->steps);
    free(finding->evidence);
    free(finding->growth);
    free(finding->misuse);
    list_free(&finding->earlier_lines);
    list_each (history, &finding->histories)
        history_free(history);
    list_free(&finding->histories);
    list_free(&finding->series);
}

/* NOLINTBEGIN(misc-no-recursion): a nested finding has none inside it */
void finding_free(struct finding *finding) {
    list_each (stack, &finding->stacks)
        stack_free(stack);
    list_each (entry, &finding->folded) {
        stack_free_box(entry->stack);
        list_free(&entry->names.first);
    }
    list_free(&finding->names.first);
    list_free(&finding->stacks);
    list_free(&finding->folded);
    list_free(&finding->processes);
    list_free(&finding->pids);
    shares_free(&finding->per_process);
    free_facts(finding);
    findings_free(&finding->symptoms);
    findings_free(&finding->by_path);
    list_each (stack, &finding->other_paths)
        stack_free(stack);
    list_free(&finding->other_paths);
    list_free(&finding->scopes);
    portions_free(&finding->portions);
    outgrown_free(finding->outgrown);
    list_free(&finding->exceeded);
    list_free(&finding->ranks);
    list_free(&finding->commands);
    list_free(&finding->hints);
    list_free(&finding->acceptance);
    list_free(&finding->timeline);
    list_free(&finding->folded_sentences);
    free(finding);
}

void findings_free(finding_list *findings) {
    list_each_value (finding, findings)
        finding_free(finding);
    list_free(findings);
}
/* NOLINTEND(misc-no-recursion) */
