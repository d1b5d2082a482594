/* What the plugins offer. */
#ifndef TESTS_PROGRAMS_LOADING_PLUGIN_H
#define TESTS_PROGRAMS_LOADING_PLUGIN_H

#include <llvm-c/Core.h>

LLVMMemoryBufferRef plugin_create(void);
void plugin_dispose(LLVMMemoryBufferRef buffer);
void early_finish(void);

#endif
