/* A fourth stand-in runtime, with memory and in-order queues. Its blocks have the addresses that
 * the caller chooses, and its work finishes only when something waits for it. */
#ifndef TESTS_CORE_SHELF_H
#define TESTS_CORE_SHELF_H

#include <stdbool.h>
#include <stddef.h>

typedef struct shelf_queue_object *shelf_queue;
typedef struct shelf_event_object *shelf_event;
typedef struct shelf_kernel_object *shelf_kernel;

char *shelfAllocate(char *address, size_t bytes);
int shelfFree(char *address);
int shelfFreeInOrder(char *address, shelf_queue queue);
int shelfRead(char *address, size_t bytes);
/* Reserved addresses are blocks of a second family. Mapped ones are no block. */
char *shelfReserve(char *address, size_t bytes);
int shelfUnreserve(char *address);
int shelfReadReserved(char *address);
char *shelfMap(char *address, size_t bytes);
/* Opened memory has a reference count. A query gives no reference. */
char *shelfOpen(char *address, size_t bytes);
int shelfClose(char *address);
char *shelfQueryOpened(char *address);

/* A queue and a kernel are mere numbers. */
shelf_kernel shelfCreateKernel(shelf_kernel number);
int shelfDestroyKernel(shelf_kernel kernel);
int shelfSetArgument(shelf_kernel kernel, unsigned index, char *address);

/* `event` may be NULL. */
int shelfFill(shelf_queue queue, char *address, size_t bytes, shelf_event *event);
int shelfLaunch(shelf_queue queue, shelf_kernel kernel, shelf_event *event);
int shelfOrderAfter(shelf_queue queue, shelf_event event);
int shelfAwaitValue(shelf_queue queue);
int shelfWait(shelf_event event);
int shelfFinish(shelf_queue queue);
int shelfDestroyEvent(shelf_event event);

/* These have no row. The caller, which knows what waits for what, says which work has finished. */
void finish_event(shelf_event event);
/* It aborts if the event is destroyed during the call, in which it runs `during_query`. */
bool has_event_finished(shelf_event event);
extern void (*during_query)(void);

#endif
