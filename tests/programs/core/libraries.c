/* A host that loads a library for each kernel, as a JIT's cache does. The libraries are copies of
 * plugin.so, in the working folder. The host itself links no runtime. */
#include "common/protocol.h"
#include "tests/programs/core/toy.h"
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOY FOLDER "/libtoy.so"
#define PLUGIN FOLDER "/plugin.so"

/* Every lookup is made from one place, so that a repeated one is the same to the shim. */
__attribute__((noinline)) static void *look_up(void *library, const char *name) {
    void *volatile found = dlsym(library, name);
    return found;
}
#define CALL(library, function) ((__typeof__(function) *)look_up(library, #function))
toy plugin_create(toy address);
void *plugin_look_up(void *library, const char *name);

static void *open_file(const char *path, int flags) {
    void *library = dlopen(path, flags);
    CHECK(library);
    return library;
}

static void *open_copy(const char *original, size_t number) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "./%s_%zu.so", strcmp(original, TOY) ? "kernel" : "libtoy", number);
    int to = open(path, O_WRONLY | O_CREAT | O_EXCL, S_IRWXU);
    if (to >= 0) {
        int from = open(original, O_RDONLY);
        CHECK(sendfile(to, from, NULL, INT_MAX) > 0 && close(to) == 0 && close(from) == 0);
    }
    return open_file(path, RTLD_LAZY);
}

static void run_kernel(void *library, size_t number, bool releases) {
    toy handle = CALL(library, plugin_create)((toy)(16 * (number + 1)));
    if (releases)
        CALL(library, toyRelease)(handle, TOY_DONE);
}

/* The C library's own function, whose calls the shim does not see. */
#define UNSEEN(function) CALL(open_file("libdl.so.2", RTLD_LAZY), function)

/* --- The list of libraries */

enum { KERNELS = 120, PRIME = 37 };

/* New libraries fill the holes that closed ones have left. The argument is the kernel that leaks,
 * or "all". */
static void scattered(void) {
    open_file(TOY, RTLD_LAZY);
    void *libraries[KERNELS];
    for (size_t i = 0; i < KERNELS; i++)
        libraries[i] = open_copy(PLUGIN, i);
    for (size_t round = 1; round <= 2; round++) {
        __auto_type close_library = round == 1 ? dlclose : UNSEEN(dlclose);
        for (size_t i = 0; i < KERNELS / 2; i++)
            CHECK(close_library(libraries[i * PRIME % KERNELS]) == 0);
        for (size_t i = 0; i < KERNELS / 2; i++)
            libraries[i * PRIME % KERNELS] = open_copy(PLUGIN, 1000 * round + i * PRIME % KERNELS);
    }
    for (size_t i = 0; i < KERNELS; i++)
        run_kernel(libraries[i], i,
                   fixed || (strcmp(arguments[0], "all") != 0 && i != (size_t)atoi(arguments[0])));
}

enum { THREADS = 4, EACH = 8, TURNS = 200 };

/* ThreadSanitizer cannot see the loader's own lock, and would report races inside dlclose. */
static void set_in_loader(bool is_inside) {
#ifdef __SANITIZE_THREAD__
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    CHECK((is_inside ? pthread_mutex_lock : pthread_mutex_unlock)(&lock) == 0);
#else
    (void)is_inside;
#endif
}

static void *load_and_unload(void *argument) {
    size_t first = (uintptr_t)argument * EACH;
    void *libraries[EACH] = {0};
    for (size_t turn = 0; turn < TURNS; turn++) {
        size_t i = turn * 3 % EACH;
        set_in_loader(true);
        CHECK(!libraries[i] || dlclose(libraries[i]) == 0);
        libraries[i] = open_copy(PLUGIN, first + i);
        set_in_loader(false);
        run_kernel(libraries[i], first * TURNS + turn, fixed);
    }
    return NULL;
}

static void threads(void) {
    open_file(TOY, RTLD_LAZY);
    pthread_t all[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&all[i], NULL, load_and_unload, (void *)i) == 0);
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_join(all[i], NULL) == 0);
}

/* The loader moves libtoy.so, which filter.so names, behind the first kernel. The handle that is
 * made before would be torn down if libtoy.so seemed to be unloaded. */
static void reordered(void) {
    void *runtime = open_file(TOY, RTLD_LAZY), *first = open_copy(PLUGIN, 0);
    toy handle = CALL(runtime, toyCreate)((toy)1024);
    void *unneeded = open_copy(PLUGIN, 1);
    CHECK(UNSEEN(dlclose)(unneeded) == 0);
    void *filter = UNSEEN(dlopen)(FOLDER "/filter.so", RTLD_LAZY);
    CHECK(filter);
    run_kernel(filter, 1, fixed);
    CHECK(dlclose(first) == 0);
    run_kernel(open_copy(PLUGIN, 2), 2, fixed);
    CALL(runtime, toyRelease)(handle, TOY_DONE);
}

