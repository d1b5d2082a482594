#include "tests/programs/hsa/offloading.h"

namespace {
bool has_deinit;
}

struct DeviceInfo {
    DeviceInfo() {
        hsa_init();
    }
    ~DeviceInfo() {
        if (!has_deinit)
            hsa_shut_down();
    }
};
static DeviceInfo device_info;

hsa_signal_t plugin_start(bool is_explicit) {
    hsa_signal_t signal = {0};
    has_deinit = is_explicit;
    hsa_signal_create(1, 0, nullptr, &signal);
    return signal;
}

void plugin_finish(hsa_signal_t signal) {
    if (has_deinit) {
        hsa_signal_destroy(signal);
        hsa_shut_down();
    } else {
        hsa_signal_destroy(signal);
    }
}
