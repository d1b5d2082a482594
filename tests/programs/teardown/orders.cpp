/* Each case has two places, and glibc runs `first` before `second`. The fault is to shut down in
 * the first and use the runtime in the second. The twin does it the other way round, so that it is
 * clean only if they do run in that order. */
#include "tests/support/cases.h"
#include "toy.h"

#include <dlfcn.h>
#include <semaphore.h>
#include <thread>

static action *first, *second, *in_own_function;
static Deferred older_static, newer_static;
static sem_t may_go, has_gone;

static void begin() {
    first = fixed ? toy_use : toy_stop;
    second = fixed ? toy_stop : toy_use;
    toy_start();
}

static void *open_plugin(const char *name) {
    void *plugin = dlopen(name, RTLD_NOW);
    CHECK(plugin);
    reinterpret_cast<decltype(plugin_in_static) *>(dlsym(plugin, "plugin_in_static"))(first);
    return plugin;
}

static void plugin() {
    begin();
    open_plugin(arguments[0]);
    host_in_function_101(second);
}

static void closed() {
    begin();
    host_in_function_101(second);
    dlclose(open_plugin("libplugin.so"));
}

static void local_static() {
    begin();
    host_in_local_static(first);
    host_in_static(second);
}

static void handlers() {
    begin();
    older_static.deed = second;
    atexit([] { first(); });
}

static void program() {
    begin();
    newer_static.deed = first;
    host_in_static(second);
}

static void thread_locals() {
    begin();
    thread_local Deferred local;
    local.deed = first;
    atexit([] { second(); });
}

static void ended_thread() {
    begin();
    std::thread([] {
        thread_local Deferred local;
        local.deed = first;
    }).join();
    second();
}

static void priorities() {
    begin();
    host_in_function_200(first);
    host_in_function_101(second);
}

static void function_then_static() {
    begin();
    host_in_function(first);
    host_in_static(second);
}

static void static_then_function() {
    begin();
    host_in_static(first);
    host_in_function_200(second);
}

static void other_thread() {
    begin();
    sem_init(&may_go, 0, 0);
    sem_init(&has_gone, 0, 0);
    std::thread([] {
        sem_wait(&may_go);
        second();
        sem_post(&has_gone);
    }).detach();
    atexit([] {
        first();
        sem_post(&may_go);
        sem_wait(&has_gone);
    });
}

static void two_thread_locals() {
    begin();
    struct Older : Deferred {};
    thread_local Older older;
    older.deed = second;
    thread_local Deferred newer;
    newer.deed = first;
}

__attribute__((destructor)) static void own_function() {
    if (in_own_function)
        in_own_function();
}

static void program_function_last() {
    begin();
    older_static.deed = first;
    in_own_function = second;
}

static void program_function_first() {
    begin();
    in_own_function = first;
    host_in_function(second);
}

static void in_main() {
    begin();
    first();
    newer_static.deed = second;
}

static void never_stopped() {
    begin();
    toy_use();
    if (fixed)
        toy_stop();
}

static void restarts() {
    for (int i = 0; i < 300; i++) {
        fixed = true;
        begin();
        dlclose(open_plugin("libplugin.so"));
        second();
    }
}

MAIN(CASE(plugin), CASE(closed), CASE(local_static), CASE(handlers), CASE(program),
     CASE(thread_locals), CASE(ended_thread), CASE(priorities), CASE(function_then_static),
     CASE(static_then_function), CASE(other_thread), CASE(in_main), CASE(never_stopped),
     CASE(restarts), CASE(two_thread_locals), CASE(program_function_last),
     CASE(program_function_first))