/* The loader counts a library that it maps and then refuses. */
static void after_a_failure(void) {
    open_file(TOY, RTLD_LAZY);
    void *first = open_copy(PLUGIN, 0);
    CHECK(!dlopen(FOLDER "/unresolved.so", RTLD_NOW));
    run_kernel(open_copy(PLUGIN, 1), 1, fixed);
    run_kernel(first, 0, fixed);
}

static size_t bytes_in_use(void) {
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%zu", &pages) == 1 && fclose(file) == 0);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" JOURNAL_FILE_NAME, getenv(ENV_RUN));
    struct stat journal;
    CHECK(stat(path, &journal) == 0);
    return pages * (size_t)getpagesize() + (size_t)journal.st_size;
}

static void reloads(void) {
    enum { WARM_UP = 1000, RELOADS = 3000 };
    open_file(TOY, RTLD_LAZY);
    size_t before = 0;
    for (size_t turn = 0; turn < WARM_UP + RELOADS; turn++) {
        before = turn == WARM_UP ? bytes_in_use() : before;
        void *library = open_file(PLUGIN, RTLD_LAZY);
        run_kernel(library, 0, true);
        CHECK(dlclose(library) == 0);
    }
    printf("%zu bytes more\n", bytes_in_use() - before);
}

/* --- Lookups that are repeated */

static __typeof__(look_up) *shown_look_up = look_up;

static void show_lookup(void *library, const char *name) {
    for (int turn = 0; turn < 3; turn++) {
        if (turn == 2)
            look_up(RTLD_DEFAULT, "leaves_an_error_pending");
        errno = EDOM;
        void *found = shown_look_up(library, name);
        int error = errno;
        const char *message = dlerror();
        printf("%s %d %d %s\n", name, found != NULL, error, message ? message : "-");
    }
}

static void show_lookups(void *library) {
    static const char *const names[] = {"toyCreate", "toyCreateX", "toyCreat", "toy_serial",
                                        "none"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        show_lookup(library, names[i]);
        show_lookup(RTLD_DEFAULT, names[i]);
        show_lookup(RTLD_NEXT, names[i]);
    }
}

static void answers(void) {
    void *runtime = open_file(TOY, RTLD_LAZY);
    /* RTLD_DEFAULT finds a local runtime for the plugin that needs it, and not for the host. */
    __auto_type from_plugin = CALL(open_file(PLUGIN, RTLD_LAZY), plugin_look_up);
    for (int is_global = 0; is_global <= 1; is_global++) {
        shown_look_up = look_up;
        show_lookups(runtime);
        shown_look_up = from_plugin;
        show_lookups(runtime);
        open_file(TOY, RTLD_LAZY | RTLD_GLOBAL);
    }
    run_kernel(open_copy(PLUGIN, 0), 0, true);
}

/* Nothing is loaded, and no wrapper of the shim's is called, as the runtime becomes global. */
static void made_global(void) {
    __auto_type open_unseen = UNSEEN(dlopen);
    void *runtime = open_file(TOY, RTLD_LAZY);
    CHECK(!look_up(RTLD_DEFAULT, "toyCreate") && !look_up(RTLD_DEFAULT, "toyCreate"));
    CHECK(open_unseen(TOY, RTLD_LAZY | RTLD_GLOBAL));
    toy handle = CALL(RTLD_DEFAULT, toyCreate)((toy)16);
    if (fixed)
        CALL(runtime, toyRelease)(handle, TOY_DONE);
}

/* The second copy gets the handle of the first, if malloc can give that, but not its address. */
static void replaced(void) {
    for (size_t number = 0; number < 8; number++) {
        void *runtime = open_copy(TOY, number);
        toy handle = CALL(runtime, toyCreate)((toy)(16 * (number + 1)));
        CALL(runtime, toyRelease)(handle, TOY_DONE);
        Dl_info place;
        CHECK(dladdr(look_up(runtime, "toy_serial"), &place) && dlclose(runtime) == 0);
        CHECK(mmap(place.dli_fbase, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
              place.dli_fbase);
    }
}

/* --- Work to count the instructions of: KERNELS LOOKUPS NAME */

static void work(void) {
    void *library = open_file(TOY, RTLD_LAZY);
    for (size_t i = 0; i < (size_t)atoi(arguments[0]); i++)
        run_kernel(library = open_copy(PLUGIN, i), i, true);
    for (int i = atoi(arguments[1]); i > 0; i--)
        look_up(library, arguments[2]);
}

MAIN(CASE(scattered), CASE(threads), CASE(reordered), CASE(after_a_failure), CASE(reloads),
     CASE(answers), CASE(made_global), CASE(replaced), CASE(work))
