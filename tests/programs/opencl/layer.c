/* A loader layer that passes retains on through a function with the API's own name. */
#include "tests/programs/opencl/khronos.h"

#include <CL/cl_layer.h>
#include <stdio.h>

static const cl_icd_dispatch *below;

cl_int clRetainEvent(cl_event event) {
    puts("through the layer");
    return below->clRetainEvent(event);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    if (param_value && param_value_size >= sizeof(cl_layer_api_version))
        *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static const cl_icd_dispatch own = {.clRetainEvent = clRetainEvent};
    below = target_dispatch;
    *num_entries_ret = num_entries;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
