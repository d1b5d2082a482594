/* The stand-in's allocator of handles, and the objects that have no behaviour. */
#include "tests/programs/ze/driver.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *free_objects;

struct object *new_object(enum kind kind, void *parent) {
    pthread_mutex_lock(&lock);
    struct object *object = free_objects;
    if (object)
        free_objects = object->next_free;
    pthread_mutex_unlock(&lock);
    if (!object && !(object = malloc(sizeof *object)))
        abort();
    *object = (struct object){.kind = kind, .parent = parent};
    return object;
}

ze_result_t check_object(const void *handle, enum kind kind) {
    NEED(handle, INVALID_NULL_HANDLE);
    NEED(OBJECT(handle)->kind == kind, INVALID_ARGUMENT);
    return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_object(void *handle, enum kind kind) {
    TRY(check_object(handle, kind));
    struct object *object = handle;
    free(object->commands);
    pthread_mutex_lock(&lock);
    object->kind = DEAD;
    object->next_free = free_objects;
    free_objects = object;
    pthread_mutex_unlock(&lock);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_context(ze_driver_handle_t driver, const ze_context_desc_t *description,
                                  ze_context_handle_t *out) {
    NEED(driver, INVALID_NULL_HANDLE);
    NEED(description && out, INVALID_NULL_POINTER);
    *out = (ze_context_handle_t)new_object(CONTEXT, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_context_for(ze_driver_handle_t driver,
                                      const ze_context_desc_t *description, uint32_t count,
                                      ze_device_handle_t *devices, ze_context_handle_t *out) {
    NEED(devices || !count, INVALID_SIZE);
    return create_context(driver, description, out);
}

static ze_result_t destroy_context(ze_context_handle_t context) {
    return destroy_object(context, CONTEXT);
}

static ze_result_t context_status(ze_context_handle_t context) {
    return check_object(context, CONTEXT);
}

static ze_result_t make_resident(ze_context_handle_t context, ze_device_handle_t device,
                                 void *memory, size_t size) {
    IS_DEVICE(device);
    NEED(memory || !size, INVALID_NULL_POINTER);
    return check_object(context, CONTEXT);
}

TABLE(Context, context, .pfnCreate = create_context, .pfnCreateEx = create_context_for,
      .pfnDestroy = destroy_context, .pfnGetStatus = context_status,
      .pfnMakeMemoryResident = make_resident)

/* The only module that builds is the text "module". Bad arguments are refused with no log. */
static ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_module_desc_t *description, ze_module_handle_t *out,
                                 ze_module_build_log_handle_t *log) {
    IS_DEVICE(device);
    NEED(description && description->pInputModule, INVALID_NULL_POINTER);
    NEED(description->inputSize, INVALID_SIZE);
    if (log)
        *log = (ze_module_build_log_handle_t)new_object(LOG, NULL);
    NEED(description->inputSize == strlen("module") &&
             !memcmp(description->pInputModule, "module", description->inputSize),
         MODULE_BUILD_FAILURE);
    MAKE(out, MODULE, context, CONTEXT, description);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t link_modules(uint32_t count, ze_module_handle_t *modules,
                                ze_module_build_log_handle_t *log) {
    NEED(modules, INVALID_NULL_POINTER);
    for (uint32_t i = 0; i < count; i++)
        TRY(check_object(modules[i], MODULE));
    if (log)
        *log = (ze_module_build_log_handle_t)new_object(LOG, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_module(ze_module_handle_t module) {
    return destroy_object(module, MODULE);
}

static ze_result_t destroy_log(ze_module_build_log_handle_t log) {
    return destroy_object(log, LOG);
}

static ze_result_t create_kernel(ze_module_handle_t module, const ze_kernel_desc_t *description,
                                 ze_kernel_handle_t *out) {
    NEED(description && description->pKernelName, INVALID_NULL_POINTER);
    NEED(!strcmp(description->pKernelName, "kernel"), INVALID_KERNEL_NAME);
    MAKE(out, KERNEL, module, MODULE, description);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_kernel(ze_kernel_handle_t kernel) {
    return destroy_object(kernel, KERNEL);
}

TABLE(Module, module, .pfnCreate = create_module, .pfnDestroy = destroy_module,
      .pfnDynamicLink = link_modules)
TABLE(ModuleBuildLog, module_build_log, .pfnDestroy = destroy_log)
TABLE(Kernel, kernel, .pfnCreate = create_kernel, .pfnDestroy = destroy_kernel)

static ze_result_t create_image(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_image_desc_t *description, ze_image_handle_t *out) {
    IS_DEVICE(device);
    MAKE(out, IMAGE, context, CONTEXT, description);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_view(ze_context_handle_t context, ze_device_handle_t device,
                               const ze_image_desc_t *description, ze_image_handle_t image,
                               ze_image_handle_t *out) {
    TRY(check_object(image, IMAGE));
    return create_image(context, device, description, out);
}

static ze_result_t destroy_image(ze_image_handle_t image) {
    return destroy_object(image, IMAGE);
}

static ze_result_t create_sampler(ze_context_handle_t context, ze_device_handle_t device,
                                  const ze_sampler_desc_t *description, ze_sampler_handle_t *out) {
    IS_DEVICE(device);
    MAKE(out, SAMPLER, context, CONTEXT, description);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_sampler(ze_sampler_handle_t sampler) {
    return destroy_object(sampler, SAMPLER);
}

TABLE(Image, image, .pfnCreate = create_image, .pfnDestroy = destroy_image)
TABLE(ImageExp, image_exp, .pfnViewCreateExp = create_view)
TABLE(Sampler, sampler, .pfnCreate = create_sampler, .pfnDestroy = destroy_sampler)
