#include "cli/options/help.h"

#include "cli/options/table.h"
#include "cli/util/fail.h"
#include "common/protocol.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 6, WIDTH = 80 };

/* Prints indented lines of at most WIDTH columns, broken at spaces. */
static void print_wrapped(FILE *out, const char *text) {
    while (*text) {
        size_t length = strlen(text);
        if (length > WIDTH - INDENT) {
            const char *space = memrchr(text, ' ', WIDTH - INDENT + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        fprintf(out, "%*s%.*s\n", INDENT, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static void print_words(FILE *out, const struct vocabulary *vocabulary) {
    char *words = words_join(vocabulary, words_all(vocabulary), ", ");
    char *text = xasprintf("any of: %s", words);
    print_wrapped(out, text);
    free(text);
    free(words);
}

static void print_option(FILE *out, const struct option_row *row) {
    if (row->heading)
        fprintf(out, "\n%s:\n", row->heading);
    char *placeholder = option_placeholder(row);
    if (row->implied)
        fprintf(out, "  --%s[=%s]  (%s if left out)", row->name, placeholder, row->implied);
    else
        fprintf(out, "  --%s%s%s", row->name, *placeholder ? "=" : "", placeholder);
    free(placeholder);
    if (row->type == OPTION_NUMBER)
        fprintf(out, "  (%u to %u)", row->least, row->most);
    if (row->preset)
        fprintf(out, "  (default: %s)", row->preset);
    if (row->run_only)
        fputs("  (run only)", out);
    fputc('\n', out);
    print_wrapped(out, row->meaning);
    if (row->type == OPTION_LIST)
        print_words(out, row->words);
}

void help_print(FILE *out) {
    fputs("Usage: handlesan run [options] [--] PROGRAM [ARGUMENT...]\n"
          "       handlesan ctest [options] [--] PROGRAM [ARGUMENT...]\n"
          "       handlesan report [options] DIR|FILE...\n"
          "       handlesan apis [API...]\n"
          "       handlesan suppressions\n"
          "       handlesan help | --version\n"
          "\n"
          "Finds leaked and misused handles of GPU and compiler runtimes, such as buffers,\n"
          "events and contexts. The program needs no change; build it with -g for lines.\n"
          "\n"
          "  run           checks a program and its children, and reports when it ends\n"
          "  ctest         the same, but a failure is SIGABRT, which CTest cannot excuse\n"
          "  report        merges saved JSON reports, or reports on a --ledger folder\n"
          "  apis          lists the runtime functions that are tracked, and their effects\n"
          "  suppressions  prints the default suppressions, with their reasons\n"
          "\n"
          "Examples:\n"
          "  handlesan run ./app input.dat\n"
          "  handlesan run --html=report.html python3 train.py\n"
          "  handlesan run --baseline=known.txt --update-baseline ./app    # once\n"
          "  handlesan run --baseline=known.txt ./app      # only what is new fails\n",
          out);
    for (size_t i = 0; i < option_count; i++)
        print_option(out, &option_table[i]);
    fputs("\nA LIST has commas between its words. " ENV_OPTIONS " takes the same options,\n"
          "as in json=out.json:depth=16, and a flag wins over it. In a path, %p is the\n"
          "process id, %h the host, %r the MPI or Slurm rank, and %q{VAR} the variable VAR.\n"
          "\n"
          "Exit status:\n"
          "  the program's own, if that is not 0 (128+N for signal N)\n"
          "  23, or --exitcode, if the run fails; else 0\n"
          "  125 if handlesan itself fails\n"
          "  126 if the program cannot run, and 127 if it is not found\n",
          out);
}
