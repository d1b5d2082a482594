/* The stand-in's events and pools. */
#include "tests/programs/ze/driver.h"

#include <string.h>

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *description,
                               uint32_t device_count, ze_device_handle_t *devices,
                               ze_event_pool_handle_t *out) {
    NEED((devices || !device_count) && (!description || description->count), INVALID_SIZE);
    MAKE(out, POOL, context, CONTEXT, description);
    OBJECT(*out)->capacity = description->count;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool) {
    return destroy_object(pool, POOL);
}

static ze_result_t export_pool(ze_event_pool_handle_t pool, ze_ipc_event_pool_handle_t *out) {
    TRY(check_object(pool, POOL));
    memcpy(out->data, &OBJECT(pool)->capacity, sizeof(uint32_t));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t open_pool(ze_context_handle_t context, ze_ipc_event_pool_handle_t exported,
                             ze_event_pool_handle_t *out) {
    ze_event_pool_desc_t description = {0};
    memcpy(&description.count, exported.data, sizeof description.count);
    return create_pool(context, &description, 0, NULL, out);
}

TABLE(EventPool, event_pool, .pfnCreate = create_pool, .pfnDestroy = destroy_pool,
      .pfnGetIpcHandle = export_pool, .pfnOpenIpcHandle = open_pool,
      .pfnCloseIpcHandle = destroy_pool)

static ze_result_t create_event(ze_event_pool_handle_t pool, const ze_event_desc_t *description,
                                ze_event_handle_t *out) {
    NEED(!pool || !description || description->index < OBJECT(pool)->capacity, INVALID_ARGUMENT);
    MAKE(out, EVENT, pool, POOL, description);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_event(ze_event_handle_t event) {
    return destroy_object(event, EVENT);
}

static ze_result_t signal_event(ze_event_handle_t event) {
    TRY(check_object(event, EVENT));
    OBJECT(event)->is_signalled = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset_event(ze_event_handle_t event) {
    TRY(check_object(event, EVENT));
    OBJECT(event)->is_signalled = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_event(ze_event_handle_t event) {
    TRY(check_object(event, EVENT));
    return OBJECT(event)->is_signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

/* Whatever was submitted has run already. */
static ze_result_t await_event(ze_event_handle_t event, uint64_t timeout) {
    (void)timeout;
    return query_event(event);
}

TABLE(Event, event, .pfnCreate = create_event, .pfnDestroy = destroy_event,
      .pfnHostSignal = signal_event, .pfnHostReset = reset_event, .pfnQueryStatus = query_event,
      .pfnHostSynchronize = await_event)
