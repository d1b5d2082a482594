/* A row whose name lacks its API's prefix, or repeats another's, is listed but never bound. */
#include "tests/support/harness.h"

#include <stdlib.h>

/* PI's rows are bound by their place in a plugin's table. */
static bool is_in_a_slot(const char *name) {
    const char *slot = textf("SLOT(%s)", name);
    return strstr(slurp_file(source_path("hooks/pi/slots_9.def")), slot) ||
           strstr(slurp_file(source_path("hooks/pi/slots_15.def")), slot);
}

Test(late_catalog, every_row_can_be_bound) {
    const struct outcome *outcome =
        RUN(.way = BARE, .argv = {"/bin/true"},
            .env = {textf("LD_PRELOAD=%s", build_path("tests/late/libunbound.so"))});
    long rows = 0;
    char *rest = textf("%s", outcome->out);
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        if (strncmp(line, "rows ", 5) == 0)
            rows = strtol(line + 5, NULL, 10);
        else
            EXPECT(outcome, strncmp(line, "pi ", 3) == 0 && is_in_a_slot(line + 3),
                   "no symbol reaches the row %s", line);
    }
    EXPECT(outcome, rows > 0, "expected a count of rows");
}
