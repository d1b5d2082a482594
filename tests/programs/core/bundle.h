/* A stand-in runtime that is built on the toy runtime, as Unified Runtime is on OpenCL. Each
 * function makes the toy calls that its caller lists, and then returns the outcome that it is
 * given. So a program can have this runtime leak, or fail halfway. */
#ifndef TESTS_CORE_BUNDLE_H
#define TESTS_CORE_BUNDLE_H

#include "tests/programs/core/toy.h"

typedef struct bundle_object *bundle; /* has a reference count */
typedef struct bundle_block_object *bundle_block;

enum toy_function { TOY_CREATE, TOY_CREATE_HOLDING, TOY_ACQUIRE, TOY_RETAIN, TOY_RELEASE };
enum { MAX_TOY_CALLS = 24 };

struct toy_calls {
    int count;
    struct toy_call {
        enum toy_function function;
        toy handle, parent;
    } calls[MAX_TOY_CALLS];
};

/* Sets `*created` to the address even if it fails, as a careless runtime may. */
int bundleCreate(bundle *created, toy address, const struct toy_calls *calls,
                 enum toy_outcome outcome);
int bundleRetain(bundle handle, const struct toy_calls *calls, enum toy_outcome outcome);
int bundleRelease(bundle handle, const struct toy_calls *calls, enum toy_outcome outcome);
int bundleUse(bundle handle, const struct toy_calls *calls);

/* It frees a block from toyAllocate too, as SYCL frees memory from its driver. */
int bundleFree(bundle_block block);

/* Has no hook, like the code with which libsycl sets itself up. */
void bundle_set_up(const struct toy_calls *calls);

#endif
