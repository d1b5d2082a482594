/* An annotated runtime with one handle, and the places that a case can have it used from. */
#ifndef TESTS_TEARDOWN_TOY_H
#define TESTS_TEARDOWN_TOY_H

#include "handlesan.h"

typedef void action();

/* Does what it was given, if anything, when it is destroyed. */
struct Deferred {
    action *deed = nullptr;
    ~Deferred() {
        if (deed)
            deed();
    }
};

extern "C" {
void toy_start();
void toy_use(); /* destroys the handle */
void toy_stop();

/* libhost.so runs these in the order of their declaration. */
void host_in_local_static(action *deed);
void host_in_function(action *deed);
void host_in_static(action *deed);
void host_in_function_200(action *deed);
void host_in_function_101(action *deed);

void plugin_in_static(action *deed);
}

#endif
