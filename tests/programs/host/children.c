/* Each way of starting a child. The child leaks one context unless it is fixed, and the parent
 * prints the status that it saw. */
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static char *empty_environment[] = {NULL};

static void child(void) {
    LLVMContextRef context = LLVMContextCreate(); /* @child */
    if (fixed)
        LLVMContextDispose(context);
}

#define CHILD_ARGV ((char *[]){self, "child", fixed ? "fixed" : NULL, NULL})

static const char *child_command(void) {
    static char command[4096];
    snprintf(command, sizeof command, "'%s' child %s", self, fixed ? "fixed" : "");
    return command;
}

static void show_status(int status) {
    CHECK(WIFEXITED(status));
    printf("child ended with %d\n", WEXITSTATUS(status));
}

static int wait_for(pid_t pid) {
    int status = 0;
    CHECK(pid > 0 && waitpid(pid, &status, 0) == pid);
    return status;
}

/* Runs `body` in a forked child, while the parent holds a context. */
static void in_fork(void (*body)(LLVMContextRef inherited)) {
    LLVMContextRef context = LLVMContextCreate();
    pid_t pid = fork();
    if (pid == 0) {
        body(context);
        exit(0);
    }
    show_status(wait_for(pid));
    LLVMContextDispose(context);
}

static void make_own(LLVMContextRef inherited) {
    (void)inherited;
    child();
}

static void use_inherited(LLVMContextRef inherited) {
    LLVMDisposeModule(LLVMModuleCreateWithNameInContext("module", inherited));
}

static void by_fork(void) {
    in_fork(make_own);
}

static void inherits(void) {
    in_fork(use_inherited);
}

static void both_dispose(void) {
    in_fork(LLVMContextDispose);
}

/* The child's dispose must not count for the parent's copy. */
static void only_child_disposes(void) {
    LLVMContextRef context = LLVMContextCreate(); /* @parent */
    pid_t pid = fork();
    if (pid == 0) {
        LLVMContextDispose(context);
        exit(0);
    }
    show_status(wait_for(pid));
    if (fixed)
        LLVMContextDispose(context);
}

static void by_vfork(void) {
    LLVMContextRef context = LLVMContextCreate();
    char **argv = CHILD_ARGV;
    pid_t pid = vfork();
    if (pid == 0) {
        execv(self, argv);
        _exit(STATUS_BROKEN_TEST);
    }
    show_status(wait_for(pid));
    LLVMContextDispose(context);
}

static void spawn_with(char **environment) {
    pid_t pid = 0;
    CHECK(posix_spawn(&pid, self, NULL, NULL, CHILD_ARGV, environment) == 0);
    show_status(wait_for(pid));
}

static void by_spawn(void) {
    spawn_with(environ);
}

static void by_spawn_emptied(void) {
    spawn_with(empty_environment);
}

static void by_execve_emptied(void) {
    pid_t pid = fork();
    if (pid == 0) {
        execve(self, CHILD_ARGV, empty_environment);
        _exit(STATUS_BROKEN_TEST);
    }
    show_status(wait_for(pid));
}

static void by_execl_after_clearenv(void) {
    clearenv();
    pid_t pid = fork();
    if (pid == 0) {
        execl(self, self, "child", fixed ? "fixed" : NULL, NULL);
        _exit(STATUS_BROKEN_TEST);
    }
    show_status(wait_for(pid));
}

static void by_system(void) {
    show_status(system(child_command()));
}

static void by_system_after_clearenv(void) {
    clearenv();
    by_system();
}

static void by_popen(void) {
    FILE *pipe = popen(child_command(), "r");
    CHECK(pipe);
    show_status(pclose(pipe));
}

static atomic_bool stop_churning;

static void use_a_buffer(void) {
    LLVMDisposeMemoryBuffer(LLVMCreateMemoryBufferWithMemoryRangeCopy("x", 1, "name"));
}

static void *churn(void *unused) {
    while (!stop_churning)
        use_a_buffer();
    return unused;
}

/* A lock that another thread held at the fork would hang the child. */
static void fork_among_threads(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    for (int i = 0; i < 20; i++) {
        pid_t pid = fork();
        if (pid == 0) {
            use_a_buffer();
            exit(0);
        }
        CHECK(wait_for(pid) == 0);
    }
    stop_churning = true;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void *keep_looking_up(void *library) {
    while (!stop_churning)
        CHECK(dlsym(library, "puts"));
    return NULL;
}

/* The C library frees dlsym's lock in a child, but not dl_iterate_phdr's. The alarm ends a hang. */
static void fork_among_lookups(void) {
    use_a_buffer();
    void *library = dlopen(NULL, RTLD_LAZY);
    pthread_t thread;
    CHECK(library && pthread_create(&thread, NULL, keep_looking_up, library) == 0);
    for (int i = 0; i < 100; i++) {
        pid_t pid = fork();
        if (pid == 0) {
            alarm(30);
            _exit(!dlsym(library, "LLVMContextCreate"));
        }
        CHECK(wait_for(pid) == 0);
    }
    stop_churning = true;
    pthread_join(thread, NULL);
}

/* Leaves behind a child that holds a context until the file "stop" appears, or a minute is up. */
static void daemonise(void) {
    int ready[2];
    CHECK(pipe(ready) == 0);
    if (fork() == 0) {
        setsid();
        LLVMContextRef context = LLVMContextCreate();
        close(ready[1]);
        for (int i = 0; i < 6000 && access("stop", F_OK) != 0; i++)
            usleep(10000);
        LLVMContextDispose(context);
        puts("daemon stopped");
        exit(0);
    }
    close(ready[1]);
    char byte;
    CHECK(read(ready[0], &byte, 1) == 0);
}

MAIN(CASE(child), CASE(by_fork), CASE(inherits), CASE(both_dispose), CASE(only_child_disposes),
     CASE(by_vfork), CASE(by_spawn), CASE(by_spawn_emptied), CASE(by_execve_emptied),
     CASE(by_execl_after_clearenv), CASE(by_system), CASE(by_system_after_clearenv), CASE(by_popen),
     CASE(fork_among_threads), CASE(fork_among_lookups), CASE(daemonise))
