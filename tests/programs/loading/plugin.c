/* With optimisation each of these is a jump, so the return address does not lead back here. */
#include "tests/programs/loading/plugin.h"

LLVMMemoryBufferRef plugin_create(void) {
    return LLVMCreateMemoryBufferWithMemoryRangeCopy("x", 1, "name");
}

void plugin_dispose(LLVMMemoryBufferRef buffer) {
    LLVMDisposeMemoryBuffer(buffer);
}
