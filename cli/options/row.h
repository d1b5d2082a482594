/* One row of the option table: the option's name, its type, and where its value is stored. */
#ifndef HANDLESAN_OPTIONS_ROW_H
#define HANDLESAN_OPTIONS_ROW_H

#include "cli/options/values.h"

/* Each comment starts with the C type of the member that holds the value. */
enum option_type {
    OPTION_SWITCH,   /* bool */
    OPTION_NUMBER,   /* unsigned, from `least` to `most` */
    OPTION_PERIOD,   /* unsigned: at most `most` milliseconds, given in seconds; 0 if unset */
    OPTION_CHOICE,   /* unsigned: the index of one of `words` */
    OPTION_LIST,     /* word_set */
    OPTION_OUTPUT,   /* char *: the pattern of a file to write */
    OPTION_FOLDER,   /* char *: the pattern of a folder */
    OPTION_CALL,     /* char *: the name of a hooked function */
    OPTION_INPUT,    /* char *: the pattern of a file to read */
    OPTION_INPUTS,   /* struct texts: one such pattern for each time that it is given */
    OPTION_PATTERNS, /* struct texts, with the syntax of a suppression's pattern */
    OPTION_GLOBS,    /* struct texts */
};

struct option_row {
    const char *name;
    const char *meaning;
    enum option_type type;
    bool run_only;       /* `report` has no use for it */
    bool for_program;    /* `run` passes it on to the checked processes */
    size_t member;       /* its offset in `struct options` */
    const char *preset;  /* the default, as a user would write it; NULL for none */
    const char *implied; /* the value if none is given; then only `=` can give one */
    unsigned least, most;
    const struct vocabulary *words;
    const char *opposite; /* a switch that turning this one on turns off */
    const char *heading;  /* in help, for this row and those up to the next heading */
};

/* The member of `options` that holds the row's value. `type` must be the one for `row->type`. */
#define OPTION_MEMBER(options, row, type) (*(type *)((char *)(options) + (row)->member))

/* Whether the value is one path pattern. */
bool option_holds_path(const struct option_row *row);
/* Whether the value is a `struct texts`, to which each use of the option adds. */
bool option_is_repeatable(const struct option_row *row);

/* The pattern that `options` holds for a row that holds a path, or NULL. */
const char *option_path(const struct options *options, const struct option_row *row);

/* What stands for the value in help: "FILE", "all|repeated". The caller frees it. */
char *option_placeholder(const struct option_row *row);

#endif
