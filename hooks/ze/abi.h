/* As much of Level Zero's ABI as the rows need, so that building takes none of its headers.
 * tests/headers checks it against the real ones. */
#ifndef HANDLESAN_ZE_ABI_H
#define HANDLESAN_ZE_ABI_H

#include <stddef.h>
#include <stdint.h>

/* Handles that are tracked. */
typedef struct ze_command_list_handle_t *ze_command_list_handle_t;
typedef struct ze_command_queue_handle_t *ze_command_queue_handle_t;
typedef struct ze_context_handle_t *ze_context_handle_t;
typedef struct ze_event_handle_t *ze_event_handle_t;
typedef struct ze_event_pool_handle_t *ze_event_pool_handle_t;
typedef struct ze_executable_graph_handle_t *ze_executable_graph_handle_t;
typedef struct ze_external_semaphore_ext_handle_t *ze_external_semaphore_ext_handle_t;
typedef struct ze_fence_handle_t *ze_fence_handle_t;
typedef struct ze_graph_handle_t *ze_graph_handle_t;
typedef struct ze_image_handle_t *ze_image_handle_t;
typedef struct ze_kernel_handle_t *ze_kernel_handle_t;
typedef struct ze_module_build_log_handle_t *ze_module_build_log_handle_t;
typedef struct ze_module_handle_t *ze_module_handle_t;
typedef struct ze_physical_mem_handle_t *ze_physical_mem_handle_t;
typedef struct ze_rtas_builder_exp_handle_t *ze_rtas_builder_exp_handle_t;
typedef struct ze_rtas_builder_ext_handle_t *ze_rtas_builder_ext_handle_t;
typedef struct ze_rtas_parallel_operation_exp_handle_t *ze_rtas_parallel_operation_exp_handle_t;
typedef struct ze_rtas_parallel_operation_ext_handle_t *ze_rtas_parallel_operation_ext_handle_t;
typedef struct ze_sampler_handle_t *ze_sampler_handle_t;

/* Handles that last as long as the driver. */
typedef struct ze_device_handle_t *ze_device_handle_t;
typedef struct ze_driver_handle_t *ze_driver_handle_t;
typedef struct ze_init_driver_type_desc_t ze_init_driver_type_desc_t;
typedef uint32_t ze_init_flags_t;

/* Enumerations and flags. */
typedef uint8_t ze_bool_t;
typedef uint32_t ze_cache_config_flags_t;
typedef uint32_t ze_command_list_flags_t;
typedef uint32_t ze_command_queue_flags_t;
typedef uint32_t ze_command_queue_mode_t;
typedef uint32_t ze_command_queue_priority_t;
typedef uint32_t ze_event_counter_based_flags_t;
typedef uint32_t ze_event_pool_flags_t;
typedef uint32_t ze_event_scope_flags_t;
typedef uint32_t ze_ipc_memory_flags_t;
typedef uint32_t ze_kernel_indirect_access_flags_t;
typedef uint32_t ze_memory_access_attribute_t;
typedef uint32_t ze_memory_advice_t;
typedef uint32_t ze_memory_atomic_attr_exp_flags_t;
typedef uint32_t ze_result_t;
typedef uint32_t zel_handle_type_t;
enum { ZE_RESULT_SUCCESS = 0, ZE_RESULT_ERROR_UNINITIALIZED = 0x78000001 };
enum { ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC = 0x00020037 };
enum { ZEL_HANDLE_CONTEXT = 2, ZEL_HANDLE_EVENT = 7 };
enum {
    ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS = 1,
    ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE = 1,
    ZE_MODULE_FORMAT_IL_SPIRV = 0,
    ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD = 0x19,
    ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC = 0x20002,
    ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC = 0x20014,
};

typedef void (*ze_host_function_callback_t)(void *);
typedef void (*zex_mem_graph_free_callback_fn_t)(void *);

/* Structures that are passed by value, or read. */
typedef struct {
    char data[64];
} ze_ipc_event_counter_based_handle_t, ze_ipc_event_pool_handle_t, ze_ipc_mem_handle_t,
    zex_ipc_counter_based_event_handle_t;
