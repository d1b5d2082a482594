/* The names for the legacy default stream. */
#include "runtime_queued.h"
