/* What the stand-in says about itself: enough for SYCL's adapters to accept the device. */
#include "tests/programs/ze/driver.h"

static char driver_object, device_object;

ze_device_handle_t the_device(void) {
    return (ze_device_handle_t)&device_object;
}

/* Answers a query for a list that has one element, and says whether to fill it in. */
static bool lists_one(uint32_t *count, const void *list) {
    bool is_wanted = *count && list;
    *count = 1;
    return is_wanted;
}

/* Fills in properties, keeping the caller's header. */
#define ANSWER(out, ...)                                                                           \
    (*(out) = (__typeof__(*(out))){.stype = (out)->stype, .pNext = (out)->pNext, __VA_ARGS__})

static ze_result_t init(ze_init_flags_t flags) {
    NEED(!flags || (flags & ZE_INIT_FLAG_GPU_ONLY), UNINITIALIZED);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers) {
    if (lists_one(count, drivers))
        *drivers = (ze_driver_handle_t)&driver_object;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t api_version(ze_driver_handle_t driver, ze_api_version_t *out) {
    NEED(driver, INVALID_NULL_HANDLE);
    *out = ZE_API_VERSION_1_3;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t driver_properties(ze_driver_handle_t driver, ze_driver_properties_t *out) {
    NEED(driver, INVALID_NULL_HANDLE);
    ANSWER(out, .driverVersion = 0x01030000);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t extensions(ze_driver_handle_t driver, uint32_t *count,
                              ze_driver_extension_properties_t *out) {
    NEED(driver, INVALID_NULL_HANDLE);
    if (lists_one(count, out))
        *out = (ze_driver_extension_properties_t){ZE_IMAGE_VIEW_EXP_NAME,
                                                  ZE_IMAGE_VIEW_EXP_VERSION_1_0};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t extension_function(ze_driver_handle_t driver, const char *name, void **out) {
    NEED(driver, INVALID_NULL_HANDLE);
    NEED(name && out, INVALID_NULL_POINTER);
    NEED(extension_named(name), INVALID_ARGUMENT);
    *out = extension_named(name);
    return ZE_RESULT_SUCCESS;
}

TABLE(Global, global, .pfnInit = init)
TABLE(Driver, driver, .pfnGet = get_drivers, .pfnGetApiVersion = api_version,
      .pfnGetProperties = driver_properties, .pfnGetExtensionProperties = extensions,
      .pfnGetExtensionFunctionAddress = extension_function)

static ze_result_t get_devices(ze_driver_handle_t driver, uint32_t *count,
                               ze_device_handle_t *out) {
    NEED(driver, INVALID_NULL_HANDLE);
    if (lists_one(count, out))
        *out = the_device();
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_sub_devices(ze_device_handle_t device, uint32_t *count,
                                   ze_device_handle_t *out) {
    (void)out;
    IS_DEVICE(device);
    *count = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t device_properties(ze_device_handle_t device, ze_device_properties_t *out) {
    IS_DEVICE(device);
    ANSWER(out, .type = ZE_DEVICE_TYPE_GPU, .vendorId = 0x8086, .coreClockRate = 1000,
           .maxMemAllocSize = 1U << 30, .maxHardwareContexts = 1, .numThreadsPerEU = 1,
           .physicalEUSimdWidth = 8, .numEUsPerSubslice = 1, .numSubslicesPerSlice = 1,
           .numSlices = 1, .timerResolution = 1, .timestampValidBits = 32,
           .kernelTimestampValidBits = 32, .name = "stand-in");
    return ZE_RESULT_SUCCESS;
}

static ze_result_t compute_properties(ze_device_handle_t device,
                                      ze_device_compute_properties_t *out) {
    IS_DEVICE(device);
    ANSWER(out, .maxTotalGroupSize = 1, .maxGroupSizeX = 1, .maxGroupSizeY = 1, .maxGroupSizeZ = 1);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t module_properties(ze_device_handle_t device,
                                     ze_device_module_properties_t *out) {
    IS_DEVICE(device);
    ANSWER(out, .spirvVersionSupported = ZE_MAKE_VERSION(1, 2));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t queue_groups(ze_device_handle_t device, uint32_t *count,
                                ze_command_queue_group_properties_t *out) {
    IS_DEVICE(device);
    if (lists_one(count, out))
        ANSWER(out,
               .flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
               .maxMemoryFillPatternSize = 128, .numQueues = 1);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t memories(ze_device_handle_t device, uint32_t *count,
                            ze_device_memory_properties_t *out) {
    IS_DEVICE(device);
    if (lists_one(count, out))
        ANSWER(out, .totalSize = 1U << 30);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t memory_access(ze_device_handle_t device,
                                 ze_device_memory_access_properties_t *out) {
    IS_DEVICE(device);
    ANSWER(out, .hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
           .deviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
           .sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t can_access_peer(ze_device_handle_t device, ze_device_handle_t peer,
                                   ze_bool_t *out) {
    IS_DEVICE(device);
    *out = device == peer;
    return ZE_RESULT_SUCCESS;
}

TABLE(Device, device, .pfnGet = get_devices, .pfnGetSubDevices = get_sub_devices,
      .pfnGetProperties = device_properties, .pfnGetComputeProperties = compute_properties,
      .pfnGetModuleProperties = module_properties,
      .pfnGetCommandQueueGroupProperties = queue_groups, .pfnGetMemoryProperties = memories,
      .pfnGetMemoryAccessProperties = memory_access, .pfnCanAccessPeer = can_access_peer)

/* Loader 1.8 refuses a driver that lacks any of these tables, though they may be empty. */
#define EMPTY(prefix, Name)                                                                        \
    ze_result_t prefix##Get##Name##ProcAddrTable(ze_api_version_t version, const void *table) {    \
        NEED(table, INVALID_NULL_POINTER);                                                         \
        NEED(ZE_MAJOR_VERSION(version) == 1, UNSUPPORTED_VERSION);                                 \
        return ZE_RESULT_SUCCESS;                                                                  \
    }
/* clang-format off */
EMPTY(zes, Device) EMPTY(zes, Diagnostics) EMPTY(zes, Driver) EMPTY(zes, Engine)
EMPTY(zes, FabricPort) EMPTY(zes, Fan) EMPTY(zes, Firmware) EMPTY(zes, Frequency) EMPTY(zes, Led)
EMPTY(zes, Memory) EMPTY(zes, PerformanceFactor) EMPTY(zes, Power) EMPTY(zes, Psu) EMPTY(zes, Ras)
EMPTY(zes, Scheduler) EMPTY(zes, Standby) EMPTY(zes, Temperature)
EMPTY(zet, CommandList) EMPTY(zet, Context) EMPTY(zet, Debug) EMPTY(zet, Device) EMPTY(zet, Kernel)
EMPTY(zet, Metric) EMPTY(zet, MetricGroup) EMPTY(zet, MetricQuery) EMPTY(zet, MetricQueryPool)
EMPTY(zet, MetricStreamer) EMPTY(zet, Module) EMPTY(zet, TracerExp)
    /* clang-format on */
