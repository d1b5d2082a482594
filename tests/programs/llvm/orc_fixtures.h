/* What the ORC cases build on. The caller owns each result. */
#ifndef TESTS_PROGRAMS_LLVM_ORC_FIXTURES_H
#define TESTS_PROGRAMS_LLVM_ORC_FIXTURES_H

#include "tests/programs/llvm/fixtures.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>

/* `builder` may be NULL. */
LLVMOrcLLJITRef new_jit(LLVMOrcLLJITBuilderRef builder);
void end_jit(LLVMOrcLLJITRef jit);
/* As module_in, in a context of its own. */
LLVMOrcThreadSafeModuleRef safe_module(const char *name);
void add_module(LLVMOrcLLJITRef jit, const char *name);
/* Units that define one function: at once, or when it is looked up. `materialize` gets the JIT. */
LLVMOrcMaterializationUnitRef absolute_unit(LLVMOrcLLJITRef jit, const char *name);
LLVMOrcMaterializationUnitRef
custom_unit(LLVMOrcLLJITRef jit, const char *name,
            LLVMOrcMaterializationUnitMaterializeFunction materialize);
void define(LLVMOrcLLJITRef jit, LLVMOrcMaterializationUnitRef unit);
/* Looks the function up and calls it. False if the lookup fails. */
bool answers(LLVMOrcLLJITRef jit, const char *name);
/* Consumes the error, and says whether there was one. */
bool failed(LLVMErrorRef error);

static const LLVMJITSymbolFlags function_flags = {
    LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};

#endif
