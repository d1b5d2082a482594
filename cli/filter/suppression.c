#include "cli/filter/suppression.h"

#include "cli/analysis/fingerprint.h"
#include "cli/filter/suppression_frames.h"
#include "cli/options/words.h"
#include "cli/util/fail.h"
#include "cli/util/pattern.h"
#include "cli/util/utf8.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED = 80 };

/* For a message: "%.*s". */
#define QUOTED(slice)                                                                              \
    (int)((slice).length < MAX_QUOTED ? (slice).length : MAX_QUOTED), (slice).start

static struct slice after(struct slice text, size_t count) {
    return (struct slice){text.start + count, text.length - count};
}

/* The length of the blank that `text` starts with, or 0. Text that was pasted from a web page or
 * joined from several files has no-break spaces, zero-width spaces and byte-order marks. */
static size_t blank_length(struct slice text) {
    static const char *const blanks[] = {" ", "\t", "\f", "\v", "\u00a0", "\u200b", "\ufeff"};
    for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
        if (!text.length || *text.start != *blanks[i])
            continue;
        size_t length = strlen(blanks[i]);
        if (length <= text.length && memcmp(text.start, blanks[i], length) == 0)
            return length;
    }
    return 0;
}

static struct slice after_blanks(struct slice text) {
    for (size_t length; (length = blank_length(text));)
        text = after(text, length);
    return text;
}

struct slice suppression_trim(struct slice text) {
    text = after_blanks(text);
    struct slice rest = text;
    for (text.length = 0; rest.length; rest = after_blanks(after(rest, 1)))
        text.length = (size_t)(rest.start - text.start) + 1;
    return text;
}

