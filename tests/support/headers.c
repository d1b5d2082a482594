#include "tests/support/headers.h"

void expect_faults(const struct outcome *outcome, const char *faults) {
    expect_out(outcome, faults);
    expect_status(outcome, *faults ? 1 : 0);
}

const char *rows_replacing(const char *api, const char *name, const char *row) {
    return scratch_file("rows.def",
                        textf("#define %s renamed\n#include \"hooks/%s/rows.def\"\n#undef %s\n%s\n",
                              name, api, name, row));
}

const char *source_replacing(const char *file, const char *text, const char *replacement) {
    const char *whole = slurp_file(source_path(file)), *at = strstr(whole, text);
    cr_assert_not_null(at, "%s has no \"%s\"", file, text);
    return scratch_file(
        "changed.h", textf("%.*s%s%s", (int)(at - whole), whole, replacement, at + strlen(text)));
}
