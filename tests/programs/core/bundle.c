#include "tests/programs/core/bundle.h"

#define IGNORED __attribute__((unused))

static int call_toys(const struct toy_calls *list, enum toy_outcome outcome) {
    for (const struct toy_call *call = list->calls; call < list->calls + list->count; call++) {
        switch (call->function) {
        case TOY_CREATE:
            toyCreate(call->handle);
            break;
        case TOY_CREATE_HOLDING:
            toyCreateHolding(call->handle, call->parent);
            break;
        case TOY_ACQUIRE:
            toyAcquire(call->handle, TOY_DONE);
            break;
        case TOY_RETAIN:
            toyRetain(call->handle);
            break;
        case TOY_RELEASE:
            toyRelease(call->handle, TOY_DONE);
            break;
        }
    }
    return outcome;
}

int bundleFree(IGNORED bundle_block block) {
    return TOY_DONE;
}

int bundleCreate(bundle *created, toy address, const struct toy_calls *calls,
                 enum toy_outcome outcome) {
    *created = (bundle)address;
    return call_toys(calls, outcome);
}
int bundleRetain(IGNORED bundle handle, const struct toy_calls *calls, enum toy_outcome outcome) {
    return call_toys(calls, outcome);
}
int bundleRelease(IGNORED bundle handle, const struct toy_calls *calls, enum toy_outcome outcome) {
    return call_toys(calls, outcome);
}
int bundleUse(IGNORED bundle handle, const struct toy_calls *calls) {
    return call_toys(calls, TOY_DONE);
}
void bundle_set_up(const struct toy_calls *calls) {
    call_toys(calls, TOY_DONE);
}