static char *lower_case(struct slice text) {
    char *copy = xstrndup(text.start, text.length);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

/* Spelt as names are in a report, where a byte that is not UTF-8 is \xNN. */
static char *as_in_reports(struct slice text) {
    char *raw = xstrndup(text.start, text.length);
    char *copy = utf8_escape_invalid(raw);
    free(raw);
    return copy;
}

/* The key, if `text` starts with `key=`. C++'s `operator=` belongs to a pattern. */
static struct slice key_at(struct slice text) {
    struct slice key = {text.start, 0};
    while (key.length < text.length && (isalpha((unsigned char)text.start[key.length]) ||
                                        (key.length && strchr("-_", text.start[key.length]))))
        key.length++;
    struct slice rest = after_blanks(after(text, key.length));
    if (!rest.length || *rest.start != '=' || slice_is(key, "operator"))
        key.length = 0;
    return key;
}

/* Takes what comes before the next `key=` word, so patterns and types may hold spaces. */
static struct slice take_until_key(struct slice *rest) {
    const char *start = rest->start;
    for (bool starts_word = true; rest->length && !(starts_word && key_at(*rest).length);) {
        size_t blank = blank_length(*rest);
        starts_word = blank > 0;
        *rest = after(*rest, blank ? blank : 1);
    }
    return suppression_trim((struct slice){start, (size_t)(rest->start - start)});
}

static char *take_value(struct slice *rest, const char *key, struct slice *value) {
    if (rest->length && (*rest->start == '"' || *rest->start == '\'')) {
        const char *end = memchr(rest->start + 1, *rest->start, rest->length - 1);
        if (!end)
            return xasprintf("the quote after %s= is never closed", key);
        *value = (struct slice){rest->start + 1, (size_t)(end - rest->start) - 1};
        *rest = after(*rest, value->length + 2);
        struct slice extra = take_until_key(rest);
        if (extra.length)
            return xasprintf("'%.*s' is not a key=value word", QUOTED(extra));
    } else {
        *value = take_until_key(rest);
        if (memmem(value->start, value->length, " #", 2) ||
            memmem(value->start, value->length, "\t#", 2))
            return xstrdup("a comment must have a line of its own");
    }
    return value->length ? NULL : xasprintf("%s= needs a value", key);
}

static char *set_severity(struct suppression *entry, struct slice value) {
    char *word = lower_case(value);
    entry->severity = enum_value(&severity_names, word);
    free(word);
    if (entry->severity == SEVERITY_NONE || entry->severity == SEVERITY_OTHER)
        return xasprintf("severity= takes error, warning or note, not '%.*s'", QUOTED(value));
    return NULL;
}

static char *set_type(struct suppression *entry, struct slice value) {
    entry->type = as_in_reports(value);
    return NULL;
}

static char *set_max(struct suppression *entry, struct slice value) {
    unsigned long number;
    if (!slice_to_number(value, LONG_MAX, &number) || number == 0)
        return xasprintf("max= takes a whole number, 1 or more, not '%.*s'", QUOTED(value));
    entry->max = number;
    return NULL;
}

static char *set_growth(struct suppression *entry, struct slice value) {
    if (entry->kind != KIND_LEAK && entry->kind != KIND_NONE)
        return xstrdup("growth= is only for a leak");
    char *word = lower_case(value);
    entry->growth = same_text(word, "none")   ? RISE_NONE
                    : same_text(word, "note") ? RISE_POSSIBLE
                                              : RISE_ANY;
    free(word);
    return entry->growth ? NULL
                         : xasprintf("growth= takes none or note, not '%.*s'", QUOTED(value));
}

static bool is_empty_pattern(const char *pattern) {
    return strspn(pattern, "^$") == strlen(pattern);
}

static char *set_within(struct suppression *entry, struct slice value) {
    entry->within = as_in_reports(value);
    if (!entry->kind)
        return xstrdup("within= needs a pattern, and a fingerprint has none");
    if (strpbrk(entry->within, "^$/,\t"))
        return xasprintf("within= takes whole names with *, no folders, and a space between two, "
                         "such as \"libfoo.so* foo::*\"; not '%.*s'",
                         QUOTED(value));
    return NULL;
}

static char *set_through(struct suppression *entry, struct slice value) {
    entry->through = as_in_reports(value);
    if (!entry->kind)
        return xstrdup("through= needs a pattern, and a fingerprint has none");
    return is_empty_pattern(entry->through) ? xstrdup("the pattern after through= is empty") : NULL;
}

static const struct key {
    const char *name;
    char *(*set)(struct suppression *entry, struct slice value);
} keys[] = {
    {"type", set_type},     {"max", set_max},       {"severity", set_severity},
    {"growth", set_growth}, {"within", set_within}, {"through", set_through},
};

/* `is_given` has a flag for each of `keys`. */
static char *set_key(struct suppression *entry, const char *key, struct slice value,
                     bool *is_given) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcmp(key, keys[i].name) != 0)
            continue;
        if (is_given[i])
            return xasprintf("%s= is given twice", key);
        is_given[i] = true;
        return keys[i].set(entry, value);
    }
    return xasprintf("unknown key '%.*s'; the keys are type, max, severity, growth, within and "
                     "through",
                     QUOTED(slice_of(key)));
}

static char *read_keys(struct slice rest, struct suppression *entry) {
    char *problem = NULL;
    bool is_given[COUNT_OF(keys)] = {0};
    while (rest.length && !problem) {
        struct slice typed = key_at(rest), value = {0};
        char *key = lower_case(typed);
        rest = after_blanks(after(after_blanks(after(rest, typed.length)), 1));
        problem = take_value(&rest, key, &value);
        if (!problem)
            problem = set_key(entry, key, value, is_given);
        free(key);
    }
    return problem;
}

static char *read_kind(struct slice typed, struct suppression *entry) {
    char *word = lower_case(typed), *problem = NULL;
    enum finding_kind kind = enum_value(&kind_names, word);
    if (kind != KIND_NONE && kind != KIND_OTHER) {
        entry->kind = kind;
    } else if (strcmp(word, "fingerprint") != 0) {
        char *kinds = words_join(&kind_words, words_all(&kind_words), ", ");
        problem = xasprintf("unknown kind '%.*s'; the kinds are %s and fingerprint", QUOTED(typed),
                            kinds);
        free(kinds);
    }
    free(word);
    return problem;
}

