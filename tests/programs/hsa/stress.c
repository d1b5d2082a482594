/* `stress CASE SEED`: correct threads call hooks while others start, stop, load, unload and exit.
 */
#include "tests/programs/hsa/fixtures.h"
#include "tests/programs/hsa/offloading.h"

#include <dlfcn.h>
#include <pthread.h>

enum { THREADS = 4, ROUNDS = 300, LOADS = 20 };

/* ROCm 6 adds each new queue to its agent's list with no lock. Threads that create queues at once
 * can so corrupt the heap, also without handlesan. */
static hsa_queue_t *new_queue_in_turn(void) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (!is_real())
        return new_queue();
    pthread_mutex_lock(&turn);
    hsa_queue_t *queue = new_queue();
    pthread_mutex_unlock(&turn);
    return queue;
}

static void work(unsigned *seed) {
    int choice = rand_r(seed) % 3;
    if (choice == 0) {
        hsa_signal_t signal = new_signal();
        CHECK(hsa_signal_load_relaxed(signal) == 1);
        OK(hsa_signal_destroy(signal));
    } else if (choice == 1) {
        hsa_queue_t *queue = new_queue_in_turn();
        sched_yield();
        hsa_signal_store_relaxed(queue->doorbell_signal, 1);
        OK(hsa_queue_destroy(queue));
    } else {
        hsa_executable_t executable = new_executable();
        hsa_executable_symbol_t symbol = kernel_of(executable);
        hsa_symbol_kind_t kind;
        sched_yield();
        OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_TYPE, &kind));
        OK(hsa_executable_destroy(executable));
    }
}

static void *start_and_stop(void *seed) {
    for (int i = 0; i < ROUNDS; i++) {
        OK(hsa_init());
        work(seed);
        OK(hsa_shut_down());
        for (int pauses = rand_r(seed) % 32; pauses > 0; pauses--)
            sched_yield();
    }
    return NULL;
}

static void load_and_unload(unsigned *seed) {
    for (int i = 0; i < LOADS; i++) {
        void *plugin = dlopen(rand_r(seed) % 2 ? "libplugin_O0.so" : "libplugin_O2.so", RTLD_NOW);
        CHECK(plugin);
        hsa_signal_t signal = ((__typeof__(&plugin_start))dlsym(plugin, "plugin_start"))(true);
        ((__typeof__(&plugin_finish))dlsym(plugin, "plugin_finish"))(signal);
        dlclose(plugin);
    }
}

static unsigned seeds[THREADS + 1];
static pthread_t threads[THREADS];

static void run_beside_loader(void *(*body)(void *)) {
    code(); /* loads it before the threads need it */
    for (unsigned i = 0; i <= THREADS; i++)
        seeds[i] = (unsigned)strtoul(arguments[0], NULL, 10) * (THREADS + 1) + i;
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, body, &seeds[i]) == 0);
    load_and_unload(&seeds[THREADS]);
}

/* The real runtime's first start calls dlsym under its own lock, and so deadlocks with a plugin
 * whose constructor starts it too. There it is kept running. */
static void joined(void) {
    if (is_real())
        OK(hsa_init());
    run_beside_loader(start_and_stop);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    if (is_real())
        OK(hsa_shut_down());
    puts("done");
}

/* These threads own nothing and need no started runtime, so they may be cut off anywhere. */
static void *ask_forever(void *seed) {
    for (const char *text;;) {
        OK(hsa_status_string(HSA_STATUS_ERROR, &text));
        if (rand_r(seed) % 64 == 0)
            dlclose(dlopen("libhsa-runtime64.so.1", RTLD_NOW));
    }
    return NULL;
}

static void exiting(void) {
    run_beside_loader(ask_forever);
    puts("done");
}

/* These are cut off with handles in hand, which leak. */
static void *work_forever(void *seed) {
    for (;;)
        work(seed);
    return NULL;
}

static void exiting_busy(void) {
    OK(hsa_init());
    run_beside_loader(work_forever);
    puts("done");
}

MAIN(CASE(joined), CASE(exiting), CASE(exiting_busy))
