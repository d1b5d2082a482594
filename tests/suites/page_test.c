/* The HTML page in each browser. The checks are in tests/programs/page/checks_*.py. A browser is
 * slow to start, so one test runs them all. */
/* Programs: formats growth peak */
#include "tests/support/harness.h"

#include <stdlib.h>

static void browse(const char *browser, const char *driver) {
    need_file("/usr/lib/python3/dist-packages/selenium", "python3-selenium");
    const char *chosen = getenv("PAGE_CHECKS");
    /* Debian's modules are for Debian's interpreter, and a browser's socket needs a short path. */
    expect_status(
        RUN(.way = BARE, .env = {"TMPDIR=/tmp", textf("PAGE_CHECKS=%s", chosen ? chosen : "")},
            .argv = {"/usr/bin/python3", "-B", source_path("tests/programs/page/browse.py"),
                     browser, driver, product_path("handlesan"), build_path("tests")}),
        0);
}

Test(page, works_in_chromium) {
    need_file("/usr/bin/chromedriver", "chromium-driver");
    browse("chromium", "/usr/bin/chromedriver");
}

Test(page, works_in_firefox) {
    need_file("/usr/bin/firefox-esr", "firefox-esr");
    need_file(TEST_GECKODRIVER, "micromamba");
    browse("firefox", TEST_GECKODRIVER);
}