static char *read_pattern(struct slice pattern, struct suppression *entry) {
    entry->pattern = entry->kind ? as_in_reports(pattern) : lower_case(pattern);
    if (!entry->kind && !is_fingerprint(entry->pattern))
        return xasprintf("'%.*s' is not a fingerprint, which is 2- or 1- and 16 hexadecimal digits",
                         QUOTED(pattern));
    if (is_empty_pattern(entry->pattern))
        return xstrdup("the pattern is empty; * matches everything");
    return NULL;
}

char *suppression_parse(struct slice line, struct suppression *entry) {
    *entry = (struct suppression){0};
    line = suppression_trim(line);
    for (size_t i = 0; i < line.length; i++) {
        if (iscntrl((unsigned char)line.start[i]) && !blank_length(after(line, i)))
            return xasprintf("it has the control character \\x%02x; * can stand for one",
                             (unsigned)line.start[i]);
    }
    const char *colon = memchr(line.start, ':', line.length);
    if (!colon)
        return xasprintf("expected KIND:PATTERN, but '%.*s' has no colon", QUOTED(line));
    size_t kind_length = (size_t)(colon - line.start);
    struct slice rest = after(line, kind_length + 1);
    char *problem = read_kind(suppression_trim((struct slice){line.start, kind_length}), entry);
    if (!problem)
        problem = read_pattern(take_until_key(&rest), entry);
    if (!problem)
        problem = read_keys(rest, entry);
    if (problem)
        suppression_free(entry);
    else
        entry->text = as_in_reports(line);
    return problem;
}

void suppression_free(struct suppression *entry) {
    free(entry->pattern);
    free(entry->type);
    free(entry->within);
    free(entry->through);
    free(entry->text);
    *entry = (struct suppression){0};
}

enum { NAMES_OF_STACK = 3 };

const char *searched_frame_name(const struct frame *frame, size_t index) {
    const char *const names[NAMES_OF_FRAME] = {frame->function, frame->brief, frame->file,
                                               frame->module};
    return names[index];
}

size_t searched_name_count(const struct stack *stack) {
    return NAMES_OF_STACK + (stack->frames.count + stack->native_frames.count) * NAMES_OF_FRAME;
}

const char *searched_name(const struct stack *stack, size_t index) {
    if (index < NAMES_OF_STACK) {
        const char *const names[NAMES_OF_STACK] = {stack->call, stack_stored_call(stack),
                                                   stack->library};
        return names[index];
    }
    index -= NAMES_OF_STACK;
    size_t number = index / NAMES_OF_FRAME, woven = stack->frames.count;
    return searched_frame_name(number < woven ? stack->frames.items[number]
                                              : stack->native_frames.items[number - woven],
                               index % NAMES_OF_FRAME);
}

bool suppression_admits(const struct suppression *entry, const struct finding *finding) {
    return (!entry->type || same_text(finding->type, entry->type) ||
            same_text(finding->type_label, entry->type)) &&
           (!entry->severity || finding->severity == entry->severity ||
            finding_severity_1(finding) == entry->severity) &&
           (!entry->kind || finding_answers_to(finding, entry->kind)) &&
           suppression_fits_frames(entry, finding);
}

bool suppression_matches(const struct suppression *entry, const struct finding *finding) {
    if (!suppression_admits(entry, finding))
        return false;
    if (entry->kind == KIND_NONE)
        return same_text(finding->fingerprint, entry->pattern) ||
               same_text(finding->fingerprint_1, entry->pattern) ||
               same_text(finding->inner_fingerprint, entry->pattern);
    list_each (stack, &finding->stacks)
        for (size_t i = 0; i < searched_name_count(stack); i++)
            if (pattern_matches(entry->pattern, or_empty(searched_name(stack, i))))
                return true;
    return false;
}
