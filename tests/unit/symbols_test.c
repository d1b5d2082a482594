/* Stacks recorded by real programs. Each is compared as text: "function@marker" for each frame up
 * to main, where the marker is the one on the frame's source line. */
/* Programs: symbols */
#include "cli/symbols/build_id.h"
#include "cli/symbols/elf_file.h"
#include "cli/symbols/symbol_table.h"
#include "cli/symbols/symbols.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
/* The command lines are the tests' own. */
#define SHELL(...) cr_assert_eq(system(textf(__VA_ARGS__)), 0) /* NOLINT(cert-env33-c) */

static const char *const VARIANTS[] = {"gcc",       "gcc-dwarf4", "gcc-lto",
                                       "gcc-split", "clang",      "clang-dwarf4",
                                       "clang-lto", "gcc-O0",     "clang-O0"};
enum { BEFORE_CLANG_LTO = 6, OPTIMISED = 7 };
static const char INLINED_STACK[] = "inner@inner middle@middle inlined@inlined main@main";

struct recording {
    struct symbols_address addresses[64];
    size_t count;
};

static const char *fixture(const char *name) {
    return test_program(textf("symbols/%s", name));
}

static const char *build_id_of(const char *path) {
    struct elf_file file;
    cr_assert(elf_file_open(&file, path), "%s", path);
    const char *build_id = elf_build_id(file.elf);
    elf_file_close(&file);
    return build_id;
}

static struct recording record(const char *program, const char *way) {
    const char *output = textf("%s/stack", scratch_folder());
    SHELL("'%s' %s >'%s'", program, way, output);
    struct recording recording = {0};
    for (char *line = strtok(slurp_file(output), "\n"); line; line = strtok(NULL, "\n")) {
        char *path;
        uint64_t offset = strtoull(line, &path, 16);
        recording.addresses[recording.count++] =
            (struct symbols_address){path + 1, build_id_of(path + 1), offset};
    }
    cr_assert_gt(recording.count, 0);
    return recording;
}

static struct symbols_stack resolve(struct symbols *symbols, const struct recording *recording) {
    return symbols_resolve(symbols, "probe", recording->addresses, recording->count);
}

static const char *marker_of(const struct symbols_frame *frame) {
    if (!frame->line)
        return "";
    char *rest = slurp_file(frame->file), *line = NULL;
    for (unsigned i = 0; i < frame->line; i++)
        line = strsep(&rest, "\n");
    const char *marker = line ? strchr(line, '@') : NULL;
    return marker ? textf("%.*s", (int)strcspn(marker, " "), marker) : textf(":%u", frame->line);
}

static const char *describe(struct symbols *symbols, const struct recording *recording) {
    struct symbols_stack stack = resolve(symbols, recording);
    const char *text = "";
    for (size_t i = 0; i < stack.count && !strstr(stack.frames[i].module, "/libc.so"); i++)
        text =
            textf("%s%s%s%s", text, i ? " " : "", stack.frames[i].bare ? stack.frames[i].bare : "?",
                  marker_of(&stack.frames[i]));
    free(stack.frames);
    return text;
}

static void expect_stack(const struct recording *recording, const char *root, const char *wanted) {
    struct symbols *symbols = symbols_open();
    if (root)
        symbols_set_debug_root(symbols, root);
    const char *program = recording->addresses[recording->count - 1].module;
    for (int pass = 0; pass < 2; pass++) { /* the second comes from the caches */
        const char *got = describe(symbols, recording);
        cr_expect_str_eq(got, wanted, "%s:\n   got %s\nwanted %s", program, got, wanted);
    }
    symbols_close(symbols);
}

static void expect_in_variants(size_t count, const char *program, const char *way,
                               const char *wanted) {
    for (size_t i = 0; i < count; i++) {
        struct recording recording = record(fixture(textf("%s-%s", program, VARIANTS[i])), way);
        expect_stack(&recording, NULL, wanted);
    }
}

