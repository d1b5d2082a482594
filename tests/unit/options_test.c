/* The option parser, path patterns, and the wording of `handlesan apis`. */
#include "cli/options/for_program.h"
#include "cli/options/placeholders.h"
#include "cli/options/table.h"
#include "cli/options/words.h"
#include "cli/output/effect_text.h"
#include "cli/util/paths.h"
#include "tests/support/files.h"
#include "tests/unit/fake_ledger.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { ROUNDS = 3000, MAX_SETTINGS = 8 };

static const char *read_flags(struct options *options, char *const *flags) {
    const char *problem = NULL;
    while (*flags && !problem)
        problem = options_read_flag(options, FOR_RUN, &flags);
    return problem ? problem : options_conflict(options);
}

static const char *state_of(const struct options *o) {
    return textf("json=%s log=%s ledger=%s %u %u %u %u %" PRIx64 " %" PRIx64 " %" PRIx64 " %d %d",
                 o->json ? o->json : "", o->log ? o->log : "", o->ledger ? o->ledger : "",
                 o->exitcode, o->depth, o->leaks, o->on_error, o->checks, o->require, o->apis,
                 o->quiet, o->verbose);
}

/* One bit for each line of hooks/apis.def. */
static uint64_t all_apis(void) {
    uint64_t bits = 0;
#define API(name) bits = bits << 1 | 1;
#include "hooks/apis.def"
#undef API
    return bits;
}

Test(options, defaults) {
    struct options options = options_default();
    cr_assert_str_eq(state_of(&options),
                     textf("json= log= ledger= 23 32 0 0 1fff 0 %" PRIx64 " 0 0", all_apis()));
    cr_assert_str_eq(options_for_program(&options), "");
}

Test(options, each_sets_its_own_member) {
    struct options options = options_default();
    cr_assert_null(options_read_text(&options, "json='a:b c':log=l ledger=d:exitcode=0:depth=256:"
                                               "leaks=repeated:on_error=abort:require=ur:verbose:"
                                               "checks=leak,use-after-destroy:apis=llvm,ur"));
    cr_assert_str_eq(state_of(&options), "json=a:b c log=l ledger=d 0 256 1 1 5 4 5 0 1");
    cr_assert(options_check_kind(&options, "leak") && !options_check_kind(&options, "growth"));
    cr_assert(options_track_api(&options, "ur") && !options_track_api(&options, "hsa"));
    cr_assert(options_require_api(&options, "ur") && !options_require_api(&options, "llvm"));
    cr_assert_str_eq(
        options_for_program(&options),
        "checks=leak,use-after-destroy:leaks=repeated:on-error=abort:apis=llvm,ur:depth=256");
}

Test(options, a_flag_wins) {
    struct options options = options_default();
    cr_assert_null(options_read_text(&options, "depth=4:quiet:apis=hsa:json=a"));
    cr_assert_null(read_flags(&options, (char *[]){"--depth", "5", "--verbose", "--apis=all", 0}));
    cr_assert_str_eq(state_of(&options),
                     textf("json=a log= ledger= 23 5 0 0 1fff 0 %" PRIx64 " 0 1", all_apis()));
    cr_assert_null(read_flags(&options, (char *[]){"--verbose=false", 0}));
    cr_assert_not(options.verbose);
}

