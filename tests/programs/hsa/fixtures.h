#ifndef TESTS_HSA_FIXTURES_H
#define TESTS_HSA_FIXTURES_H

#include "tests/support/cases.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define OK(call) CHECK((call) == HSA_STATUS_SUCCESS)

static inline hsa_signal_t new_signal(void) {
    hsa_signal_t signal;
    OK(hsa_signal_create(1, 0, NULL, &signal));
    return signal;
}

static inline hsa_queue_t *new_queue(void) {
    hsa_queue_t *queue;
    OK(hsa_queue_create((hsa_agent_t){2}, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, &queue));
    return queue;
}

static inline hsa_executable_t new_executable(void) {
    hsa_executable_t executable;
    OK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "",
                                 &executable));
    return executable;
}

#endif
