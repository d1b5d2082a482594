/* A stand-in for an OpenCL driver that frees its state in a destructor. */
#ifndef TESTS_LATE_DRIVER_H
#define TESTS_LATE_DRIVER_H

/* Crashes once the destructor has run. */
int driver_add_references(int count);

#endif
