/* The HTML page in each browser. The checks are in tests/programs/page/checks_*.py. A browser is
 * slow to start, so a test runs many. With half of them it stays far below the harness's time
 * limit, also on a busy machine. */
/* Programs: formats growth peak */
#include "tests/support/harness.h"

#include <stdlib.h>

static void browse(const char *browser, const char *driver, const char *half) {
    need_file("/usr/lib/python3/dist-packages/selenium", "python3-selenium");
    const char *chosen = getenv("PAGE_CHECKS");
    /* Debian's modules are for Debian's interpreter, and a browser's socket needs a short path. */
    expect_status(
        RUN(.way = BARE, .env = {"TMPDIR=/tmp", textf("PAGE_CHECKS=%s", chosen ? chosen : "")},
            .argv = {"/usr/bin/python3", "-B", source_path("tests/programs/page/browse.py"),
                     browser, driver, half, product_path("handlesan"), build_path("tests")}),
        0);
}

static void in_chromium(const char *half) {
    need_file("/usr/bin/chromedriver", "chromium-driver");
    browse("chromium", "/usr/bin/chromedriver", half);
}

static void in_firefox(const char *half) {
    need_file("/usr/bin/firefox-esr", "firefox-esr");
    need_file(TEST_GECKODRIVER, "micromamba");
    browse("firefox", TEST_GECKODRIVER, half);
}

Test(page, first_half_in_firefox) {
    in_firefox("first");
}

Test(page, second_half_in_firefox) {
    in_firefox("second");
}

Test(page, first_half_in_chromium) {
    in_chromium("first");
}

Test(page, second_half_in_chromium) {
    in_chromium("second");
}
