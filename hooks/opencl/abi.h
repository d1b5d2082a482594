/* As much of OpenCL's ABI as the rows need, so that building takes no OpenCL headers.
 * tests/headers checks it against the real ones. */
#ifndef HANDLESAN_OPENCL_ABI_H
#define HANDLESAN_OPENCL_ABI_H

#include <stddef.h>
#include <stdint.h>

/* Handles that are tracked. */
typedef struct opencl_device_id *cl_device_id;
typedef struct opencl_context *cl_context;
typedef struct opencl_command_queue *cl_command_queue;
typedef struct opencl_mem *cl_mem;
typedef struct opencl_program *cl_program;
typedef struct opencl_kernel *cl_kernel;
typedef struct opencl_event *cl_event;
typedef struct opencl_sampler *cl_sampler;
typedef struct opencl_command_buffer_khr *cl_command_buffer_khr;
typedef struct opencl_semaphore_khr *cl_semaphore_khr;
typedef struct opencl_accelerator_intel *cl_accelerator_intel;

/* Not the same type as cl_mem here, so that a parameter spelt this way is not checked. */
struct _cl_mem;

/* Pointers that are passed through. */
typedef struct opencl_platform_id *cl_platform_id;
typedef struct opencl_mutable_command_khr *cl_mutable_command_khr;
typedef struct opencl_glsync *cl_GLsync;
typedef void *CLeglDisplayKHR, *CLeglImageKHR, *CLeglSyncKHR;
typedef struct opencl_image_format cl_image_format;
typedef struct opencl_va_image_format VAImageFormat;

typedef int32_t cl_int, cl_GLint;
typedef int64_t cl_context_properties, cl_device_partition_property, cl_egl_image_properties_khr,
    cl_import_properties_arm, cl_pipe_properties;
typedef uint32_t cl_uint, VASurfaceID, cl_GLenum, cl_GLuint, cl_accelerator_info_intel,
    cl_accelerator_type_intel, cl_addressing_mode, cl_bool, cl_buffer_create_type,
    cl_command_buffer_info_khr, cl_command_buffer_update_type_khr, cl_command_queue_info,
    cl_context_info, cl_device_info, cl_event_info, cl_external_semaphore_handle_type_khr,
    cl_filter_mode, cl_gl_object_type, cl_gl_texture_info, cl_image_info, cl_image_pitch_info_qcom,
    cl_image_requirements_info_ext, cl_kernel_arg_info, cl_kernel_exec_info,
    cl_kernel_exec_info_arm, cl_kernel_info, cl_kernel_sub_group_info, cl_kernel_work_group_info,
    cl_mem_advice_intel, cl_mem_info, cl_mem_info_intel, cl_mem_object_type,
    cl_mipmap_filter_mode_img, cl_mutable_command_info_khr, cl_perf_hint_qcom, cl_pipe_info,
    cl_profiling_info, cl_program_build_info, cl_program_info, cl_sampler_info,
    cl_semaphore_info_khr, cl_sync_point_khr, cl_va_api_device_set_intel,
    cl_va_api_device_source_intel;
typedef uint64_t cl_bitfield, cl_command_buffer_properties_khr, cl_command_properties_khr,
    cl_command_queue_properties, cl_device_partition_property_ext, cl_device_type, cl_map_flags,
    cl_mem_device_address_ext, cl_mem_flags, cl_mem_migration_flags, cl_mem_migration_flags_ext,
    cl_mem_properties, cl_mem_properties_intel, cl_queue_properties, cl_queue_properties_khr,
    cl_sampler_properties, cl_semaphore_payload_khr, cl_semaphore_properties_khr,
    cl_semaphore_reimport_properties_khr, cl_svm_mem_flags, cl_svm_mem_flags_arm, cl_ulong;

/* See command_buffers.def. */
typedef uintptr_t cl_wide;

typedef struct {
    cl_mem_object_type image_type;
    size_t image_width, image_height, image_depth, image_array_size;
    size_t image_row_pitch, image_slice_pitch;
    cl_uint num_mip_levels, num_samples;
    cl_mem mem_object;
} cl_image_desc;

#endif
