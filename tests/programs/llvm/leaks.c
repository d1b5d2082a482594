/* One leak of each type outside ORC. */
#include "tests/programs/llvm/fixtures.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Object.h>
#include <llvm-c/Remarks.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm-c/Transforms/PassManagerBuilder.h>

CASE(leak_module) {
    LEAK(LLVMDisposeModule, LLVMModuleCreateWithName("answer")); /* @made */
}

CASE(leak_builder) {
    LEAK(LLVMDisposeBuilder, LLVMCreateBuilder()); /* @made */
}

CASE(leak_debug_builder) {
    LLVMModuleRef module = LLVMModuleCreateWithName("answer");
    LEAK(LLVMDisposeDIBuilder, LLVMCreateDIBuilder(module)); /* @made */
    LLVMDisposeModule(module);
}

CASE(leak_temporary_node) {
    LLVMContextRef context = LLVMGetGlobalContext();
    LLVMMetadataRef replaced = LLVMTemporaryMDNode(context, NULL, 0);
    LEAK(LLVMDisposeTemporaryMDNode, LLVMTemporaryMDNode(context, NULL, 0)); /* @made */
    LLVMMetadataReplaceAllUsesWith(replaced, LLVMMDNodeInContext2(context, NULL, 0));
}

CASE(leak_buffer) {
    LEAK(LLVMDisposeMemoryBuffer, text_buffer("seven b"));
}

CASE(leak_message) {
    LLVMModuleRef module = LLVMModuleCreateWithName("answer");
    char *message;
    REQUIRE(!LLVMVerifyModule(module, LLVMReturnStatusAction, &message)); /* @made */
    LEAK(LLVMDisposeMessage, message);
    LLVMDisposeModule(module);
}

CASE(leak_error) {
    LLVMModuleRef module = LLVMModuleCreateWithName("answer");
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    REQUIRE(!LLVMRunPasses(module, "verify", NULL, options));
    LEAK(LLVMConsumeError, LLVMRunPasses(module, "nonsense", NULL, options)); /* @made */
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeModule(module);
}

CASE(leak_module_flags) {
    LLVMModuleRef module = LLVMModuleCreateWithName("answer");
    size_t count;
    LEAK(LLVMDisposeModuleFlagsMetadata, LLVMCopyModuleFlagsMetadata(module, &count)); /* @made */
    LLVMDisposeModule(module);
}

CASE(leak_metadata_entries) {
    LLVMModuleRef module = module_in(LLVMGetGlobalContext(), "answer");
    LLVMValueRef global = LLVMGetFirstFunction(module);
    size_t count;
    LEAK(LLVMDisposeValueMetadataEntries, LLVMGlobalCopyAllMetadata(global, &count)); /* @made */
    LLVMDisposeModule(module);
}

CASE(leak_pass_manager) {
    LEAK(LLVMDisposePassManager, LLVMCreatePassManager()); /* @made */
}

CASE(leak_pass_manager_builder) {
    LEAK(LLVMPassManagerBuilderDispose, LLVMPassManagerBuilderCreate()); /* @made */
}

CASE(leak_pass_options) {
    LEAK(LLVMDisposePassBuilderOptions, LLVMCreatePassBuilderOptions()); /* @made */
}

CASE(leak_target_data) {
    LEAK(LLVMDisposeTargetData, LLVMCreateTargetData("e")); /* @made */
}

CASE(leak_target_machine) {
    LEAK(LLVMDisposeTargetMachine, host_machine());
}

CASE(leak_engine) {
    LEAK(LLVMDisposeExecutionEngine, engine_for(module_in(LLVMGetGlobalContext(), "answer")));
}

CASE(leak_generic_value) {
    LEAK(LLVMDisposeGenericValue, LLVMCreateGenericValueOfFloat(LLVMDoubleType(), 1)); /* @made */
}

CASE(leak_memory_manager) {
    LEAK(LLVMDisposeMCJITMemoryManager, memory_manager());
}

CASE(leak_disassembler) {
    start_native_target();
    LEAK(LLVMDisasmDispose, LLVMCreateDisasm(LLVM_HOST_TRIPLE, NULL, 0, NULL, NULL)); /* @made */
}

CASE(leak_binary) {
    LLVMMemoryBufferRef buffer = object_buffer();
    char *message;
    LEAK(LLVMDisposeBinary, LLVMCreateBinary(buffer, NULL, &message)); /* @made */
    LLVMDisposeMemoryBuffer(buffer);
}

CASE(leak_object_file) {
    LEAK(LLVMDisposeObjectFile, LLVMCreateObjectFile(object_buffer())); /* @made */
}

CASE(leak_section_iterator) {
    LLVMObjectFileRef file = LLVMCreateObjectFile(object_buffer());
    LEAK(LLVMDisposeSectionIterator, LLVMGetSections(file)); /* @made */
    LLVMDisposeObjectFile(file);
}

CASE(leak_symbol_iterator) {
    LLVMObjectFileRef file = LLVMCreateObjectFile(object_buffer());
    LEAK(LLVMDisposeSymbolIterator, LLVMGetSymbols(file)); /* @made */
    LLVMDisposeObjectFile(file);
}

CASE(leak_relocation_iterator) {
    LLVMObjectFileRef file = LLVMCreateObjectFile(object_buffer());
    LLVMSectionIteratorRef section = LLVMGetSections(file);
    LEAK(LLVMDisposeRelocationIterator, LLVMGetRelocations(section)); /* @made */
    LLVMDisposeSectionIterator(section);
    LLVMDisposeObjectFile(file);
}

static const char remark[] = "--- !Missed\nPass: inline\nName: NoDefinition\nFunction: f\n...\n";

CASE(leak_remark_parser) {
    LEAK(LLVMRemarkParserDispose, LLVMRemarkParserCreateYAML(remark, sizeof remark - 1)); // @made
}

CASE(leak_remark) {
    LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(remark, sizeof remark - 1);
    LEAK(LLVMRemarkEntryDispose, LLVMRemarkParserGetNext(parser)); /* @made */
    LLVMRemarkParserDispose(parser);
}
