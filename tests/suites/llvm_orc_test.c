/* The rules of ORC and LLJIT, on real LLVM. */
#define SUITE llvm_orc
#define PROGRAM "llvm/c"
#include "tests/programs/llvm/rows.h"

/* --- Handles that change hands */

DOUBLE_RELEASE(context_of_safe_context, LLVMContextRef, LLVMOrcThreadSafeContextGetContext,
               LLVMContextDispose);
DOUBLE_RELEASE(module_of_safe_module, LLVMModuleRef, LLVMOrcCreateNewThreadSafeModule,
               LLVMDisposeModule);
DOUBLE_RELEASE(safe_module_of_jit, LLVMOrcThreadSafeModuleRef, LLVMOrcLLJITAddLLVMIRModule,
               LLVMOrcDisposeThreadSafeModule);
DOUBLE_RELEASE(safe_module_after_failed_add, LLVMOrcThreadSafeModuleRef,
               LLVMOrcLLJITAddLLVMIRModule, LLVMOrcDisposeThreadSafeModule);
DOUBLE_RELEASE(buffer_of_jit, LLVMMemoryBufferRef, LLVMOrcLLJITAddObjectFile,
               LLVMDisposeMemoryBuffer);
DOUBLE_RELEASE(buffer_after_failed_add, LLVMMemoryBufferRef, LLVMOrcLLJITAddObjectFile,
               LLVMDisposeMemoryBuffer);
DOUBLE_RELEASE(builder_after_jit, LLVMOrcLLJITBuilderRef, LLVMOrcCreateLLJIT,
               LLVMOrcDisposeLLJITBuilder);
DOUBLE_RELEASE(builder_after_failed_jit, LLVMOrcLLJITBuilderRef, LLVMOrcCreateLLJIT,
               LLVMOrcDisposeLLJITBuilder);
DOUBLE_RELEASE(machine_after_its_builder, LLVMTargetMachineRef,
               LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine, LLVMDisposeTargetMachine);
DOUBLE_RELEASE(machine_builder_after_jit_builder, LLVMOrcJITTargetMachineBuilderRef,
               LLVMOrcLLJITBuilderSetJITTargetMachineBuilder,
               LLVMOrcDisposeJITTargetMachineBuilder);
DOUBLE_RELEASE(defined_unit, LLVMOrcMaterializationUnitRef, LLVMOrcJITDylibDefine,
               LLVMOrcDisposeMaterializationUnit);
LEAK(refused_unit, LLVMOrcMaterializationUnitRef, LLVMOrcAbsoluteSymbols);
DOUBLE_RELEASE(added_generator, LLVMOrcDefinitionGeneratorRef, LLVMOrcJITDylibAddGenerator,
               LLVMOrcDisposeDefinitionGenerator);
DOUBLE_RELEASE(layer_of_jit, LLVMOrcObjectLayerRef, LLVMOrcLLJITGetObjLinkingLayer,
               LLVMOrcDisposeObjectLayer);
DOUBLE_RELEASE(replacing_unit, LLVMOrcMaterializationUnitRef,
               LLVMOrcMaterializationResponsibilityReplace, LLVMOrcDisposeMaterializationUnit);
DOUBLE_RELEASE(emitted_buffer, LLVMMemoryBufferRef, LLVMOrcObjectLayerEmit,
               LLVMDisposeMemoryBuffer);
USE_AFTER(use_of_jit, LLVMOrcLLJITRef, LLVMOrcDisposeLLJIT, LLVMOrcLLJITGetMainJITDylib);
CORRECT(shared_context_outlives_wrapper);
CORRECT(modules_left_to_shared_context);
CORRECT(default_tracker);

/* --- Callbacks */

CORRECT(module_transform);
CORRECT(failing_transform);
CORRECT(object_transform);
CORRECT(lazy_transforms);
CORRECT(custom_generator);
CORRECT(custom_units);
CORRECT(layer_creator);

/* --- A leak of each type */

LEAK_AS("error", leak_jit, "LLVMOrcLLJITRef", LLVMOrcCreateLLJIT, "jit");
LEAK(leak_jit_builder, LLVMOrcLLJITBuilderRef, LLVMOrcCreateLLJITBuilder);
LEAK(leak_machine_builder, LLVMOrcJITTargetMachineBuilderRef,
     LLVMOrcJITTargetMachineBuilderDetectHost);
LEAK(leak_safe_context, LLVMOrcThreadSafeContextRef, LLVMOrcCreateNewThreadSafeContext);
LEAK(leak_safe_module, LLVMOrcThreadSafeModuleRef, LLVMOrcCreateNewThreadSafeModule);
LEAK(leak_tracker, LLVMOrcResourceTrackerRef, LLVMOrcJITDylibCreateResourceTracker);
LEAK(leak_generator, LLVMOrcDefinitionGeneratorRef,
     LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess);
LEAK(leak_unit, LLVMOrcMaterializationUnitRef, LLVMOrcAbsoluteSymbols);
LEAK(leak_object_layer, LLVMOrcObjectLayerRef,
     LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager);
LEAK(leak_stubs_manager, LLVMOrcIndirectStubsManagerRef, LLVMOrcCreateLocalIndirectStubsManager);
LEAK(leak_call_through_manager, LLVMOrcLazyCallThroughManagerRef,
     LLVMOrcCreateLocalLazyCallThroughManager);
LEAK(leak_object_dumper, LLVMOrcDumpObjectsRef, LLVMOrcCreateDumpObjects);
LEAK_AS("error", leak_symbol_flags, "LLVMOrcCSymbolFlagsMapPairs",
        LLVMOrcMaterializationResponsibilityGetSymbols, "made");
LEAK_AS("error", leak_symbol_list, "symbol list",
        LLVMOrcMaterializationResponsibilityGetRequestedSymbols, "made");
LEAK_AS("note", leak_responsibility, "LLVMOrcMaterializationResponsibilityRef",
        LLVMOrcMaterializationResponsibilityDelegate, "made");
