#include "cli/findings/identity.h"

#include "cli/findings/bare_names.h"
#include "cli/findings/fields.h"
#include "common/file_pattern.h"

#include <inttypes.h>
#include <string.h>

enum { FINGERPRINT_NAMES = 2 };

/* 64-bit FNV-1a. Fingerprints are kept in users' files: any change here needs a new version. */
static const uint64_t hash_start = 0xcbf29ce484222325, hash_prime = 0x100000001b3;

static void mix_text(uint64_t *hash, const char *text) {
    do
        *hash = (*hash ^ (unsigned char)*text) * hash_prime;
    while (*text++);
}

static void mix_number(uint64_t *hash, uint64_t number) {
    mix_text(hash, thousands(number).text);
}

/* The compiler makes these for static initialisers, and inlines them only when it optimises. */
static bool is_compiler_glue(const char *name) {
    return strstr(name, "__static_initialization_and_destruction_") == name ||
           strstr(name, "__cxx_global_var_init") == name;
}

static void mix_nearest_names(uint64_t *hash, const json_t *frames) {
    size_t names = 0;
    for (size_t i = 0; i < json_array_size(frames) && names < FINGERPRINT_NAMES; i++) {
        const json_t *frame = json_array_get(frames, i);
        const char *function = field_text(frame, "function");
        if (*field_text(frame, "layer") || is_compiler_glue(function))
            continue;
        mix_text(hash,
                 *function ? bare_name_of(function) : file_name_of(field_text(frame, "module")));
        names++;
    }
}

/* Not by address where there is a name, so that the calls of an unrolled loop are one finding. */
static void mix_places(uint64_t *hash, const json_t *frames) {
    size_t i;
    const json_t *frame;
    json_array_foreach (frames, i, frame) {
        if (field_is(frame, "layer", "startup"))
            continue;
        const char *function = field_text(frame, "function"), *file = field_text(frame, "file");
        const char *module = field_text(frame, "module");
        /* With a line to tell overloads apart, a clone of the function is the same place. */
        if (*function)
            mix_text(hash, *file ? bare_name_of(function) : function);
        mix_text(hash, *file ? file : module);
        mix_number(hash, field_count(frame, "line"));
        if (!*function && !*file && *module)
            mix_number(hash, field_count(frame, "offset"));
    }
}

uint64_t stack_place(const json_t *stack) {
    uint64_t hash = hash_start;
    mix_places(&hash, json_object_get(stack, "frames"));
    return hash;
}

bool stacks_are_one_place(const json_t *one, const json_t *other) {
    return stack_place(one) == stack_place(other);
}

/* An interpreter's frames look alike, whatever it is running. */
static bool is_interpreted(const json_t *frames) {
    size_t i;
    const json_t *frame;
    json_array_foreach (frames, i, frame) {
        if (file_name_matches(field_text(frame, "module"), "python* libpython* libpypy*"))
            return true;
    }
    return false;
}

void identify_finding(json_t *finding, const char *variant) {
    const json_t *stacks = json_object_get(finding, "stacks"), *stack = json_array_get(stacks, 0);
    const json_t *frames = json_object_get(stack, "frames");
    uint64_t common = hash_start;
    mix_text(&common, field_text(finding, "kind"));
    mix_text(&common, field_text(finding, "api"));
    mix_text(&common, field_text(finding, "type"));
    mix_text(&common, bare_name_of(field_text(stack, "call")));

    uint64_t fingerprint = common;
    mix_nearest_names(&fingerprint, frames);
    if (*field_text(finding, "scope") && is_interpreted(frames))
        mix_text(&fingerprint, field_text(finding, "scope"));
    json_object_set_new(finding, "fingerprint", formatted_value("1-%016" PRIx64, fingerprint));

    uint64_t id = common;
    mix_text(&id, variant);
    mix_text(&id, field_text(finding, "scope"));
    mix_places(&id, frames);
    for (size_t i = 1; field_is(json_array_get(stacks, i), "role", "retained"); i++)
        mix_places(&id, json_object_get(json_array_get(stacks, i), "frames"));
    json_object_set_new(finding, "id", formatted_value("%016" PRIx64, id));
}
