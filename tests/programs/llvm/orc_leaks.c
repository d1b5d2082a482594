/* One leak of each of ORC's types. */
#include "tests/programs/llvm/orc_fixtures.h"

CASE(leak_jit) {
    LLVMOrcLLJITRef jit = new_jit(NULL);
    add_module(jit, "answer");
    REQUIRE(answers(jit, "answer"));
    LEAK(end_jit, jit);
}

CASE(leak_jit_builder) {
    LEAK(LLVMOrcDisposeLLJITBuilder, LLVMOrcCreateLLJITBuilder()); /* @made */
}

CASE(leak_machine_builder) {
    LLVMOrcJITTargetMachineBuilderRef builder;
    REQUIRE(!LLVMOrcJITTargetMachineBuilderDetectHost(&builder)); /* @made */
    LEAK(LLVMOrcDisposeJITTargetMachineBuilder, builder);
}

CASE(leak_safe_context) {
    LEAK(LLVMOrcDisposeThreadSafeContext, LLVMOrcCreateNewThreadSafeContext()); /* @made */
}

CASE(leak_safe_module) {
    LEAK(LLVMOrcDisposeThreadSafeModule, safe_module("answer"));
}

CASE(leak_tracker) {
    LLVMOrcLLJITRef jit = new_jit(NULL);
    LLVMOrcJITDylibRef dylib = LLVMOrcLLJITGetMainJITDylib(jit);
    LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(dylib); /* @made */
    REQUIRE(!LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, tracker, safe_module("answer")));
    REQUIRE(answers(jit, "answer") && !LLVMOrcResourceTrackerRemove(tracker));
    LEAK(LLVMOrcReleaseResourceTracker, tracker);
    end_jit(jit);
}

CASE(leak_generator) {
    LLVMOrcDefinitionGeneratorRef made;
    REQUIRE(!LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&made, 0, NULL, NULL)); // @made
    LEAK(LLVMOrcDisposeDefinitionGenerator, made);
}

CASE(leak_unit) {
    LEAK(LLVMOrcDisposeMaterializationUnit, LLVMOrcAbsoluteSymbols(NULL, 0)); /* @made */
}

CASE(leak_object_layer) {
    LLVMOrcLLJITRef jit = new_jit(NULL);
    LLVMOrcExecutionSessionRef session = LLVMOrcLLJITGetExecutionSession(jit);
    LLVMOrcObjectLayerRef layer;
    layer = LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session); /* @made */
    end_jit(jit); /* first, because the session calls on every layer as it ends */
    LEAK(LLVMOrcDisposeObjectLayer, layer);
}

CASE(leak_stubs_manager) {
    LLVMOrcIndirectStubsManagerRef stubs;
    stubs = LLVMOrcCreateLocalIndirectStubsManager(LLVM_HOST_TRIPLE); /* @made */
    LEAK(LLVMOrcDisposeIndirectStubsManager, stubs);
}

CASE(leak_call_through_manager) {
    LLVMOrcLLJITRef jit = new_jit(NULL);
    LLVMOrcExecutionSessionRef session = LLVMOrcLLJITGetExecutionSession(jit);
    LLVMOrcLazyCallThroughManagerRef made;
    const char *triple = LLVM_HOST_TRIPLE;
    REQUIRE(!LLVMOrcCreateLocalLazyCallThroughManager(triple, session, 0, &made)); /* @made */
    LEAK(LLVMOrcDisposeLazyCallThroughManager, made);
    end_jit(jit);
}

CASE(leak_object_dumper) {
    LEAK(LLVMOrcDisposeDumpObjects, LLVMOrcCreateDumpObjects("", "")); /* @made */
}

typedef LLVMOrcMaterializationResponsibilityRef responsibility;

static void give_up(responsibility work) {
    LLVMOrcMaterializationResponsibilityFailMaterialization(work);
    LLVMOrcDisposeMaterializationResponsibility(work);
}

static void look_up_through(LLVMOrcMaterializationUnitMaterializeFunction materialize) {
    LLVMOrcLLJITRef jit = new_jit(NULL);
    define(jit, custom_unit(jit, "answer", materialize));
    REQUIRE(!answers(jit, "answer"));
    end_jit(jit);
}

static void copy_flags(void *jit, responsibility work) {
    (void)jit;
    size_t count;
    LLVMOrcCSymbolFlagsMapPairs flags;
    flags = LLVMOrcMaterializationResponsibilityGetSymbols(work, &count); /* @made */
    LEAK(LLVMOrcDisposeCSymbolFlagsMap, flags);
    give_up(work);
}

CASE(leak_symbol_flags) {
    look_up_through(copy_flags);
}

static void copy_names(void *jit, responsibility work) {
    (void)jit;
    size_t count;
    LLVMOrcSymbolStringPoolEntryRef *names;
    names = LLVMOrcMaterializationResponsibilityGetRequestedSymbols(work, &count); /* @made */
    LEAK(LLVMOrcDisposeSymbols, names);
    give_up(work);
}

CASE(leak_symbol_list) {
    look_up_through(copy_names);
}

static void delegate(void *jit, responsibility work) {
    LLVMOrcSymbolStringPoolEntryRef name = LLVMOrcLLJITMangleAndIntern(jit, "answer");
    responsibility part;
    REQUIRE(!LLVMOrcMaterializationResponsibilityDelegate(work, &name, 1, &part)); /* @made */
    LLVMOrcMaterializationResponsibilityFailMaterialization(part);
    LEAK(LLVMOrcDisposeMaterializationResponsibility, part);
    LLVMOrcDisposeMaterializationResponsibility(work);
}

CASE(leak_responsibility) {
    look_up_through(delegate);
}
