#include "cli/model/memory.h"

void memory_location_free(struct memory_location *location) {
    stack_free_box(location->stack);
    list_free(&location->bytes);
}

void memory_use_free(struct memory_use *memory) {
    if (!memory)
        return;
    list_each (location, &memory->locations)
        memory_location_free(location);
    list_free(&memory->locations);
    list_free(&memory->highs);
    list_free(&memory->lows);
    list_free(&memory->milliseconds);
    free(memory);
}
