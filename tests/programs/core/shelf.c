#include "tests/programs/core/shelf.h"

#include <stdatomic.h>
#include <stdlib.h>

struct shelf_event_object {
    atomic_bool has_finished, is_being_asked;
};

void (*during_query)(void);

char *shelfAllocate(char *address, size_t bytes) {
    (void)bytes;
    return address;
}

int shelfFree(char *address) {
    return !address;
}

int shelfFreeInOrder(char *address, shelf_queue queue) {
    return !address || !queue;
}

int shelfRead(char *address, size_t bytes) {
    return bytes && !address;
}

char *shelfReserve(char *address, size_t bytes) {
    return bytes ? address : NULL;
}

int shelfUnreserve(char *address) {
    return !address;
}

int shelfReadReserved(char *address) {
    return !address;
}

char *shelfMap(char *address, size_t bytes) {
    return bytes ? address : NULL;
}

char *shelfOpen(char *address, size_t bytes) {
    return bytes ? address : NULL;
}

int shelfClose(char *address) {
    return !address;
}

char *shelfQueryOpened(char *address) {
    return address;
}

shelf_kernel shelfCreateKernel(shelf_kernel number) {
    return number;
}

int shelfDestroyKernel(shelf_kernel kernel) {
    return !kernel;
}

int shelfSetArgument(shelf_kernel kernel, unsigned index, char *address) {
    (void)index, (void)address;
    return !kernel;
}

static int submit(shelf_queue queue, shelf_event *event) {
    if (event)
        *event = calloc(1, sizeof **event);
    return !queue;
}

int shelfFill(shelf_queue queue, char *address, size_t bytes, shelf_event *event) {
    (void)address, (void)bytes;
    return submit(queue, event);
}

int shelfLaunch(shelf_queue queue, shelf_kernel kernel, shelf_event *event) {
    (void)kernel;
    return submit(queue, event);
}

int shelfOrderAfter(shelf_queue queue, shelf_event event) {
    return !queue || !event;
}

int shelfAwaitValue(shelf_queue queue) {
    return !queue;
}

int shelfWait(shelf_event event) {
    finish_event(event);
    return 0;
}

int shelfFinish(shelf_queue queue) {
    return !queue;
}

int shelfDestroyEvent(shelf_event event) {
    if (event->is_being_asked)
        abort();
    free(event);
    return 0;
}

void finish_event(shelf_event event) {
    event->has_finished = true;
}

bool has_event_finished(shelf_event event) {
    event->is_being_asked = true;
    if (during_query)
        during_query();
    event->is_being_asked = false;
    return event->has_finished;
}
