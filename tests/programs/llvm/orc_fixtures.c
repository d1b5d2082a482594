#include "tests/programs/llvm/orc_fixtures.h"

LLVMOrcLLJITRef new_jit(LLVMOrcLLJITBuilderRef builder) {
    start_native_target();
    LLVMOrcLLJITRef jit;
    REQUIRE(!LLVMOrcCreateLLJIT(&jit, builder)); /* @jit */
    return jit;
}

void end_jit(LLVMOrcLLJITRef jit) {
    REQUIRE(!LLVMOrcDisposeLLJIT(jit));
}

LLVMOrcThreadSafeModuleRef safe_module(const char *name) {
    LLVMOrcThreadSafeContextRef context = LLVMOrcCreateNewThreadSafeContext();
    LLVMModuleRef module = module_in(LLVMOrcThreadSafeContextGetContext(context), name);
    LLVMOrcThreadSafeModuleRef safe = LLVMOrcCreateNewThreadSafeModule(module, context); /* @made */
    LLVMOrcDisposeThreadSafeContext(context);
    return safe;
}

void add_module(LLVMOrcLLJITRef jit, const char *name) {
    REQUIRE(!LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), safe_module(name)));
}

static int native_answer(void) {
    return ANSWER;
}

LLVMOrcMaterializationUnitRef absolute_unit(LLVMOrcLLJITRef jit, const char *name) {
    __typeof__(*(LLVMOrcCSymbolMapPairs)NULL) symbol = {LLVMOrcLLJITMangleAndIntern(jit, name),
                                                        {(uintptr_t)native_answer, function_flags}};
    return LLVMOrcAbsoluteSymbols(&symbol, 1); /* @made */
}

static void forget(void *state) {
    (void)state;
}

LLVMOrcMaterializationUnitRef
custom_unit(LLVMOrcLLJITRef jit, const char *name,
            LLVMOrcMaterializationUnitMaterializeFunction materialize) {
    LLVMOrcCSymbolFlagsMapPair symbol = {LLVMOrcLLJITMangleAndIntern(jit, name), function_flags};
    return LLVMOrcCreateCustomMaterializationUnit(name, jit, &symbol, 1, NULL, materialize, NULL,
                                                  forget);
}

void define(LLVMOrcLLJITRef jit, LLVMOrcMaterializationUnitRef unit) {
    REQUIRE(!LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), unit));
}

bool answers(LLVMOrcLLJITRef jit, const char *name) {
    LLVMOrcExecutorAddress address;
    return !failed(LLVMOrcLLJITLookup(jit, &address, name)) && ((int (*)(void))address)() == ANSWER;
}

bool failed(LLVMErrorRef error) {
    if (error)
        LLVMConsumeError(error);
    return error != NULL;
}
