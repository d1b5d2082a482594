/* A version of UR in which a familiar name has another signature. */
#ifndef TESTS_LATER_LOADER_H
#define TESTS_LATER_LOADER_H

int urLoaderInit(unsigned flags, void *config);
int urEventRelease(long a, long b, long c, long d, long e, long f, long g, long *sum);

#endif
