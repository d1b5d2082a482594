/* The HTML page: one file with the style and scripts of html/, which draw the JSON report. */
#include "cli/output/formats.h"
#include "cli/output/html_badges.h"
#include "cli/output/html_extras.h"
#include "cli/output/json/writer.h"
#include "cli/output/markup.h"
#include "cli/output/text/text.h"
#include "cli/util/embed.h"

#define FILE_TEXT(name) EMBEDDED_FILE("cli/output/html/" name)

extern const char html_style[] __attribute__((visibility("hidden")));
extern const char html_script[] __attribute__((visibility("hidden")));
EMBED(html_style, FILE_TEXT("page.css") FILE_TEXT("finding.css") FILE_TEXT("pictures.css")
                      FILE_TEXT("plots.css"));
/* clang-format off */
EMBED(html_script,
      FILE_TEXT("elements.js")
      FILE_TEXT("pictures.js")
      FILE_TEXT("chart.js")
      FILE_TEXT("plots.js")
      FILE_TEXT("memory.js")
      FILE_TEXT("stacks.js")
      FILE_TEXT("history.js")
      FILE_TEXT("processes.js")
      FILE_TEXT("findings.js")
      FILE_TEXT("suppressed.js")
      FILE_TEXT("list.js")
      FILE_TEXT("filters.js")
      FILE_TEXT("links.js")
      FILE_TEXT("page.js"));
/* clang-format on */

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

/* The page's script replaces the text report. That stays where a server forbids scripts, as Jenkins
 * does. Elsewhere this hides it at once, or the browser would lay out all of it first. */
static const char hide_plain[] =
    "<script>document.documentElement.className = 'scripted';\n"
    "onerror = () => { document.documentElement.className = ''; };</script>\n";

void write_html(FILE *out, const struct report *report) {
    char *summary = markup_summary(report);
    struct page page = {.stream = out};
    fprintf(out, "%s<title>handlesan: ", head);
    markup_put(&page, summary);
    fprintf(out, "</title>\n<style>\n%s</style>\n%s", html_style, hide_plain);
    fputs("<nav><h1>handlesan</h1></nav>\n<header><p id=\"badges\">", out);
    html_put_badges(out, report);
    fputs("</p><p id=\"summary\">", out);
    markup_put(&page, summary);
    free(summary);

    enum { MOST_IN_FULL = 1000 }; /* the full text of 5,000 findings takes 7 MB */
    char *plain =
        text_report(report, (struct text_style){.verbose = report->findings.count <= MOST_IN_FULL});
    fputs("</p></header>\n<main><pre id=\"plain\">", out);
    markup_put(&page, plain);
    fputs("</pre></main>\n", out);
    free(plain);

    fputs("<script type=\"application/json\" id=\"extras\">", out);
    html_put_extras(out, report);
    fputs("</script>\n<script type=\"application/json\" id=\"report\">", out);
    write_embedded_json(out, report);
    fprintf(out, "</script>\n<script type=\"module\">\n%s</script>\n</html>\n", html_script);
}
