// Throws from a callback, through LLVM and through the hook that the call went in by.
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <stdexcept>

namespace {

void throw_diagnostic(LLVMDiagnosticInfoRef, void *) {
    throw std::runtime_error("bad bitcode");
}

void through_a_hook() {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, throw_diagnostic, nullptr);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy("junk", 4, "junk");
    try {
        LLVMModuleRef module = nullptr;
        LLVMParseBitcodeInContext2(context, buffer, &module);
    } catch (const std::runtime_error &error) {
        printf("caught %s\n", error.what());
    }
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(context);

    // This one is the program's own, not something made inside the call that threw.
    LLVMContextRef later = LLVMContextCreate(); // @later
    if (fixed)
        LLVMContextDispose(later);
}

// libunwind has _Unwind functions of its own, which must not take the place of the host's.
void own_unwinder() {
    LLVMContextDispose(LLVMContextCreate());
    Dl_info info;
    CHECK(dladdr(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"), &info) != 0);
    puts(info.dli_fname);
}

} // namespace

MAIN(CASE(through_a_hook), CASE(own_unwinder))
