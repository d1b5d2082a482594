#include "packaging/describe.h"

#include "cli/options/words.h"

#include <stdlib.h>

/* Hyphens and quotes stay ASCII, so that what is copied from the page works in a shell. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void print_term(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_text(text);
    fputs(after, stdout);
}

static void print_option(const struct option_row *row) {
    if (row->heading)
        printf(".SS %s\n", row->heading);
    char *placeholder = option_placeholder(row);
    print_term(".TP\n\\fB\\-\\-", row->name, "\\fR");
    if (*placeholder)
        print_term(row->implied ? "[=\\fI" : "=\\fI", placeholder, row->implied ? "\\fR]" : "\\fR");
    free(placeholder);
    print_term("\n", row->meaning, ".\n");
    if (row->type == OPTION_LIST) {
        char *words = words_join(row->words, words_all(row->words), ", ");
        print_term("Any of: ", words, ".\n");
        free(words);
    }
    if (row->type == OPTION_NUMBER)
        printf("From %u to %u.\n", row->least, row->most);
    if (row->implied)
        print_term("With no value: ", row->implied, ".\n");
    if (row->preset)
        print_term("Default: ", row->preset, ".\n");
    if (!is_option_of(row, FOR_REPORT))
        puts("Not for \\fBreport\\fR.");
}

void describe_for_man(void) {
    puts(".TH HANDLESAN 1 \"\" \"handlesan " HANDLESAN_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "handlesan \\- find leaked and misused handles of GPU and compiler runtimes\n"
         ".SH SYNOPSIS");
    for (size_t i = 0; i < command_count; i++) {
        printf("\\fBhandlesan %s\\fR ", command_table[i].name);
        print_term("", command_table[i].arguments, "\n.br\n");
    }
    puts("\\fBhandlesan \\-\\-version\\fR\n"
         ".SH DESCRIPTION\n"
         "handlesan is preloaded into an unmodified program, follows every handle, and says\n"
         "which one leaked, was released twice or was used after its end.\n"
         "It follows CUDA, HIP, OpenCL, SYCL, Vulkan, LLVM and the other APIs that\n"
         "\\fB\\-\\-apis\\fR lists, and has not been verified on a GPU.\n"
         "The report goes to standard error.\n"
         "Build the program with \\fB\\-g\\fR for files and lines.\n"
         ".SH COMMANDS");
    for (size_t i = 0; i < command_count; i++) {
        printf(".TP\n.B %s\n", command_table[i].name);
        print_term("", command_table[i].meaning, ".\n");
    }
    puts(".SH OPTIONS");
    FOR_EACH_OPTION(row) {
        print_option(row);
    }
    puts(".PP\n"
         "In a path, \\fB%p\\fR is the process id, \\fB%h\\fR the host, \\fB%r\\fR the MPI or\n"
         "Slurm rank, and \\fB%q{VAR}\\fR the variable VAR.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B HANDLESAN_OPTIONS\n"
         "The same options, as in \\fBjson=out.json:depth=16\\fR. A flag wins over it.\n"
         ".SH EXIT STATUS\n"
         "The program's own if that is not 0 (128+N for signal N), else \\fBexitcode\\fR if the\n"
         "run fails, else 0. It is 125 if handlesan itself fails, 126 if the program cannot run,\n"
         "and 127 if it is not found.\n"
         ".SH FILES\n"
         "These are under the prefix that holds \\fIbin/handlesan\\fR.\n"
         ".TP\n.I lib/handlesan/libhandlesan.so\n"
         "With this in \\fBLD_PRELOAD\\fR, each process reports for itself as it exits.\n"
         ".TP\n.I include/handlesan.h\n"
         "Scopes, checkpoints, and annotations for a program's own handles.\n"
         ".TP\n.I share/doc/handlesan/\n"
         "The manual.\n"
         ".SH SEE ALSO\n"
         ".BR ld.so (8)");
}
