/* Tells which of two LLVMs a call reached. */
#ifndef TESTS_PROGRAMS_LOADING_ORIGIN_H
#define TESTS_PROGRAMS_LOADING_ORIGIN_H

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <string.h>

/* A buffer starts with a pointer to its table of virtual functions, which is in that library. */
static inline const char *library_that_made(LLVMMemoryBufferRef buffer) {
    Dl_info info;
    return dladdr(*(void **)buffer, &info) ? basename(info.dli_fname) : "unknown";
}

#endif
