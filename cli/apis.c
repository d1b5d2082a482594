#include "cli/apis.h"

#include "cli/effect_text.h"
#include "cli/shim_catalog.h"
#include "cli/symbols/symbols.h"

#include <stdlib.h>

enum { API_WIDTH = 6, NAME_WIDTH = 44 };

size_t apis_print(FILE *out, word_set apis) {
    size_t printed = 0;
    struct catalog_function function;
    for (size_t i = 0; shim_catalog_function(i, &function); i++) {
        if (!options_track_api(&(struct options){.apis = apis}, function.api))
            continue;
        char *name = symbols_demangle(function.name), *effect = effect_text(&function);
        fprintf(out, "%-*s  %-*s  %s\n", API_WIDTH, function.api, NAME_WIDTH, name, effect);
        free(effect);
        free(name);
        printed++;
    }
    return printed;
}
