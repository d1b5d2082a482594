/* Annotates handles of its own. It is compiled as C and as C++. */
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <handlesan.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 2000, NAMES = 200 };

static char objects[NAMES];
#define THING "toy", "thing", objects

static void kept(void) {
    handlesan_created(THING); /* @made */
    if (fixed)
        handlesan_released(THING);
}

static void balanced_user(void) {
    handlesan_retained(THING);
    handlesan_released(THING);
}

static void hand_over(void) {
    handlesan_retained(THING); /* @extra */
}

static void extra_retain(void) {
    handlesan_created(THING);
    balanced_user();
    if (!fixed)
        hand_over();
    balanced_user();
    handlesan_released(THING);
}

static void released_twice(void) {
    handlesan_created(THING);
    handlesan_released(THING); /* @first */
    if (!fixed)
        handlesan_released(THING); /* @second */
}

static void destroyed_with_references(void) {
    handlesan_created(THING);
    handlesan_retained(THING);
    handlesan_destroyed(THING); /* @destroyed */
    if (!fixed)
        handlesan_released(THING); /* @surplus */
}

static void used_when_dead(void) {
    handlesan_created(THING);
    handlesan_used(THING);
    handlesan_destroyed(THING); /* @ended */
    if (fixed)
        handlesan_created(THING);
    handlesan_used(THING); /* @used */
    if (fixed)
        handlesan_destroyed(THING);
}

static void retained_when_dead(void) {
    handlesan_created(THING);
    if (!fixed)
        handlesan_released(THING);
    handlesan_retained(THING); /* @revived */
    handlesan_destroyed(THING);
}

static void accepted(void) {
    handlesan_created(THING);
    handlesan_ignore(objects);
    handlesan_disable();
    handlesan_created("toy", "thing", objects + 1);
    handlesan_enable();
}

static void missing_arguments(void) {
    handlesan_created("toy", "thing", NULL);
    handlesan_released("toy", "thing", NULL);
    handlesan_released("toy", "thing", NULL);
    handlesan_created(NULL, NULL, NULL);
    handlesan_used(NULL, NULL, NULL);
    handlesan_used(THING); /* never seen before */
    handlesan_created(NULL, NULL, objects);
    if (fixed)
        handlesan_released(NULL, NULL, objects);
}

/* --- Runtimes */

static void start_library(void) {
    handlesan_runtime_started("toy"); /* @nested */
}

static void started_twice(void) {
    handlesan_runtime_started("toy");
    start_library();
    if (fixed)
        handlesan_runtime_stopped("toy");
    handlesan_used("toy", NULL, NULL);
    handlesan_runtime_stopped("toy");
}

static void stopped_twice(void) {
    handlesan_runtime_started("toy");
    if (fixed)
        start_library();
    handlesan_runtime_stopped("toy");
    handlesan_runtime_stopped("toy"); /* @stopped_again */
}

static void used_when_stopped(void) {
    handlesan_runtime_started("toy");
    handlesan_runtime_stopped("toy"); /* @stopped */
    if (fixed)
        handlesan_runtime_started("toy");
    handlesan_used("toy", NULL, NULL); /* @late */
    if (fixed)
        handlesan_runtime_stopped("toy");
}

static void made_when_stopped(void) {
    handlesan_runtime_started("toy");
    if (!fixed)
        handlesan_runtime_stopped("toy");
    handlesan_created(THING); /* @made_late */
    if (fixed) {
        handlesan_released(THING);
        handlesan_runtime_stopped("toy");
    }
}

static void alive_at_stop(void) {
    handlesan_runtime_started("toy");
    kept();
    handlesan_runtime_stopped("toy");
}

static void from_before_restart(void) {
    handlesan_runtime_started("toy");
    handlesan_created(THING); /* @old */
    if (fixed)
        handlesan_released(THING);
    handlesan_runtime_stopped("toy"); /* @between */
    handlesan_runtime_started("toy");
    if (fixed)
        handlesan_created(THING);
    handlesan_released(THING); /* @stale */
    handlesan_runtime_stopped("toy");
}

