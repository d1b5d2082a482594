/* Functions that the stand-in driver has in a release to come, with signatures that no header has.
 * Each refuses the call unless its numbers are what they are named. */
#ifndef TESTS_CUDA_STAND_IN_FUTURE_H
#define TESTS_CUDA_STAND_IN_FUTURE_H

#include <cuda.h>

#define FUTURE_VERSION 99000

CUresult cuEventCreate_v9(long one, double two, long three, CUevent *event);
CUresult cuStreamDestroy_v9(long one, CUstream stream);

#endif