Test(options, refusals_name_the_cause) {
    static const struct {
        char *flags[3];
        const char *says;
    } cases[] = {
        {{"--jsno=x"}, "'--jsno'; did you mean '--json'?"},
        {{"--exit=1"}, "did you mean '--exitcode'?"},
        {{"--logfile=x"}, "did you mean '--log'?"},
        {{"-v"}, "did you mean '--verbose'?"},
        {{"-quiet"}, "did you mean '--quiet'?"},
        {{"--json"}, "--json: needs a value (FILE)"},
        {{"--json", "--quiet"}, "--json: needs a value"},
        {{"--apis="}, "--apis: needs a value"},
        {{"--apis=,"}, "empty word"},
        {{"--apis=llvm,OpenCL"}, "did you mean 'opencl'?"},
        {{"--checks=leaks"}, "did you mean 'leak'?"},
        {{"--on-error=abrot"}, "did you mean 'abort'?"},
        {{"--quiet=ture"}, "did you mean 'true'?"},
        {{"--depth=0"}, "from 1 to 256"},
        {{"--depth=257"}, "from 1 to 256"},
        {{"--exitcode", "-1"}, "from 0 to 255"},
        {{"--exitcode=18446744073709551617"}, "from 0 to 255"},
        {{"--log=a%"}, "% must start one of"},
        {{"--log=%q{"}, "in braces"},
        {{"--log=%q{NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE}, is not set"},
        {{"--require=llvm,hsa", "--apis=hsa"}, "asks for llvm, which 'apis' turns off"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct options options = options_default();
        const char *problem = read_flags(&options, cases[i].flags);
        cr_expect(problem && strstr(problem, cases[i].says), "%s: %s", cases[i].flags[0],
                  problem ? problem : "accepted");
    }
    struct options options = options_default();
    cr_assert_str_eq(options_read_text(&options, "json='x"),
                     "HANDLESAN_OPTIONS: json: the quote is never closed");
}

Test(options, the_manual_has_every_option_and_word) {
    const char *manual = slurp_file(source_path("docs/options.md"));
    for (const struct option_row *row = option_table; row < option_table + option_count; row++) {
        cr_expect(strstr(manual, textf("\n| `%s", row->name)), "%s", row->name);
        for (size_t i = 0; row->type == OPTION_LIST && i < row->words->count; i++)
            cr_expect(strstr(manual, textf("`%s`", row->words->words[i])), "%s", row->name);
    }
}

Test(options, a_word_set_holds_64_words) {
    enum { WORDS = 64 };
    const char *names[WORDS];
    for (int i = 0; i < WORDS; i++)
        names[i] = textf("api%d", i);
    const struct vocabulary words = {names, WORDS};
    cr_assert_eq(words_all(&words), UINT64_MAX);
    cr_assert_eq(words_all(&(struct vocabulary){names, 33}), 0x1ffffffff);
    word_set chosen = 1;
    chosen |= (word_set)1 << words_find(&words, slice_of("api32"));
    chosen |= (word_set)1 << words_find(&words, slice_of("api63"));
    cr_assert_str_eq(words_join(&words, chosen, ","), "api0,api32,api63");
    assert_has(words_refusal(&words, slice_of("pai63")), "api62, api63; did you mean 'api63'?");
}

static unsigned below(size_t limit) {
    static unsigned short seed[] = {2, 3, 5};
    return (unsigned)((size_t)nrand48(seed) % limit);
}

static const char *random_text(const char *const *pieces, size_t count) {
    const char *text = "";
    for (unsigned i = below(8) + 1; i > 0; i--)
        text = textf("%s%s", text, pieces[below(count)]);
    return text;
}

static const char *random_value(const struct option_row *row) {
    static const char *const path[] = {"a", " ", ":", "=", "/", "%p", "%%", "'", ",", "\xff"};
    switch (row->type) {
    case OPTION_SWITCH:
        return (const char *[]){"0", "1", "true", "false"}[below(4)];
    case OPTION_NUMBER:
        return textf("%u", row->least + below(row->most - row->least + 1));
    case OPTION_PERIOD:
        return textf("%u.%u", below(100), 1 + below(999));
    case OPTION_CHOICE:
        return row->words->words[below(row->words->count)];
    case OPTION_LIST:
        return words_join(row->words, 1 + below(words_all(row->words)), ",");
    case OPTION_CALL:
        return "UseContext";
    default:
        return random_text(path, COUNT(path));
    }
}

Test(options, flags_and_the_variable_agree_and_reach_the_program) {
    fake_catalog();
    for (int round = 0; round < ROUNDS; round++) {
        char *flags[2 * MAX_SETTINGS + 1] = {0}, **end = flags;
        const char *text = "";
        for (unsigned i = below(MAX_SETTINGS + 1); i > 0; i--) {
            const struct option_row *row = &option_table[below(option_count)];
            const char *value = random_value(row);
            const char *quote = strpbrk(value, " :'") || below(2) ? "\"" : "";
            text =
                textf("%s%c%s=%s%s%s", text, below(2) ? ':' : ' ', row->name, quote, value, quote);
            bool apart = row->type != OPTION_SWITCH && !row->implied && below(2);
            *end++ = apart ? textf("--%s", row->name) : textf("--%s=%s", row->name, value);
            if (apart)
                *end++ = textf("%s", value);
        }
        struct options flagged = options_default(), read = flagged, passed = flagged;
        for (char *const *flag = flags; *flag;)
            cr_assert_null(options_read_flag(&flagged, FOR_RUN, &flag), "%s", text);
        cr_assert_null(options_read_text(&read, text), "%s", text);
        cr_assert_str_eq(state_of(&flagged), state_of(&read), "%s", text);

        cr_assert_null(options_read_text(&passed, options_for_program(&read)), "%s", text);
        cr_assert(passed.apis == read.apis && passed.checks == read.checks &&
                      passed.depth == read.depth && passed.on_error == read.on_error,
                  "%s", text);
        cr_assert_eq(passed.checkpoint_every, read.checkpoint_every, "%s", text);
        cr_assert_eq(!passed.checkpoint_on, !read.checkpoint_on, "%s", text);
    }
}

Test(options, any_text_is_refused_or_leaves_valid_options) {
    static const char *const pieces[] = {"depth=", "apis=", "json=", "exitcode=", "quiet", "llvm",
                                         "0",      "9",     "99",    ":",         ",",     "=",
                                         "'",      "\"",    "%",     "%q{",       "}",     "-"};
    int accepted = 0;
    for (int round = 0; round < ROUNDS * 4; round++) {
        const char *text = random_text(pieces, COUNT(pieces));
        struct options options = options_default();
        const char *problem = options_read_text(&options, text);
        accepted += !problem;
        cr_assert(!problem || strstr(problem, "HANDLESAN_OPTIONS: ") == problem, "%s", text);
        cr_assert(options.depth >= 1 && options.depth <= 256 && options.exitcode <= 255 &&
                      options.apis && !(options.json && path_pattern_problem(options.json)),
                  "%s", text);
        options_free(&options);
    }
    cr_assert(accepted > ROUNDS / 10 && accepted < ROUNDS * 2, "%d were accepted", accepted);
}

Test(options, swapped_letters_suggest_the_name) {
    for (const struct option_row *row = option_table; row < option_table + option_count; row++) {
        for (size_t i = 0; row->name[i + 1]; i++) {
            char *typo = textf("%s", row->name);
            typo[i] = row->name[i + 1];
            typo[i + 1] = row->name[i];
            if (strcmp(typo, row->name) == 0)
                continue;
            struct options options = options_default();
            const char *problem = options_read_text(&options, typo);
            cr_expect(strstr(problem, textf("mean '%s'?", row->name)), "%s", problem);
        }
    }
}

Test(paths, patterns) {
    clearenv();
    setenv("JOB", "%p", true);
    struct path_values values = {.pid = 7, .host = "node", .rank = 3};
    cr_assert_str_eq(path_expand("%h/%r-%p-%q{JOB}-%%", &values), "node/3-7-%p-%");
    values.rank = -1;
    cr_assert_str_eq(path_expand("%r", &values), "0");
    setenv("SLURM_PROCID", "12", true);
    cr_assert_str_eq(path_expand("%r", &values), "12");
    values.descendant = true;
    cr_assert_str_eq(path_expand("a%%p", &values), "a%p.7");
    cr_assert_str_eq(path_expand("a%p", &values), "a7");
    cr_assert_str_eq(path_expand("/dev/stdout", &values), "/dev/stdout");
}

Test(paths, checking_changes_nothing) {
    const char *folder = scratch_folder(), *kept = textf("%s/kept", folder);
    spill_file(kept, "mine");
    cr_assert_eq(path_write_error(kept), 0);
    cr_assert_eq(path_write_error(textf("%s/new", folder)), 0);
    cr_assert_eq(path_write_error(folder), EISDIR);
    cr_assert_eq(path_write_error(textf("%s/no/new", folder)), ENOENT);
    cr_assert_eq(path_write_error(textf("%s/new", kept)), ENOTDIR);
    cr_assert_eq(path_make_folders(kept), ENOTDIR);
    cr_assert_str_eq(folder_listing(folder), "kept\n");
    cr_assert_str_eq(slurp_file(kept), "mine");
    cr_assert_eq(symlink("no/new", textf("%s/link", folder)), 0);
    cr_assert_eq(path_write_error(textf("%s/link", folder)), ENOENT);
}

Test(effect_text, rows_read_as_words) {
    static const struct {
        const char *effects;
        unsigned used;
        const char *words;
    } cases[] = {
        {"", 0, "no effect on any handle"},
        {"", 0x13, "uses A, B"},
        {"DESTROYS(a1)", 0x3, "destroys A; uses B"},
        {"CREATES(result, DIES_WITH(a1))", 0x1, "creates R (dies with A); uses A"},
        {"HANDS_OVER(a2, OUT(a3))", 0x2, "hands over B to C"},
        {"SUCCEEDS_IF(f(a1, 2)), CREATES_ON_FAILURE(NOTE_IN(a3))", 0, "creates note on failure"},
        {"FOR_EACH(a4, a5, USES(ITEM))", 0, "uses each D"},
        {"CREATES(AS(host_memory, *a3), BYTES(a2))", 0, "creates host memory (size: argument 2)"},
        {"WHEN(a5, RETAINS(PARENT_OF(a1)))", 0, "if argument 5: [retains the parent of A]"},
        {"STARTS_RUNTIME()", 0, "starts runtime"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct catalog_function row = {.result = "R",
                                       .parameters = "(A, B, C *, const D *, A)",
                                       .effects = cases[i].effects,
                                       .used = cases[i].used};
        cr_expect_str_eq(effect_text(&row), cases[i].words);
    }
}
