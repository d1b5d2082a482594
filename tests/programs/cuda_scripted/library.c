#include "script.h"

void library_start(void) {
    CUevent event;
    cuEventCreate(&event, 0);
}
