#include "cli/findings/shares.h"

#include "cli/findings/fields.h"

#include <inttypes.h>

#define SHARES "per_process"
/* Stands for every process of a finding that has no shares. */
#define ANY_PROCESS ""

void shares_begin(json_t *finding, const struct ledger_header *process) {
    /* A pid alone comes again on another host, in a container, and after exec. */
    char key[48];
    snprintf(key, sizeof key, "%d-%" PRIx64, (int)process->pid, (uint64_t)process->made_ns);
    json_object_set_new(finding, SHARES, json_pack("{si}", key, 0));
}

void shares_settle(json_t *finding, const json_t *same) {
    json_t *shares = json_object_get(finding, SHARES);
    if (json_object_size(shares) != 1)
        return;
    const char *key = json_object_iter_key(json_object_iter(shares));
    set_count(shares, key,
              sum_of_counts(field_count(finding, "count"),
                            field_count(json_object_get(same, SHARES), key)));
}

void shares_merge(json_t *into, const json_t *from) {
    json_t *ours = json_object_get(into, SHARES), *theirs = json_object_get(from, SHARES), *share;
    const char *key;
    if (!json_object_size(ours) || !json_object_size(theirs)) {
        json_object_del(into, SHARES);
        return;
    }
    json_object_foreach (theirs, key, share) {
        raise_count(ours, key, field_count(theirs, key));
    }
}

void shares_add_to(json_t *totals, const json_t *finding) {
    json_t *shares = json_object_get(finding, SHARES), *share;
    const char *key;
    json_object_foreach (shares, key, share) {
        add_count(totals, key, field_count(shares, key));
    }
    if (json_object_size(shares))
        return;
    uint64_t most = field_count(json_object_get(finding, "evidence"), "most_per_process");
    add_count(totals, ANY_PROCESS, most ? most : field_count(finding, "count"));
}

static uint64_t largest_among(const json_t *totals, const json_t *processes) {
    uint64_t largest = 0;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)processes, key, value) {
        if (field_count(totals, key) > largest)
            largest = field_count(totals, key);
    }
    return largest;
}

uint64_t shares_largest(const json_t *totals) {
    return largest_among(totals, totals);
}

uint64_t shares_largest_with(const json_t *totals, const json_t *finding) {
    const json_t *shares = json_object_get(finding, SHARES);
    return json_object_size(shares) ? largest_among(totals, shares)
                                    : field_count(totals, ANY_PROCESS);
}
