#include "cli/wording/place.h"

#include "cli/analysis/bare_names.h"
#include "common/file_pattern.h"

#include <inttypes.h>

enum { MAX_NAMED_SCOPES = 3, MAX_FUNCTION = 80 };

/* ", in load at model.c:12". The stack below the title has the function's whole name. */
static const char *where(struct pool *pool, const struct frame *frame) {
    if (frame->layer == LAYER_STARTUP)
        return "";
    const char *function = text_or(frame->brief, bare_name_of(frame->function));
    const char *in = has_text(function) && strlen(function) <= MAX_FUNCTION
                         ? pool_format(pool, " in %s", function)
                         : "";
    if (frame_has_line(frame))
        return pool_format(pool, ",%s at %s:%" PRIu64, in, file_name_of(frame->file), frame->line);
    if (has_text(frame->module))
        return pool_format(pool, ",%s at %s+0x%" PRIx64, in, file_name_of(frame->module),
                           frame->offset);
    return "";
}

static const char *scope_sentence(struct pool *pool, const struct finding *finding) {
    if (!has_text(finding->scope))
        return NULL;
    const char *names = finding->scope;
    size_t named = 1;
    if (finding->scopes.count > 0)
        names = finding->scopes.items[0];
    for (; named < finding->scopes.count && named < MAX_NAMED_SCOPES; named++)
        names = pool_format(pool, "%s%s%s", names, separator(named, finding->scope_count),
                            finding->scopes.items[named]);
    if (finding->scope_count > named)
        names = pool_format(pool, "%s and %s more", names,
                            thousands(finding->scope_count - named).text);
    return pool_format(pool, "in the scope%s %s%s", finding->scope_count > 1 ? "s" : "", names,
                       finding->has_unscoped ? ", and outside any scope" : "");
}

/* A helper such as checked_malloc makes one finding of all its callers' mistakes. */
static void suggest_wrapper(struct pool *pool, struct finding *finding) {
    size_t caller = finding_location_index(finding) + 1;
    const char *name = bare_name_of(finding_location_frame(finding)->function);
    bool has_other_caller = false;
    list_each (path, &finding->other_paths)
        has_other_caller |= !frames_are_one_line(stack_frame(path, caller),
                                                 stack_frame(finding_stack(finding, 0), caller));
    if (has_other_caller && has_text(name) && strlen(name) <= MAX_FUNCTION && !strchr(name, '\''))
        texts_add_once(&finding->hints,
                       pool_format(pool,
                                   "If %s only wraps the call, --wrapper='^%s$' reports each of "
                                   "its callers by itself.",
                                   name, name));
}

static void word_paths(struct pool *pool, struct finding *finding) {
    if (finding->paths < 2)
        return;
    finding->paths_sentence =
        pool_format(pool, "%s call paths lead here. The one above accounts for %s of the %s.",
                    thousands(finding->paths).text, thousands(finding->first_path_count).text,
                    thousands(finding->count).text);
    list_each (stack, &finding->other_paths)
        stack->heading = pool_format(pool, "another path, for %s", thousands(stack->count).text);
    suggest_wrapper(pool, finding);
}

void word_place(struct pool *pool, struct finding *finding) {
    finding->title = pool_format(pool, "%s%s%s", or_empty(finding->message), finding->amount,
                                 where(pool, finding_location_frame(finding)));
    finding->scope_sentence = scope_sentence(pool, finding);
    word_paths(pool, finding);
}
