/* A toy runtime whose queue takes a reference to each event that it is given, and forgets to drop
 * it when the work is cancelled. The program releases all that it owns, and the retain never passes
 * through the API, so only an annotation can show it. With "fixed", a cancel drops the reference.
 */
#include <handlesan.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool fixed;

/* --- The runtime */

struct event {
    int references;
};

static struct event *event_create(void) {
    struct event *event = malloc(sizeof *event);
    if (!event)
        abort();
    event->references = 1;
    handlesan_created(NULL, "event", event);
    return event;
}

static void event_retain(struct event *event) {
    event->references++;
    handlesan_retained(NULL, "event", event);
}

static void event_release(struct event *event) {
    handlesan_released(NULL, "event", event);
    if (--event->references == 0)
        free(event);
}

static struct event *pending;

static void queue_submit(struct event *event) {
    event_retain(event);
    pending = event;
}

static void queue_cancel(void) {
    if (fixed)
        event_release(pending);
    pending = NULL;
}

/* --- The program */

int main(int argc, char **argv) {
    fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    struct event *event = event_create();
    queue_submit(event);
    queue_cancel();
    event_release(event); /* NOLINT(clang-analyzer-unix.Malloc): it does not follow the count */
    return 0;
}
