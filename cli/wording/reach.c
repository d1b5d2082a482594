#include "cli/wording/reach.h"

#include "common/file_pattern.h"

#include <inttypes.h>

static const char *const obstacles[LEDGER_OBSTACLE_COUNT] = {
    [LEDGER_CANNOT_READ] = "the process could not read its own memory through /proc",
    [LEDGER_IN_SANDBOX] = "the program set up a sandbox, which might have killed it for a scan",
    [LEDGER_AFTER_DESTRUCTORS] = "its destructors ran before all of its memory had been scanned",
    [LEDGER_SCAN_TIMED_OUT] = "the scan of the program's memory reached its time limit",
    [LEDGER_SCAN_LACKED_MEMORY] = "there was no room to scan the program's memory",
    [LEDGER_PLAIN_NUMBER] = "such a handle is a small number, which memory can hold by chance",
    [LEDGER_OTHER_ALLOCATOR] = "the scan can follow heap blocks only under glibc's own malloc",
    [LEDGER_ON_STACK] = "a thread's stack leads to the value, perhaps through a dead local",
    [LEDGER_IN_THREAD_DATA] = "a pthread key leads to the value, and may be a runtime's",
    [LEDGER_IN_INTERPRETER] = "an interpreter's objects lead to the value, and may be garbage",
    [LEDGER_IN_OTHER_LIBRARY] =
        "only the heap of a library that uses no runtime leads to the value",
    [LEDGER_IN_MAPPING] = "the way to the value is through memory that malloc does not manage",
    [LEDGER_IN_SPARE_BYTES] = "the way to the value is through bytes that seem to be out of use",
    [LEDGER_IN_RUNTIME_OBJECT] = "the way to the value is through a runtime's own objects",
    [LEDGER_INNER_POINTER] = "the way to it is through a pointer into the middle of a block",
    [LEDGER_ADDRESS_REUSED] =
        "the program has the value, but perhaps from an earlier handle at the same address",
};

/* "`workspace_cache`, in libfoo.so", with `quote` around the name. */
static const char *variable_of(struct pool *pool, const struct leak_evidence *evidence,
                               const char *quote) {
    const char *module = file_name_of(evidence->variable_module);
    if (has_text(evidence->variable))
        return pool_format(pool, "%s%s%s, in %s", quote, evidence->variable, quote, module);
    return pool_format(pool, "the %s at offset 0x%" PRIx64 ", in %s",
                       evidence->is_thread_local ? "thread-local" : "global",
                       evidence->variable_offset, module);
}

/* Some of a leak's handles, as the subject of a sentence. */
struct part {
    const char *subject, *verb, *object;
};

static struct part part_of(struct pool *pool, const struct finding *leak, uint64_t count) {
    struct part part =
        count == 1 ? (struct part){"It", "is", "it"} : (struct part){"They", "are", "them"};
    if (count < leak->count)
        part.subject = pool_format(pool, "%s of them", thousands(count).text);
    return part;
}

static void explain_lost(struct pool *pool, struct finding *leak) {
    struct part part = part_of(pool, leak, leak->evidence->lost);
    list_append(&leak->hints, pool_format(pool, "%s %s lost: nothing in the program refers to %s.",
                                          part.subject, part.verb, part.object));
}

static void explain_kept(struct pool *pool, struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    struct part part = part_of(pool, leak, evidence->kept);
    const char *holder = "a global or thread-local";
    if (evidence->variable_module)
        holder = pool_format(pool, "%s%s", variable_of(pool, evidence, "`"),
                             evidence->has_several_variables ? ", or by another variable" : "");
    list_append(&leak->hints,
                pool_format(pool, "%s %s still held by %s.", part.subject, part.verb, holder));
}

static void explain_inner_lost(struct pool *pool, struct finding *leak) {
    uint64_t count = leak->evidence->inner_lost;
    list_append(&leak->hints,
                pool_format(pool, "Nothing in the program refers to %s handle%s that %s alive.",
                            thousands(count).text, plural(count),
                            leak->count == 1 ? "it keeps" : "they keep"));
}

static void explain_unknown(struct pool *pool, struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    uint64_t known = sum_of_counts(evidence->kept, evidence->lost);
    const char *which = known >= leak->count ? "the handles that are folded in"
                        : known              ? "the rest"
                        : leak->count == 1   ? "it"
                                             : "them";
    list_append(&leak->hints,
                pool_format(pool, "Whether the program still holds %s is unknown: %s.", which,
                            obstacles[evidence->obstacle]));
}

void word_reach(struct pool *pool, struct finding *leak, enum dialect dialect) {
    const struct leak_evidence *evidence = leak->evidence;
    bool is_held = leak->reach == REACH_KEPT && evidence->variable_module;
    leak->held_by = is_held ? variable_of(pool, evidence, "") : NULL;
    if (evidence->lost)
        explain_lost(pool, leak);
    if (evidence->kept)
        explain_kept(pool, leak);
    if (evidence->inner_lost && !evidence->lost)
        explain_inner_lost(pool, leak);
    /* The scan can seldom tell in an interpreter's heap, which matters only to --leaks=lost. */
    bool is_worth_saying =
        dialect == DIALECT_NATIVE || evidence->kept_is_accepted || evidence->lost || evidence->kept;
    if (leak->reach == REACH_UNKNOWN && is_worth_saying && evidence->obstacle &&
        evidence->obstacle < LEDGER_OBSTACLE_COUNT)
        explain_unknown(pool, leak);
}

const char *why_lost_refuses(const struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    if (leak->reach != REACH_KEPT)
        return "--leaks=lost accepts a leak only if a global or thread-local leads to each handle.";
    return evidence->is_retained ? "--leaks=lost never accepts a retain that has no release."
                                 : "--leaks=lost does not accept handles that keep piling up.";
}
