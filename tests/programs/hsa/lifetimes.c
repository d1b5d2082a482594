/* The rules of each type of handle. */
#include "tests/programs/hsa/fixtures.h"

#include <hsa/hsa_ven_amd_loader.h>
#include <sys/wait.h>
#include <unistd.h>

static struct device {
    hsa_agent_t agent;
    hsa_region_t region;
    hsa_amd_memory_pool_t pool;
} cpu, gpu;
static char buffer[64];

static hsa_status_t take_region(hsa_region_t region, void *device) {
    ((struct device *)device)->region = region;
    return HSA_STATUS_INFO_BREAK;
}

static hsa_status_t take_pool(hsa_amd_memory_pool_t pool, void *device) {
    ((struct device *)device)->pool = pool;
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t take_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    hsa_device_type_t type;
    OK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    struct device *device = type == HSA_DEVICE_TYPE_CPU ? &cpu : &gpu;
    device->agent = agent;
    CHECK(hsa_agent_iterate_regions(agent, take_region, device) == HSA_STATUS_INFO_BREAK);
    return hsa_amd_agent_iterate_memory_pools(agent, take_pool, device);
}

static void start(void) {
    OK(hsa_init());
    OK(hsa_iterate_agents(take_agent, NULL));
}

/* `make` is repeated `times`, and `end` once less unless the program is fixed. A last shutdown
 * would end the handle, so the faulty program makes none. */
#define LEAK(name, type, times, make, end)                                                         \
    static void name(void) {                                                                       \
        type it;                                                                                   \
        start();                                                                                   \
        for (int i = 0; i < (times); i++)                                                          \
            OK(make);                                                                              \
        for (int i = !fixed; i < (times); i++)                                                     \
            OK(end);                                                                               \
        if (fixed)                                                                                 \
            OK(hsa_shut_down());                                                                   \
    }

static hsa_ext_images_1_pfn_t image_table(void) {
    hsa_ext_images_1_pfn_t table;
    OK(hsa_system_get_major_extension_table(HSA_EXTENSION_IMAGES, 1, sizeof table, &table));
    return table;
}

/* Asks for all but the last slot, which must stay as it is. */
static hsa_status_t read_slice(hsa_code_object_reader_t *reader) {
    hsa_ven_amd_loader_1_03_pfn_t table;
    memset(&table, 1, sizeof table);
    const hsa_ven_amd_loader_1_03_pfn_t before = table;
    OK(hsa_system_get_major_extension_table(HSA_EXTENSION_AMD_LOADER, 1,
                                            sizeof(hsa_ven_amd_loader_1_02_pfn_t), &table));
    CHECK(table.hsa_ven_amd_loader_iterate_executables ==
          before.hsa_ven_amd_loader_iterate_executables);
    return table.hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size(0, 0, 1,
                                                                                         reader);
}

static const hsa_amd_ipc_memory_t shared = {{7}};
static size_t mapped_size;

LEAK(plain_signal, hsa_signal_t, 1, hsa_signal_create(0, 0, NULL, &it), hsa_signal_destroy(it))
LEAK(amd_signal, hsa_signal_t, 1, hsa_amd_signal_create(0, 0, NULL, 0, &it), hsa_signal_destroy(it))
LEAK(ipc_signal, hsa_signal_t, 2, hsa_amd_ipc_signal_attach(&shared, &it), hsa_signal_destroy(it))
LEAK(group, hsa_signal_group_t, 1, hsa_signal_group_create(0, NULL, 1, &cpu.agent, &it),
     hsa_signal_group_destroy(it))
LEAK(queue, hsa_queue_t *, 1, hsa_queue_create(gpu.agent, 64, 0, NULL, NULL, 0, 0, &it),
     hsa_queue_destroy(it))
LEAK(host_region, void *, 1, hsa_memory_allocate(cpu.region, 100, &it), hsa_memory_free(it))
LEAK(host_pool, void *, 1, hsa_amd_memory_pool_allocate(cpu.pool, 200, 0, &it), hsa_memory_free(it))
LEAK(device_pool, void *, 1, hsa_amd_memory_pool_allocate(gpu.pool, 300, 0, &it),
     hsa_amd_memory_pool_free(it))
LEAK(lock, void *, 3, hsa_amd_memory_lock(buffer, sizeof buffer, NULL, 0, &it),
     hsa_amd_memory_unlock(buffer))
LEAK(ipc_memory, void *, 2, hsa_amd_ipc_memory_attach(&shared, 400, 0, NULL, &it),
     hsa_amd_ipc_memory_detach(it))
LEAK(interop, void *, 1,
     hsa_amd_interop_map_buffer(1, &gpu.agent, 3, 0, &mapped_size, &it, NULL, NULL),
     hsa_amd_interop_unmap_buffer(it))
LEAK(reader, hsa_code_object_reader_t, 1, hsa_code_object_reader_create_from_memory(buffer, 1, &it),
     hsa_code_object_reader_destroy(it))
LEAK(table_reader, hsa_code_object_reader_t, 1, read_slice(&it), hsa_code_object_reader_destroy(it))
LEAK(code_object, hsa_code_object_t, 1, hsa_code_object_deserialize(buffer, 1, "", &it),
     hsa_code_object_destroy(it))
LEAK(executable, hsa_executable_t, 1, hsa_executable_create_alt(0, 0, "", &it),
     hsa_executable_destroy(it))
