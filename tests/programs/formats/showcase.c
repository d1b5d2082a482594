/* Mistakes that between them fill every part of every report format. */
#include "tests/support/cases.h"

#include <handlesan.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 40, CROWD = 400 };

static char event, queue, buffers[FRAMES], crowd[CROWD];

static void balanced_user(void) {
    handlesan_retained("gpu", "event", &event);
    handlesan_released("gpu", "event", &event);
}

static void hand_to_interop(void) {
    handlesan_retained("gpu", "event", &event); /* @unpaired */
    if (fixed)
        handlesan_released("gpu", "event", &event);
}

static void submit(void) {
    handlesan_created("gpu", "event", &event);
    for (int i = 0; i < 3; i++)
        balanced_user();
    hand_to_interop();
    handlesan_released("gpu", "event", &event);
}

static void render(void) {
    for (int i = 0; i < FRAMES; i++) {
        handlesan_created(NULL, "buffer", &buffers[i]);
        if (fixed)
            handlesan_released(NULL, "buffer", &buffers[i]);
        handlesan_checkpoint("frame");
    }
}

static void stop_runtime(void) {
    handlesan_runtime_stopped("driver");
}

static void drain_queue(void) {
    handlesan_used("driver", NULL, NULL); /* @late */
}

static void mixed(void) {
    handlesan_runtime_started("driver");
    atexit(fixed ? stop_runtime : drain_queue);
    atexit(fixed ? drain_queue : stop_runtime);
    submit();
    render();
}

static void names(void) {
    const char *name = "\"'</script><img src=x onerror=document.title='run'><!--]]>&amp;"
                       "[a](1){0}\x1b[2J\r\n\xff\xef\xbf\xbf\xe2\x80\xae\xe2\x80\xac";
    handlesan_created(name, name, &queue); /* </script><b>& */
    if (fixed)
        handlesan_released(name, name, &queue);
}

static void hundreds(void) {
    for (int i = 0; i < CROWD; i++) {
        char type[32];
        snprintf(type, sizeof type, "kernel_%d", i);
        handlesan_created(NULL, type, &crowd[i]);
        if (fixed)
            handlesan_released(NULL, type, &crowd[i]);
    }
}

/* Ten different histories, with 40 handles each. */
static void varied(void) {
    for (int i = 0; i < CROWD; i++) {
        handlesan_created(NULL, "kernel", &crowd[i]);
        for (int use = 0; use <= i % 10; use++) {
            handlesan_retained(NULL, "kernel", &crowd[i]);
            handlesan_released(NULL, "kernel", &crowd[i]);
        }
        if (fixed)
            handlesan_released(NULL, "kernel", &crowd[i]);
    }
}

MAIN(CASE(mixed), CASE(names), CASE(hundreds), CASE(varied))
