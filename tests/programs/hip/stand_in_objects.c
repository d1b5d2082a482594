/* Uses HSA in the ways that the real runtime does: it starts it inside whichever call comes first,
 * keeps what it makes in callbacks and on a thread of its own, reuses hardware queues, and shuts it
 * down from a static destructor. With STAND_IN_NEVER_STOPS it does not, like ROCm 5.2. */
#include "tests/programs/hip/stand_in_objects.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_OBJECTS = 128, MAX_BYTES = 1 << 30 };

__thread int current_device;
static struct object objects[MAX_OBJECTS];
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static enum { UNSTARTED, RUNNING, STOPPED } state;
static hsa_agent_t gpu;
static hsa_amd_memory_pool_t gpu_pool;
static hsa_queue_t *hardware_queue;
static hsa_ext_sampler_t copy_sampler;

static hipError_t unlock(hipError_t status) {
    pthread_mutex_unlock(&mutex);
    return status;
}

static hsa_status_t add_pool(hsa_amd_memory_pool_t pool, void *staging) {
    gpu_pool = pool;
    return hsa_amd_memory_pool_allocate(pool, 1 << 20, 0, staging);
}

static hsa_status_t add_agent(hsa_agent_t agent, void *staging) {
    hsa_signal_t signal;
    hsa_signal_create(0, 0, NULL, &signal);
    gpu = agent;
    return hsa_amd_agent_iterate_memory_pools(agent, add_pool, staging);
}

static void *work(void *signal) {
    hsa_signal_create(0, 0, NULL, signal);
    return NULL;
}

hipError_t start(void) {
    pthread_mutex_lock(&mutex);
    if (state == UNSTARTED) {
        if (hsa_init() != HSA_STATUS_SUCCESS)
            return unlock(hipErrorNoDevice);
        void *staging;
        hsa_iterate_agents(add_agent, &staging);
        hsa_signal_t signal;
        pthread_t worker;
        if (pthread_create(&worker, NULL, work, &signal) == 0)
            pthread_join(worker, NULL);
        state = RUNNING;
    }
    return unlock(state == RUNNING ? hipSuccess : hipErrorDeinitialized);
}

static void stop(void) {
    if (state == RUNNING && !getenv("STAND_IN_NEVER_STOPS")) {
        hsa_shut_down();
        state = STOPPED;
    }
}

__attribute__((constructor)) static void construct(void) {
    if (atexit(stop))
        abort();
}

static void make_below(struct object *object) {
    hsa_signal_t signal = {0};
    hsa_executable_t executable = {0};
    void *address = NULL;
    if (object->kind == STREAM && !hardware_queue) {
        hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, &hardware_queue);
        hsa_ext_sampler_create(gpu, &(hsa_ext_sampler_descriptor_t){0}, &copy_sampler);
    }
    if (object->kind == STREAM || object->kind == EVENT) {
        hsa_signal_create(0, 0, NULL, &signal);
    } else if (object->kind == MODULE) {
        hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "",
                                  &executable);
    } else if (object->kind == DEVICE_MEMORY) {
        hsa_amd_memory_pool_allocate(gpu_pool, object->bytes, 0, &object->handle);
        object->contents = calloc(1, object->bytes);
    } else if (object->kind == HOST_MEMORY || object->kind == REGISTRATION) {
        if (object->kind == HOST_MEMORY)
            object->handle = object->contents = calloc(1, object->bytes);
        hsa_amd_memory_lock(object->handle, object->bytes, NULL, 0, &address);
    }
    object->below = signal.handle | executable.handle;
}

static void destroy(struct object *object) {
    if (object->kind == STREAM || object->kind == EVENT)
        hsa_signal_destroy((hsa_signal_t){object->below});
    else if (object->kind == MODULE)
        hsa_executable_destroy((hsa_executable_t){object->below});
    else if (object->kind == DEVICE_MEMORY)
        hsa_amd_memory_pool_free(object->handle);
    else if (object->kind == HOST_MEMORY || object->kind == REGISTRATION)
        hsa_amd_memory_unlock(object->handle);
    free(object->contents);
    *object = (struct object){0};
}

struct object *find(enum kind kind, const void *handle) {
    pthread_mutex_lock(&mutex);
    struct object *object = objects;
    while (object < objects + MAX_OBJECTS && (object->kind != kind || object->handle != handle))
        object++;
    pthread_mutex_unlock(&mutex);
    return object < objects + MAX_OBJECTS ? object : NULL;
}

/* A dead object's address is the next to be given out. */
hipError_t make(enum kind kind, size_t bytes, void *known_as, void *handle) {
    pthread_mutex_lock(&mutex);
    hipError_t status = start();
    if (status)
        return unlock(status);
    struct object *object = known_as ? find(kind, known_as) : NULL;
    if (!object) {
        if (bytes > MAX_BYTES || !(object = find(FREE, NULL)))
            return unlock(hipErrorOutOfMemory);
        *object = (struct object){kind, current_device, .handle = known_as ? known_as : object,
                                  .bytes = bytes};
        make_below(object);
    }
    object->references++;
    *(void **)handle = object->handle;
    return unlock(hipSuccess);
}

hipError_t check(enum kind kind, const void *handle) {
    hipError_t status = start();
    return status || find(kind, handle) ? status : hipErrorInvalidHandle;
}

hipError_t end(enum kind kind, const void *handle) {
    pthread_mutex_lock(&mutex);
    hipError_t status = check(kind, handle);
    struct object *object = find(kind, handle);
    if (!status && --object->references == 0)
        destroy(object);
    return unlock(status);
}

/* Device addresses lie closer than their sizes, so only small offsets are told apart. */
char *contents_at(const void *address) {
    enum { MAX_OFFSET = 16 };
    for (size_t offset = 0; offset < MAX_OFFSET; offset++) {
        const struct object *object = find(DEVICE_MEMORY, (const char *)address - offset);
        if (object)
            return object->contents + offset;
    }
    return (char *)address;
}

hipError_t reset(void) {
    pthread_mutex_lock(&mutex);
    hipError_t status = start();
    for (struct object *object = objects; !status && object < objects + MAX_OBJECTS; object++) {
        if (object->kind && object->kind < HOST_MEMORY && object->device == current_device)
            destroy(object);
    }
    return unlock(status);
}
