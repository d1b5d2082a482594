/* An old code base with several faults. Each argument is a step, so a test chooses their order. */
#include <handlesan.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char objects[256];
static size_t used;
static bool fixed;

static char *make(const char *type) {
    char *handle = &objects[used++];
    handlesan_created("legacy", type, handle);
    return handle;
}

static void drop(const char *type, const char *handle) {
    handlesan_released("legacy", type, handle);
}

static void keep(const char *type, const char *handle) {
    if (fixed)
        drop(type, handle);
}

static void shader_pool_get(void) {
    keep("shader", make("shader"));
}

static void warm_up(void) {
    shader_pool_get();
}

static void upload(void) {
    keep("device memory", make("device memory"));
}

static void strange(void) {
    static const char type[] = "a*b\n# \"c\" max=1 \xff\x1b";
    keep(type, make(type));
}

static void drop_twice(void) {
    const char *handle = make("queue");
    drop("queue", handle);
    if (!fixed)
        drop("queue", handle);
    puts("went on");
    fflush(stdout);
}

static void outlive(void) {
    handlesan_scope_begin("frame");
    const char *handle = make("fence");
    keep("fence", handle);
    handlesan_scope_end();
    if (!fixed)
        drop("fence", handle);
}

static void leave_folder(void) {
    if (chdir("/") != 0)
        abort();
}

static void cut_short(void) {
    _exit(0);
}

static const struct {
    const char *name;
    void (*run)(void);
} steps[] = {{"pool", shader_pool_get}, {"warm", warm_up},     {"upload", upload},
             {"strange", strange},      {"twice", drop_twice}, {"outlive", outlive},
             {"chdir", leave_folder},   {"_exit", cut_short}};

/* After the step "child", the rest are those of a new program. */
static int run_child(char **argv, int at) {
    pid_t child = fork();
    if (child == 0) {
        argv[at] = argv[0];
        execv(argv[0], argv + at);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
                                                                    : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    fixed = strcmp(argv[argc - 1], "fixed") == 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "child") == 0)
            return run_child(argv, i);
        for (size_t j = 0; j < sizeof steps / sizeof *steps; j++) {
            if (strcmp(argv[i], steps[j].name) == 0)
                steps[j].run();
        }
    }
    return 0;
}