typedef struct {
    uint32_t x, y, z;
} ze_group_count_t, ze_group_size_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t flags;
    size_t size;
} ze_physical_mem_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t flags;
} ze_host_mem_alloc_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
} ze_base_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t flags, count;
} ze_event_pool_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t ordinal, index, flags, mode, priority;
} ze_command_queue_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t freePolicy;
} ze_memory_free_ext_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t format;
    size_t inputSize;
    const uint8_t *pInputModule;
    const void *build_options[2];
} ze_module_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t count;
    const size_t *inputSizes;
    const uint8_t **pInputModules;
    const void *build_options[2];
} ze_module_program_exp_desc_t;
typedef struct {
    uint32_t stype;
    const void *pNext;
    uint32_t flags;
    const char *pKernelName;
} ze_kernel_desc_t;

/* Structures that are only pointed to. */
typedef struct ze_command_list_desc_t ze_command_list_desc_t;
typedef struct ze_context_desc_t ze_context_desc_t;
typedef struct ze_copy_region_t ze_copy_region_t;
typedef struct ze_device_mem_alloc_desc_t ze_device_mem_alloc_desc_t;
typedef struct ze_event_counter_based_desc_t ze_event_counter_based_desc_t;
typedef struct ze_event_desc_t ze_event_desc_t;
typedef struct ze_event_query_kernel_timestamps_results_ext_properties_t
    ze_event_query_kernel_timestamps_results_ext_properties_t;
typedef struct ze_external_semaphore_ext_desc_t ze_external_semaphore_ext_desc_t;
typedef struct ze_external_semaphore_signal_params_ext_t ze_external_semaphore_signal_params_ext_t;
typedef struct ze_external_semaphore_wait_params_ext_t ze_external_semaphore_wait_params_ext_t;
typedef struct ze_fence_desc_t ze_fence_desc_t;
typedef struct ze_image_allocation_ext_properties_t ze_image_allocation_ext_properties_t;
typedef struct ze_image_desc_t ze_image_desc_t;
typedef struct ze_image_memory_properties_exp_t ze_image_memory_properties_exp_t;
typedef struct ze_image_region_t ze_image_region_t;
typedef struct ze_kernel_allocation_exp_properties_t ze_kernel_allocation_exp_properties_t;
typedef struct ze_kernel_properties_t ze_kernel_properties_t;
typedef struct ze_kernel_timestamp_result_t ze_kernel_timestamp_result_t;
typedef struct ze_linkage_inspection_ext_desc_t ze_linkage_inspection_ext_desc_t;
typedef struct ze_memory_allocation_properties_t ze_memory_allocation_properties_t;
typedef struct ze_module_properties_t ze_module_properties_t;
typedef struct ze_mutable_command_id_exp_desc_t ze_mutable_command_id_exp_desc_t;
typedef struct ze_mutable_commands_exp_desc_t ze_mutable_commands_exp_desc_t;
typedef struct ze_physical_mem_properties_t ze_physical_mem_properties_t;
typedef struct ze_rtas_aabb_exp_t ze_rtas_aabb_exp_t;
typedef struct ze_rtas_aabb_ext_t ze_rtas_aabb_ext_t;
typedef struct ze_rtas_builder_build_op_exp_desc_t ze_rtas_builder_build_op_exp_desc_t;
typedef struct ze_rtas_builder_build_op_ext_desc_t ze_rtas_builder_build_op_ext_desc_t;
typedef struct ze_rtas_builder_exp_desc_t ze_rtas_builder_exp_desc_t;
typedef struct ze_rtas_builder_exp_properties_t ze_rtas_builder_exp_properties_t;
typedef struct ze_rtas_builder_ext_desc_t ze_rtas_builder_ext_desc_t;
typedef struct ze_rtas_builder_ext_properties_t ze_rtas_builder_ext_properties_t;
typedef struct ze_rtas_parallel_operation_exp_properties_t
    ze_rtas_parallel_operation_exp_properties_t;
typedef struct ze_rtas_parallel_operation_ext_properties_t
    ze_rtas_parallel_operation_ext_properties_t;
typedef struct ze_sampler_desc_t ze_sampler_desc_t;
typedef struct ze_scheduling_hint_exp_desc_t ze_scheduling_hint_exp_desc_t;
typedef struct zex_counter_based_event_desc_t zex_counter_based_event_desc_t;

#endif
