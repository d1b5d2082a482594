#include "toy.h"

namespace {
struct DeviceInfo {
    action *deed = nullptr;
    ~DeviceInfo() {
        if (deed)
            deed(); /* a tail call, when optimised */
    }
} device_info;
} // namespace

void plugin_in_static(action *deed) {
    device_info.deed = deed;
}
