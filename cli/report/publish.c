#include "cli/report/publish.h"

#include "cli/fail.h"
#include "cli/options.h"
#include "cli/report/output.h"
#include "cli/report/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool save(const char *format, const char *path, const char *text) {
    int error = output_to_path(path, text);
    if (error)
        complain("cannot write the %s report to %s: %s", format, path, strerror(error));
    return !error;
}

static bool wants_colour(void) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool publish_text(const struct document *document, const struct options *options,
                         const struct edition *edition) {
    char *log = options->log ? path_expand(options->log, &edition->paths) : NULL;
    const char *path = log ? log : edition->fallback_log;
    struct text_style style = {
        .colour = !path && wants_colour(),
        .quiet = options->quiet,
        .verbose = options->verbose,
        .shows_running = edition->shows_running,
        .findings_only = edition->interim,
        .hidden = !path || output_is_stream(path) ? edition->printed : NULL,
    };
    char *text = text_report(document->root, style);
    bool written = true;
    if (log || (path && *text))
        written = save("text", path, text);
    /* Whoever closed standard error did not want the text, so a failure here is none of ours. */
    if (!path || !written)
        output_to_descriptor(STDERR_FILENO, text);
    free(text);
    free(log);
    return written;
}

static bool publish_json(const struct document *document, const struct options *options,
                         const struct edition *edition) {
    if (!options->json)
        return true;
    char *path = path_expand(options->json, &edition->paths);
    bool written = true;
    if (!edition->interim || !output_is_stream(path)) {
        char *json = json_dumps(document->root, JSON_INDENT(1));
        if (!json)
            fail_out_of_memory();
        char *text = xasprintf("%s\n", json);
        written = save("JSON", path, text);
        free(text);
        free(json);
    }
    free(path);
    return written;
}

bool publish(const struct document *document, const struct options *options,
             const struct edition *edition) {
    bool written = publish_text(document, options, edition);
    return publish_json(document, options, edition) && written;
}
