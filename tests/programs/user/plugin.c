/* Annotates with names that are gone once it has been unloaded. */
#include <handlesan.h>

void plugin_make(const char *handle);
void plugin_make(const char *handle) {
    handlesan_created("plugin's runtime", "plugin's type", handle); /* @in_plugin */
}
