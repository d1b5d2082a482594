/* LLVM's C API, and the one C++ class whose life can be followed: llvm::LLVMContext. */
#include "hooks/llvm/abi.h"

/* An object whose first word is a vtable pointer, or a reference that it is built with. */
#define OPEN_WITH_HEAD (HS_OPEN | HS_STABLE_HEAD)

#define HS_API llvm_api
#define HS_TYPES(X)                                                                                \
    X(LLVMContextRef, OPEN_WITH_HEAD | HS_END_IS_HOOKED | HS_NOTE_REUSE | HS_WORKSPACE)            \
    X(LLVMModuleRef, OPEN_WITH_HEAD)                                                               \
    X(LLVMBuilderRef, HS_OPEN)                                                                     \
    X(LLVMDIBuilderRef, OPEN_WITH_HEAD)                                                            \
    X(LLVMOperandBundleRef, HS_OPEN)                                                               \
    X(LLVMMemoryBufferRef, OPEN_WITH_HEAD)                                                         \
    X(LLVMErrorRef, OPEN_WITH_HEAD)                                                                \
    X(LLVMPassManagerRef, OPEN_WITH_HEAD)                                                          \
    X(LLVMPassManagerBuilderRef, HS_OPEN)                                                          \
    X(LLVMPassBuilderOptionsRef, HS_OPEN)                                                          \
    X(LLVMTargetDataRef, HS_OPEN)                                                                  \
    X(LLVMTargetMachineRef, OPEN_WITH_HEAD)                                                        \
    X(LLVMTargetMachineOptionsRef, HS_OPEN)                                                        \
    X(LLVMExecutionEngineRef, OPEN_WITH_HEAD)                                                      \
    X(LLVMGenericValueRef, HS_OPEN)                                                                \
    X(LLVMMCJITMemoryManagerRef, OPEN_WITH_HEAD)                                                   \
    X(LLVMBinaryRef, OPEN_WITH_HEAD)                                                               \
    X(LLVMObjectFileRef, HS_OPEN)                                                                  \
    X(LLVMSectionIteratorRef, HS_OPEN)                                                             \
    X(LLVMSymbolIteratorRef, HS_OPEN)                                                              \
    X(LLVMRelocationIteratorRef, HS_OPEN)                                                          \
    X(LLVMRemarkParserRef, HS_OPEN)                                                                \
    X(LLVMRemarkEntryRef, HS_OPEN)                                                                 \
    X(LLVMOrcLLJITRef, HS_OPEN)                                                                    \
    X(LLVMOrcLLJITBuilderRef, HS_OPEN)                                                             \
    X(LLVMOrcJITTargetMachineBuilderRef, HS_OPEN)                                                  \
    X(LLVMOrcThreadSafeContextRef, HS_OPEN)                                                        \
    X(LLVMOrcThreadSafeModuleRef, HS_OPEN)                                                         \
    X(LLVMOrcResourceTrackerRef, HS_OPEN)                                                          \
    X(LLVMOrcDefinitionGeneratorRef, OPEN_WITH_HEAD)                                               \
    X(LLVMOrcMaterializationUnitRef, OPEN_WITH_HEAD)                                               \
    X(LLVMOrcMaterializationResponsibilityRef, HS_ALWAYS_OPEN)                                     \
    X(LLVMOrcObjectLayerRef, OPEN_WITH_HEAD)                                                       \
    X(LLVMOrcIndirectStubsManagerRef, OPEN_WITH_HEAD)                                              \
    X(LLVMOrcLazyCallThroughManagerRef, HS_OPEN)                                                   \
    X(LLVMOrcDumpObjectsRef, HS_OPEN)
#include "hooks/types.h"

#include "hooks/named_types.h"

/* --- Handles that C cannot tell from other pointers, or whose type has no one-word name. */

/* Messages come from strdup, and programs give them to free, which overwrites their start. */
NAMED_TYPE(message, "message", HS_ALWAYS_OPEN | HS_STABLE_HEAD);
/* LLVM also makes and resolves temporary nodes by itself, and hands them out as operands. */
NAMED_TYPE(temporary_node, "LLVMMetadataRef", HS_ALWAYS_OPEN);
NAMED_TYPE(disassembler, "LLVMDisasmContextRef", HS_OPEN);
NAMED_TYPE(module_flags, "LLVMModuleFlagEntry", HS_OPEN);
NAMED_TYPE(metadata_entries, "LLVMValueMetadataEntry", HS_OPEN);
NAMED_TYPE(symbol_flags, "LLVMOrcCSymbolFlagsMapPairs", HS_OPEN);
NAMED_TYPE(symbol_list, "symbol list", HS_OPEN);

#define MESSAGE(text) AS(message, text)
#define MESSAGE_IN(pointer) AS_OUT(message, pointer)
#define TEMPORARY_NODE(node) AS(temporary_node, node)
#define DISASSEMBLER(pointer) AS(disassembler, pointer)
#define MODULE_FLAGS(array) AS(module_flags, array)
#define METADATA_ENTRIES(array) AS(metadata_entries, array)
#define SYMBOL_FLAGS(array) AS(symbol_flags, array)
#define SYMBOL_LIST(array) AS(symbol_list, array)
#define MODULE(provider) AS(type_LLVMModuleRef, provider)
#define CONTEXT(storage) AS(type_LLVMContextRef, storage)

/* llvm::Module starts with a reference to its context. */
static LLVMContextRef context_of(LLVMModuleRef module) {
    return module ? *(const LLVMContextRef *)module : NULL;
}
#define CONTEXT_OF(module) context_of(module)

/* A caller built against an older LLVM passes fewer options. */
static LLVMMCJITMemoryManagerRef memory_manager_in(const struct LLVMMCJITCompilerOptions *options,
                                                   size_t size) {
    return options && size >= sizeof *options ? options->MCJMM : NULL;
}
#define MEMORY_MANAGER_IN(options, size) memory_manager_in(options, size)

/* From this call on, handles of the type change hands where no row sees it: as the arguments and
 * results of a callback, which the JIT may run on any thread and outside every hooked call. */
static void open_type(struct hs_type *type) {
    type->flags |= HS_ALWAYS_OPEN;
}
#define NEEDS_PROOF_FOR(type) BEFORE(open_type(&type_##type))

/* The handle is held by counts inside LLVM, and so may end unseen. */
#define SHARES(handle) ON_SUCCESS(hs_transfer(call, HANDLE(handle), NO_HANDLE))

#define HS_ROWS "hooks/llvm/rows.def"
#define HS_SUCCEEDED(r) _Generic((r), LLVMBool : !(r), LLVMErrorRef : !(r), default : true)
/* A true LLVMBool or an error is mostly an answer about the input, and never names a cause. */
#define HS_REFUSED(r) false
#include "hooks/table.h"

const struct hs_api llvm_api = {
    .name = "llvm",
    .prefixes = "LLVM _ZN4llvm11LLVMContext",
    .layer = HS_COMPILER,
    /* The text names an operand bundle that every context registers as it is built. */
    .traits = {.libraries = "libLLVM*.so*",
               .static_symbol = "LLVMContextCreate",
               .static_text = "cfguardtarget",
               .is_private_to_runtimes = true},
    .unhooked_prefix = "_ZN4llvm",
    HS_FUNCTIONS,
};
HS_REGISTER_API(llvm_api);