LEAK(image, hsa_ext_image_t, 1, hsa_ext_image_create(gpu.agent, NULL, buffer, 1, &it),
     image_table().hsa_ext_image_destroy(gpu.agent, it))
LEAK(sampler, hsa_ext_sampler_t, 1, image_table().hsa_ext_sampler_create(gpu.agent, NULL, &it),
     hsa_ext_sampler_destroy(gpu.agent, it))

static void destroyed_twice(void) {
    start();
    hsa_signal_t signal = new_signal();
    OK(hsa_signal_destroy(signal)); /* @first */
    if (!fixed)
        hsa_signal_destroy(signal); /* @second */
    OK(hsa_shut_down());
}

static void unlocked_twice(void) {
    void *locked;
    start();
    OK(hsa_amd_memory_lock(buffer, sizeof buffer, NULL, 0, &locked));
    OK(hsa_amd_memory_unlock(buffer));
    if (!fixed)
        hsa_amd_memory_unlock(buffer);
    OK(hsa_shut_down());
}

static void dead_in_array(void) {
    start();
    hsa_signal_t signals[] = {new_signal(), new_signal()};
    hsa_signal_group_t both;
    OK(hsa_signal_destroy(signals[1]));
    OK(hsa_signal_group_create(fixed ? 1 : 2, signals, 1, &cpu.agent, &both));
    OK(hsa_signal_group_destroy(both));
    OK(hsa_signal_destroy(signals[0]));
    OK(hsa_shut_down());
}

static void dead_queue(void) {
    start();
    hsa_queue_t *dead = new_queue();
    OK(hsa_queue_destroy(dead));
    if (!fixed)
        hsa_queue_load_read_index_relaxed(dead);
    OK(hsa_shut_down());
}

/* The doorbell gets the address of a destroyed signal. */
static void late_doorbell(void) {
    start();
    hsa_signal_t earlier = new_signal();
    OK(hsa_signal_destroy(earlier));
    hsa_queue_t *owner = new_queue();
    hsa_signal_t doorbell = owner->doorbell_signal;
    CHECK(doorbell.handle == earlier.handle);
    hsa_signal_store_relaxed(doorbell, 1);
    OK(hsa_queue_destroy(owner));
    if (!fixed)
        hsa_signal_store_relaxed(doorbell, 2); /* @rung */
    OK(hsa_shut_down());
}

static void destroyed_doorbell(void) {
    start();
    hsa_queue_t *owner = new_queue();
    if (!fixed)
        hsa_signal_destroy(owner->doorbell_signal);
    OK(hsa_queue_destroy(owner));
    OK(hsa_shut_down());
}

static void soft_doorbell(void) {
    start();
    hsa_signal_t doorbell = new_signal();
    hsa_queue_t *soft;
    OK(hsa_soft_queue_create(cpu.region, 64, 0, 0, doorbell, &soft));
    OK(hsa_queue_destroy(soft));
    OK(hsa_signal_destroy(doorbell));
    OK(hsa_shut_down());
}

static hsa_status_t take_symbol(hsa_executable_t owner, hsa_executable_symbol_t symbol, void *out) {
    (void)owner;
    *(hsa_executable_symbol_t *)out = symbol;
    return hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_TYPE, buffer);
}

/* The second symbol has the first one's address, and comes only through a callback. */
static void late_symbol(void) {
    hsa_executable_symbol_t first, second;
    start();
    hsa_executable_t owner = new_executable();
    OK(hsa_executable_get_symbol_by_name(owner, "kernel", NULL, &first));
    OK(hsa_executable_destroy(owner));
    owner = new_executable();
    OK(hsa_executable_iterate_symbols(owner, take_symbol, &second));
    CHECK(first.handle == second.handle);
    OK(hsa_executable_destroy(owner));
    if (!fixed)
        hsa_executable_symbol_get_info(second, 0, buffer); /* @asked */
    OK(hsa_shut_down());
}

static bool on_signal(hsa_signal_value_t value, void *signal) {
    (void)value;
    OK(hsa_signal_destroy(*(hsa_signal_t *)signal));
    if (!fixed)
        hsa_signal_load_relaxed(*(hsa_signal_t *)signal); /* @handled */
    return false;
}

static void in_handler(void) {
    start();
    hsa_signal_t signal = new_signal();
    OK(hsa_amd_signal_async_handler(signal, HSA_SIGNAL_CONDITION_EQ, 1, on_signal, &signal));
    OK(hsa_shut_down());
}

static void forked(void) {
    start();
    hsa_signal_t signal = new_signal();
    if (fork() == 0) {
        if (!fixed)
            hsa_signal_store_relaxed(signal, 0);
        _exit(0);
    }
    wait(NULL);
    OK(hsa_signal_destroy(signal));
    OK(hsa_shut_down());
}

MAIN(CASE(plain_signal), CASE(amd_signal), CASE(ipc_signal), CASE(group), CASE(queue),
     CASE(host_region), CASE(host_pool), CASE(device_pool), CASE(lock), CASE(ipc_memory),
     CASE(interop), CASE(reader), CASE(table_reader), CASE(code_object), CASE(executable),
     CASE(image), CASE(sampler), CASE(destroyed_twice), CASE(unlocked_twice), CASE(dead_in_array),
     CASE(dead_queue), CASE(late_doorbell), CASE(destroyed_doorbell), CASE(soft_doorbell),
     CASE(late_symbol), CASE(in_handler), CASE(forked))
