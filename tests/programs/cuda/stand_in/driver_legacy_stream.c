/* The names for the legacy default stream. */
#include "driver_queued.h"
