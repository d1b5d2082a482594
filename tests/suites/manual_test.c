/* The manual's commands give the output that it shows, and its links lead somewhere. The checker is
 * in tests/manual, and is itself tried here on small manuals. */
#include "tests/support/harness.h"

#include <sys/stat.h>

static void need_markdown(void) {
    need_file("/usr/lib/python3/dist-packages/markdown_it", "python3-markdown-it");
}

TestSuite(manual, .init = need_markdown);
TestSuite(checker, .init = need_markdown);

#define CHECK(root) "/usr/bin/python3", "-B", source_path("tests/manual/check.py"), "--root", root

static const struct outcome *follow_links(const char *root) {
    return RUN(BARE, {CHECK(root), "links"});
}

/* `action` is "run" or "update". With no `pages`, it takes the whole manual. */
static const struct outcome *run_pages(const char *root, const char *action, const char *pages) {
    return RUN(BARE, {CHECK(root), action, product_path(""), "pages", pages});
}

static void expect_problems_printed(const struct outcome *check, const char *problems) {
    expect_out(check, problems);
    expect_status(check, *problems ? 1 : 0);
}

Test(manual, each_command_gives_the_output_shown) {
    expect_problems_printed(run_pages(source_path(""), "run", NULL), "");
}

Test(manual, its_claims_hold_for_native_stripped_and_python_code) {
    expect_problems_printed(run_pages(source_path(""), "run", "tests/manual/claims/*.md"), "");
}

Test(manual, each_link_resolves_and_each_page_is_reachable) {
    expect_problems_printed(follow_links(source_path("")), "");
}

/* The folder of a manual with two pages. */
static const char *small_manual(const char *readme, const char *page) {
    const char *root = scratch_folder();
    mkdir(textf("%s/docs", root), 0777);
    mkdir(textf("%s/docs/new", root), 0777);
    spill_file(textf("%s/README.md", root), readme);
    spill_file(textf("%s/docs/new/page.md", root), page);
    return root;
}

#define CONSOLE(lines) "```console\n" lines "```\n"
#define BLOCKS(name, page, problems)                                                               \
    Test(checker, name) {                                                                          \
        expect_problems_printed(run_pages(small_manual("", page), "run", NULL), problems);         \
    }                                                                                              \
    struct outcome
#define DIFFERS(line, command, diff)                                                               \
    "docs/new/page.md:" #line ": other output from `" command "`\n"                                \
    "--- the page\n+++ this run\n" diff

BLOCKS(the_blocks_of_a_page_share_a_shell,
       CONSOLE("$ export WORD=one; cd examples; (exit 7)\n$ echo $?\n7\n")
           CONSOLE("$ echo $WORD >&2; pwd\none\n/home/me/handlesan/examples\n"),
       "");
BLOCKS(a_command_may_have_many_lines,
       CONSOLE("$ cat <<END\none\n\ntwo\nEND\none\n\ntwo\n$ echo a \\\n    b\na b\n"
               "$ for n in 1; do\n> echo '> 1'\n> done\n> 1\n"),
       "");
BLOCKS(each_way_in_works,
       CONSOLE("$ ./preload.sh --quiet true && build/handlesan --version\nhandlesan ...\n"
               "$ python -m handlesan --quiet /dev/null\n"
               "$ pytest --help | grep -c '^  --handlesan  '\n1\n"),
       "");
BLOCKS(dots_and_varying_parts_match,
       CONSOLE("$ seq 5\n1\n...\n4\n...\n5\n$ echo one two three\none ... three\n"
               "$ echo pid $$ at 0x7f1234 libc.so.6+0x1 in 0.25 s\n"
               "pid 1 at 0x55aa00bb libc.so.6+0x2724a in 3 s\n"),
       "");
BLOCKS(a_wrong_count_fails, "Text.\n\n" CONSOLE("$ true\n$ echo 3 errors\n2 errors\n"),
       DIFFERS(5, "echo 3 errors", "@@ -1 +1 @@\n-2 errors\n+3 errors\n"));
BLOCKS(output_that_is_not_shown_fails, CONSOLE("$ echo oops >&2\n"),
       DIFFERS(2, "echo oops >&2", "@@ -0,0 +1 @@\n+oops\n"));
BLOCKS(dots_within_a_line_stay_within_it, CONSOLE("$ seq 2\n1...\n"),
       DIFFERS(2, "seq 2", "@@ -1 +1,2 @@\n 1...\n+2\n"));
BLOCKS(a_line_after_dots_must_occur, CONSOLE("$ seq 3\n...\n4\n"),
       DIFFERS(2, "seq 3", "@@ -1,2 +1,2 @@\n ...\n-4\n+3\n"));
BLOCKS(a_block_needs_a_command, CONSOLE("output\n"),
       "docs/new/page.md:2: a console block must start with `$ `\n");
BLOCKS(a_command_must_be_whole, CONSOLE("$ echo 'a\n"),
       "docs/new/page.md:2: the shell cannot parse this command\n");
BLOCKS(a_page_must_run_to_its_end, CONSOLE("$ exit\n$ false\n"),
       "docs/new/page.md:2: `exit` ended the shell\n\n");

Test(checker, an_update_rewrites_only_what_differs_in_the_chosen_page) {
    const char *wrong = CONSOLE("$ echo new\nold\n");
    const char *form = "- Item\n\n  ```console\n  $ echo pid $$\n  pid 1\n  $ seq 9\n  %s\n  ...\n"
                       "  8\n%s  ```\n\nEnd.\n";
    const char *root = small_manual(wrong, textf(form, "0", ""));
    expect_status(run_pages(root, "update", "docs/*/page.md"), 0);
    cr_assert_str_eq(slurp_file(textf("%s/docs/new/page.md", root)), textf(form, "1", "  9\n"));
    cr_assert_str_eq(slurp_file(textf("%s/README.md", root)), wrong);
    expect_problems_printed(run_pages(root, "run", "docs/new/page.md"), "");
    expect_problems_printed(run_pages(root, "run", "docs/old.md"), "docs/old.md: no such page\n");
}

Test(checker, an_update_keeps_a_reworded_line_between_dots) {
    const char *form =
        CONSOLE("$ seq 3; echo 2 errors in all; seq 3\n...\n%s errors in all\n...\n");
    const char *root = small_manual(textf(form, "7"), "");
    expect_status(run_pages(root, "update", NULL), 0);
    cr_assert_str_eq(slurp_file(textf("%s/README.md", root)), textf(form, "2"));
}

Test(checker, broken_links_fail) {
    const char *root = small_manual(
        "[a](docs/new/page.md#the---leaks-option-1) [b](https://example.com/a.md)\n\n"
        "| table |\n|---|\n| [c](docs/new/page.md#gone) |\n\n![d](gone.png) `[e](code.md)`\n",
        "# The `--leaks` option\n# The `--leaks` option\n[f](../..) <img src=\"g.png\"> [h](#h)\n");
    expect_problems_printed(follow_links(root),
                            "README.md:5: no such heading: docs/new/page.md#gone\n"
                            "README.md:7: no such file: gone.png\n"
                            "docs/new/page.md:3: no such file: g.png\n"
                            "docs/new/page.md:3: no such heading: #h\n");
}

Test(checker, a_page_that_nothing_links_to_fails) {
    expect_problems_printed(follow_links(small_manual("", "# Top\n[itself](#top)\n")),
                            "docs/new/page.md:1: no chain of links leads here from README.md\n");
}