#define EVERYWHERE(way, wanted)                                                                    \
    Test(symbols, way) {                                                                           \
        expect_in_variants(COUNT(VARIANTS), "calls", #way, wanted);                                \
    }
#define WHEN_OPTIMISED(way, wanted)                                                                \
    Test(symbols, way) {                                                                           \
        expect_in_variants(OPTIMISED, "calls", #way, wanted);                                      \
    }

EVERYWHERE(inlined, INLINED_STACK)
EVERYWHERE(drop, "drop@drop main@main")
EVERYWHERE(chain, "drop@drop chain@chain main@main")
EVERYWHERE(inlined_jump, "inner@inner inlined_jump@inlined_jump main@main")
EVERYWHERE(to_frame, "inner@inner middle@middle inlined@inlined to_frame@to_frame main@main")
EVERYWHERE(one_way, "drop@drop one_way@one_way main@main")
EVERYWHERE(clone_of, "clone_of@clone_of main@main")
EVERYWHERE(calls_split, "split@split calls_split@calls_split main@main")
WHEN_OPTIMISED(library_entry, "library_inner@inner library_entry@entry main@main")
WHEN_OPTIMISED(ambiguous, "main@main")
WHEN_OPTIMISED(unsure, "unsure main@main")
WHEN_OPTIMISED(indirect, "indirect main@main")

/* With LTO, clang 14 records no target for a call into another unit. */
Test(symbols, other_unit) {
    expect_in_variants(BEFORE_CLANG_LTO, "calls", "other_unit",
                       "drop@namesake other_unit@other main@main");
}

Test(symbols, cpp_names_are_the_same_in_every_build) {
    expect_in_variants(COUNT(VARIANTS), "scopes", "",
                       "(anonymous namespace)::Hidden::~Hidden@destructor gpu::local@local "
                       "gpu::Queue::operator<<::{lambda}::operator()@lambda gpu::apply@apply "
                       "gpu::Queue::operator<<@operator gpu::submit@submit main@main");
}

Test(symbols, frames_say_where_they_come_from) {
    struct recording recording = record(fixture("calls-gcc"), "inlined_jump");
    struct symbols *symbols = symbols_open();
    struct symbols_frame *frames = resolve(symbols, &recording).frames;
    cr_expect_eq(frames[0].origin, SYMBOLS_INLINED);
    cr_expect_eq(frames[1].origin, SYMBOLS_TAIL_CALL);
    cr_expect_eq(frames[2].origin, SYMBOLS_RECORDED);
    cr_expect_eq(frames[2].offset, recording.addresses[0].offset);
    cr_expect_str_eq(frames[2].build_id, recording.addresses[0].build_id);
    cr_expect_str_eq(frames[2].file, source_path("tests/programs/symbols/calls.c"));
    cr_expect_eq(frames[1].address, 0);
    cr_expect_eq(frames[3].address, 1);
    cr_expect_str_eq(symbols_function_at(symbols, &recording.addresses[0]).function, "main");
}

Test(symbols, no_tail_call_without_a_callee) {
    struct recording recording = record(fixture("calls-gcc"), "drop");
    cr_expect_eq(symbols_resolve(symbols_open(), NULL, recording.addresses, 1).count, 1);
}

Test(symbols, generated_code_keeps_its_address) {
    struct symbols_address address = {.offset = 0x7f0012345678};
    struct symbols_stack stack = symbols_resolve(symbols_open(), "probe", &address, 1);
    cr_assert_eq(stack.count, 1);
    cr_expect_eq(stack.frames[0].offset, address.offset);
    cr_expect(!stack.frames[0].function && !stack.frames[0].module);
}

Test(symbols, discarded_code_lends_no_name_or_line) {
    struct recording recording = record(fixture("discarded"), "");
    expect_stack(&recording, NULL, "main");
}

/* A copy of a program, as FOLDER/app, for a test to take apart after it has run. */
struct copy {
    const char *folder, *app, *root;
    struct recording recording;
};

static struct copy run_copy(const char *name) {
    struct copy copy = {.folder = scratch_folder(), .root = scratch_folder()};
    copy.app = textf("%s/app", copy.folder);
    SHELL("cp '%s' '%s'", fixture(name), copy.app);
    copy.recording = record(copy.app, "inlined");
    return copy;
}

#define CHANGE(copy, ...) SHELL("cd '%s' && %s", (copy).folder, textf(__VA_ARGS__))
#define SEPARATE                                                                                   \
    "objcopy --only-keep-debug app app.debug && strip app && "                                     \
    "objcopy --add-gnu-debuglink=app.debug app"

static void expect_copy(const struct copy *copy, const char *wanted, enum symbols_state state) {
    expect_stack(&copy->recording, copy->root, wanted);
    struct symbols *symbols = symbols_open();
    symbols_set_debug_root(symbols, copy->root);
    cr_expect_eq(symbols_module_state(symbols, copy->app, copy->recording.addresses[0].build_id),
                 state);
    symbols_close(symbols);
}

Test(symbols, stripped_code_falls_back_to_symbols_then_offsets) {
    struct copy copy = run_copy("calls-gcc");
    CHANGE(copy, "strip -g app");
    expect_copy(&copy, "inlined main", SYMBOLS_FOUND);
    CHANGE(copy, "strip -N inlined app"); /* the symbol before it must not take over */
    expect_copy(&copy, "? main", SYMBOLS_FOUND);
    CHANGE(copy, "strip app");
    expect_copy(&copy, "? ?", SYMBOLS_FOUND);
}

Test(symbols, a_stripped_library_keeps_its_exported_names) {
    const char *folder = scratch_folder();
    SHELL("strip -o '%s/libentry.so' '%s'", folder, fixture("libentry.so"));
    SHELL("cd '%s' && nm -D libentry.so | grep library_entry >offset", folder);
    struct symbols_address entry = {textf("%s/libentry.so", folder),
                                    build_id_of(fixture("libentry.so")),
                                    strtoull(slurp_file(textf("%s/offset", folder)), NULL, 16)};
    cr_expect_str_eq(symbols_function_at(symbols_open(), &entry).function, "library_entry");
}

/* The C library has many aliases, of which both ways must choose the same. */
Test(symbols, the_first_searches_agree_with_the_index) {
    Dl_info libc;
    cr_assert(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &libc));
    struct elf_file file;
    cr_assert(elf_file_open(&file, libc.dli_fname));
    struct symbol_table indexed = {0};
    symbol_table_read(&indexed, file.elf);
    cr_assert_gt(symbol_table_named(&indexed, "gnu_get_libc_version", &(const struct symbol *){0}),
                 0);
    list_each (span, &indexed.functions->spans.list) {
        struct symbol_table fresh = {0};
        symbol_table_read(&fresh, file.elf);
        const uint64_t edges[] = {span->low - 1, span->low, span->high - 1, span->high};
        for (size_t i = 0; i < COUNT(edges); i++) {
            const struct symbol *got = symbol_table_at(&fresh, edges[i]);
            const struct symbol *wanted = symbol_table_at(&indexed, edges[i]);
            if (strcmp(got ? got->name : "", wanted ? wanted->name : "") != 0 || fresh.functions)
                cr_assert_fail("at %#llx", (unsigned long long)edges[i]);
        }
        symbol_table_free(&fresh);
    }
    symbol_table_free(&indexed);
    elf_file_close(&file);
}

Test(symbols, debug_links_are_followed) {
    const char *const programs[] = {"calls-gcc", "calls-no-id"};
    for (size_t i = 0; i < COUNT(programs); i++) {
        struct copy copy = run_copy(programs[i]);
        CHANGE(copy, SEPARATE);
        expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
        CHANGE(copy, "mkdir .debug && mv app.debug .debug");
        expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
        const char *installed = textf("%s%s", copy.root, realpath(copy.folder, NULL));
        CHANGE(copy, "mkdir -p '%s' && mv .debug/app.debug '%s'", installed, installed);
        expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
        CHANGE(copy, "cp '%s' '%s/app.debug'", fixture("calls-gcc-O0"), installed);
        expect_copy(&copy, "? ?", SYMBOLS_FOUND);
    }
}

Test(symbols, a_build_id_finds_the_debug_file_even_of_a_deleted_program) {
    struct copy copy = run_copy("calls-gcc");
    const char *id = copy.recording.addresses[0].build_id;
    const char *folder = textf("%s/.build-id/%.2s", copy.root, id);
    CHANGE(copy, SEPARATE " && mkdir -p '%s' && mv app.debug '%s/%s.debug'", folder, folder,
           id + 2);
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
    CHANGE(copy, "rm app");
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
}

Test(symbols, dwz_files_are_joined) {
    need_file("/usr/bin/dwz", "dwz");
    struct copy copy = run_copy("calls-gcc");
    CHANGE(copy, "cp app twin && dwz -m shared -M shared app twin && test -s shared");
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
    struct recording jumps = record(copy.app, "other_unit");
    expect_stack(&jumps, copy.root, "drop@namesake other_unit@other main@main");
    CHANGE(copy, "cp '%s' shared", fixture("calls-gcc-O0"));
    expect_copy(&copy, "inlined main", SYMBOLS_FOUND);
}

Test(symbols, sections_that_zstd_compressed_are_read) {
    need_file("/usr/bin/dwz", "dwz");
#define ZSTD "objcopy --compress-debug-sections=zstd "
    const char *const changes[] = {
        ZSTD "app && readelf -t app | grep -q ZSTD",
        SEPARATE " && " ZSTD "app.debug",
        "cp app twin && dwz -m shared -M shared app twin && " ZSTD "app && " ZSTD "shared",
    };
    for (size_t i = 0; i < COUNT(changes); i++) {
        struct copy copy = run_copy("calls-gcc");
        CHANGE(copy, "%s", changes[i]);
        expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
    }
}

Test(symbols, minidebuginfo_names_a_stripped_program) {
    need_file("/usr/bin/xz", "xz-utils");
    struct copy copy = run_copy("calls-gcc");
    CHANGE(copy, "objcopy --only-keep-debug app mini && strip -g mini && xz mini && strip app && "
                 "objcopy --add-section .gnu_debugdata=mini.xz app");
    expect_copy(&copy, "inlined main", SYMBOLS_FOUND);
}

Test(symbols, a_build_id_of_one_byte_is_recognised) {
    struct copy copy = run_copy("calls-short-id");
    cr_assert_str_eq(copy.recording.addresses[0].build_id, "ab");
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
    cr_expect_eq(symbols_module_state(symbols_open(), copy.app, "ac"), SYMBOLS_CHANGED);
    CHANGE(copy, SEPARATE);
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
}

/* A file:// URL makes a folder serve as a debuginfod server. */
Test(symbols, debuginfod_is_never_asked) {
    struct copy copy = run_copy("calls-gcc");
    const char *served = textf("server/buildid/%s", copy.recording.addresses[0].build_id);
    CHANGE(copy, "mkdir -p %s && cp app %s/debuginfo && cp app %s/executable && strip app", served,
           served, served);
    setenv("DEBUGINFOD_URLS", textf("file://%s/server", copy.folder), 1);
    setenv("DEBUGINFOD_CACHE_PATH", textf("%s/cache", copy.folder), 1);
    expect_copy(&copy, "? ?", SYMBOLS_FOUND);
    CHANGE(copy, "rm app");
    expect_copy(&copy, "? ?", SYMBOLS_MISSING);
    cr_expect_not(file_exists(textf("%s/cache", copy.folder)));
}

Test(symbols, a_debug_file_is_not_taken_by_its_name_alone) {
    struct copy copy = run_copy("calls-no-id");
    CHANGE(copy, "strip app && cp '%s' app.debug", fixture("calls-gcc-O0"));
    expect_copy(&copy, "? ?", SYMBOLS_FOUND);
}

Test(symbols, a_fifo_in_place_of_a_debug_file_is_passed_over, .timeout = 60) {
    struct copy copy = run_copy("calls-gcc");
    const char *id = copy.recording.addresses[0].build_id;
    const char *folder = textf("%s/.build-id/%.2s", copy.root, id);
    CHANGE(copy, SEPARATE " && mkdir -p .debug '%s' && mv app.debug .debug", folder);
    CHANGE(copy, "mkfifo app.debug '%s/%s.debug'", folder, id + 2);
    expect_copy(&copy, INLINED_STACK, SYMBOLS_FOUND);
}

static size_t open_descriptors(void) {
    glob_t found;
    cr_assert_eq(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

Test(symbols, a_module_holds_no_descriptor) {
    struct copy copy = run_copy("calls-gcc");
    CHANGE(copy, SEPARATE);
    size_t before = open_descriptors();
    struct symbols *symbols = symbols_open();
    cr_expect_str_eq(describe(symbols, &copy.recording), INLINED_STACK);
    cr_expect_eq(open_descriptors(), before);
    symbols_close(symbols);
}

Test(symbols, another_file_gives_no_names) {
    struct copy copy = run_copy("calls-gcc");
    CHANGE(copy, "cp '%s' app", fixture("calls-gcc-O0"));
    expect_copy(&copy, "? ?", SYMBOLS_CHANGED);
    CHANGE(copy, "echo text >app");
    expect_copy(&copy, "? ?", SYMBOLS_MISSING);
    CHANGE(copy, "rm app");
    expect_copy(&copy, "? ?", SYMBOLS_MISSING);
    CHANGE(copy, "mkfifo app");
    expect_copy(&copy, "? ?", SYMBOLS_MISSING);
}

Test(symbols, a_damaged_file_still_gives_every_frame) {
    struct copy copy = run_copy("calls-gcc");
    unsigned seed = 1;
    for (int round = 0; round < 100; round++) {
        FILE *file = fopen(copy.app, "r+");
        cr_assert(file && fseek(file, 0, SEEK_END) == 0);
        long size = ftell(file);
        fseek(file, size / 2 + rand_r(&seed) % (size / 2), SEEK_SET); /* where the DWARF is */
        fputc(rand_r(&seed), file);
        fclose(file);
        struct symbols *symbols = symbols_open();
        struct symbols_stack stack = resolve(symbols, &copy.recording);
        cr_assert_geq(stack.count, copy.recording.count);
        free(stack.frames);
        symbols_close(symbols);
    }
}
