/* What the C cases build on. The caller owns each result. */
#ifndef TESTS_PROGRAMS_LLVM_FIXTURES_H
#define TESTS_PROGRAMS_LLVM_FIXTURES_H

#include "tests/programs/llvm/cases.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/TargetMachine.h>

enum { ANSWER = 42 };

void start_native_target(void);
/* Defines `int NAME(void)`, which returns ANSWER. */
LLVMModuleRef module_in(LLVMContextRef context, const char *name);
LLVMMemoryBufferRef text_buffer(const char *text);
LLVMMemoryBufferRef bitcode_buffer(void);
/* An object file that defines `answer`. */
LLVMMemoryBufferRef object_buffer(void);
LLVMTargetMachineRef host_machine(void);
LLVMExecutionEngineRef engine_for(LLVMModuleRef module);
LLVMMCJITMemoryManagerRef memory_manager(void);
/* Its errors are dropped, where LLVM would print them and exit. */
LLVMContextRef quiet_context(void);

#endif