static void two_runtimes(void) {
    handlesan_runtime_started("toy");
    handlesan_runtime_started("other");
    handlesan_created(THING);
    handlesan_created("other", "thing", objects);
    handlesan_released(THING);
    handlesan_runtime_stopped("toy");
    handlesan_released("other", "thing", objects);
    if (!fixed)
        handlesan_used("toy", NULL, NULL); /* @wrong_runtime */
    handlesan_runtime_stopped("other");
}

/* A structure and its first member have one address. */
static void two_types(void) {
    handlesan_created("toy", "outer", objects);
    handlesan_created("toy", "inner", objects);
    handlesan_released("toy", "inner", objects);
    if (fixed)
        handlesan_released("toy", "outer", objects);
}

/* --- Names */

static void named(void) {
    char *name = strdup(arguments[0]);
    CHECK(name);
    handlesan_created(name, name, objects);
    memset(name, '?', strlen(name));
    free(name);
    if (fixed)
        handlesan_released(arguments[0], arguments[0], objects);
}

static void from_unloaded_plugin(void) {
    void *plugin = dlopen(arguments[0], RTLD_NOW);
    CHECK(plugin);
    ((void (*)(const char *))dlsym(plugin, "plugin_make"))(objects);
    CHECK(dlclose(plugin) == 0 && !dlopen(arguments[0], RTLD_NOW | RTLD_NOLOAD));
    if (fixed)
        handlesan_released("plugin's runtime", "plugin's type", objects);
}

/* --- Threads and children */

/* All threads meet each new name at about the same time, and share one handle. */
static void *churn(void *own) {
    for (int i = 0; i < ROUNDS; i++) {
        char type[16];
        snprintf(type, sizeof type, "type %d", i % NAMES);
        handlesan_runtime_started("toy");
        handlesan_created("toy", type, own);
        balanced_user();
        handlesan_released("toy", type, own);
        handlesan_runtime_stopped("toy");
    }
    if (!fixed)
        handlesan_created("toy", "per thread", own);
    return NULL;
}

static void threads(void) {
    pthread_t workers[THREADS];
    handlesan_runtime_started("toy");
    handlesan_created(THING);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&workers[i], NULL, churn, objects + 1 + i) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(workers[i], NULL) == 0);
    handlesan_released(THING);
    handlesan_runtime_stopped("toy");
}

static void forked(void) {
    handlesan_runtime_started("toy");
    handlesan_created(THING);
    handlesan_created("toy", "inherited", objects);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        handlesan_used(THING);
        handlesan_released(THING);
        handlesan_created("toy", "child's", objects); /* @in_child */
        if (fixed)
            handlesan_released("toy", "child's", objects);
        exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    handlesan_released("toy", "inherited", objects);
    handlesan_released(THING);
    handlesan_runtime_stopped("toy");
}

static void keeps_errno(void) {
    errno = EDOM;
    handlesan_runtime_started("toy");
    handlesan_created(THING);
    balanced_user();
    handlesan_used(THING);
    handlesan_destroyed(THING);
    handlesan_runtime_stopped("toy");
    CHECK(errno == EDOM && !dlerror());
}

/* There are more types than a thread has counts of its own. */
static void busy_types(void) {
    char types[20][2] = {{0}};
    for (int round = 0; round < 5000; round++) {
        for (int i = 0; i < 20; i++) {
            types[i][0] = (char)('a' + i);
            handlesan_created("toy", types[i], objects);
        }
        for (int i = 0; i < 20; i++)
            handlesan_released("toy", types[i], objects);
    }
}

static void nothing(void) {}

MAIN(CASE(kept), CASE(extra_retain), CASE(released_twice), CASE(destroyed_with_references),
     CASE(used_when_dead), CASE(retained_when_dead), CASE(accepted), CASE(missing_arguments),
     CASE(started_twice), CASE(stopped_twice), CASE(used_when_stopped), CASE(made_when_stopped),
     CASE(alive_at_stop), CASE(from_before_restart), CASE(two_runtimes), CASE(two_types),
     CASE(named), CASE(from_unloaded_plugin), CASE(threads), CASE(forked), CASE(keeps_errno),
     CASE(busy_types), CASE(nothing))
