#include "tests/programs/core/toy.h"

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
toy_plug toyCreatePlug(toy address, IGNORED toy socket) {
    return (toy_plug)address;
}
int toyDestroyPlug(IGNORED toy_plug plug) {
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
