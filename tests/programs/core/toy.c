#include "tests/programs/core/toy.h"

#include <stddef.h>

#define IGNORED __attribute__((unused))

toy toyCreate(toy address) {
    return address;
}
toy toyCreateInside(toy address, IGNORED toy parent) {
    return address;
}
toy toyCreateHolding(toy address, IGNORED toy parent) {
    return address;
}
int toyRetain(IGNORED toy handle) {
    return TOY_DONE;
}
int toyRelease(IGNORED toy handle, enum toy_outcome outcome) {
    return outcome;
}
int toyDestroy(IGNORED toy handle, enum toy_outcome outcome) {
    return outcome;
}
int toyUse(IGNORED toy handle) {
    return TOY_DONE;
}
int toyGive(IGNORED toy handle, IGNORED toy owner, enum toy_outcome outcome) {
    return outcome;
}
int toyTakeBack(IGNORED toy handle) {
    return TOY_DONE;
}
int toyDestroyAfter(IGNORED toy handle, void (*callback)(void)) {
    callback();
    return TOY_DONE;
}
int toyReset(IGNORED toy parent, enum toy_outcome outcome) {
    return outcome;
}
toy toyAcquire(toy address, enum toy_outcome outcome) {
    return outcome == TOY_DONE ? address : NULL;
}
toy toyAcquireInside(toy address, IGNORED toy parent) {
    return address;
}
toy toyBorrow(toy address) {
    return address;
}
toy toyBorrowInside(toy address, IGNORED toy parent) {
    return address;
}
toy_plug toyBorrowPlug(toy address) {
    return (toy_plug)address;
}
toy_plug toyBorrowPlugInside(toy address, IGNORED toy parent) {
    return (toy_plug)address;
}
toy_plug toyCreatePlug(toy address, IGNORED toy socket) {
    return (toy_plug)address;
}
int toyUsePlug(IGNORED toy_plug plug) {
    return TOY_DONE;
}
int toyDestroyPlug(IGNORED toy_plug plug) {
    return TOY_DONE;
}
toy_event toyCreateEvent(toy address, IGNORED toy parent) {
    return (toy_event)address;
}
toy_block toyAllocate(toy address) {
    return (toy_block)address;
}
int toyFree(IGNORED toy_block block) {
    return TOY_DONE;
}
int toyUseEvent(IGNORED toy_event event) {
    return TOY_DONE;
}
int toyDestroyEvent(IGNORED toy_event event) {
    return TOY_DONE;
}
int toyStart(void) {
    return TOY_DONE;
}
int toyStop(void) {
    return TOY_DONE;
}
int toyShutDown(void) {
    return TOY_DONE;
}
int toyReleaseAll(IGNORED const toy *handles, IGNORED int count, enum toy_outcome outcome,
                  void (*during)(void)) {
    if (during)
        during();
    return outcome;
}
toy toyCreateShared(toy address, IGNORED enum toy_relation relation, IGNORED const toy *parents,
                    IGNORED int count) {
    return address;
}
toy_number toyCreateNumber(IGNORED toy parent, long number) {
    return (toy_number)number;
}
int toyUseNumber(IGNORED toy parent, IGNORED toy_number number) {
    return TOY_DONE;
}
int toyDestroyNumber(IGNORED toy parent, IGNORED toy_number number) {
    return TOY_DONE;
}

static void (*registered)(void);
int toySetCallback(void (*callback)(void)) {
    registered = callback;
    return TOY_DONE;
}
void toy_run_callback(void) {
    registered();
}

long toy_serial;
double toyEcho(double *received, long a0, double a1, long a2, double a3, long a4, double a5,
               long a6, double a7, long a8, double a9, long a10, double a11, long a12, double a13,
               long a14, double a15, long a16, double a17, long a18, double a19) {
    const double all[] = {(double)a0,  a1,  (double)a2,        a3,  (double)a4,  a5,
                          (double)a6,  a7,  (double)a8,        a9,  (double)a10, a11,
                          (double)a12, a13, (double)a14,       a15, (double)a16, a17,
                          (double)a18, a19, (double)toy_serial};
    for (int i = 0; i <= TOY_ECHOED; i++)
        received[i] = all[i];
    return a19;
}
