/* Reaches LLVM by looking its functions up. It is not linked with LLVM. */
#include "tests/programs/loading/origin.h"
#include "tests/support/cases.h"

#include <errno.h>

static void *open_llvm(int version, int scope) {
    char name[32];
    snprintf(name, sizeof name, "libLLVM-%d.so.1", version);
    void *library = dlopen(name, RTLD_LAZY | scope);
    CHECK(library);
    return library;
}

static void use(LLVMContextRef (*create)(void), void (*dispose)(LLVMContextRef)) {
    CHECK(create && dispose);
    LLVMContextRef context = create(); /* @created */
    if (fixed)
        dispose(context);
}

static void use_from(void *library) {
    use(dlsym(library, "LLVMContextCreate"), dlsym(library, "LLVMContextDispose"));
}

static void by_handle(void) {
    use_from(open_llvm(14, RTLD_LOCAL));
}

static void by_version(void) {
    void *library = open_llvm(14, RTLD_LOCAL);
    CHECK(!dlvsym(library, "LLVMContextCreate", "LLVM_16"));
    use(dlvsym(library, "LLVMContextCreate", "LLVM_14"),
        dlvsym(library, "LLVMContextDispose", "LLVM_14"));
}

static void by_default(void) {
    open_llvm(14, RTLD_GLOBAL);
    use_from(RTLD_DEFAULT);
}

static void by_next(void) {
    open_llvm(14, RTLD_GLOBAL);
    use_from(RTLD_NEXT);
}

static void two_versions(void) {
    void *libraries[] = {open_llvm(14, RTLD_LOCAL), open_llvm(16, RTLD_LOCAL)};
    __typeof__(LLVMCreateMemoryBufferWithMemoryRangeCopy) *create[2];
    __typeof__(LLVMDisposeMemoryBuffer) *dispose[2];
    for (int i = 0; i < 2; i++) {
        create[i] = dlsym(libraries[i], "LLVMCreateMemoryBufferWithMemoryRangeCopy");
        dispose[i] = dlsym(libraries[i], "LLVMDisposeMemoryBuffer");
    }
    for (int turn = 0; turn < 4; turn++) {
        LLVMMemoryBufferRef buffer = create[turn % 2]("x", 1, "name"); /* @buffer */
        puts(library_that_made(buffer));
        if (fixed || turn < 3)
            dispose[turn % 2](buffer);
    }
}

static void show(const char *step, const void *result) {
    int error = errno;
    const char *message = dlerror();
    printf("%s: %s, errno %d, %s\n", step, result ? "found" : "null", error,
           message ? message : "no message");
    errno = EDOM;
}

static void error_state(void) {
    errno = EDOM;
    void *library = open_llvm(14, RTLD_LOCAL);
    show("dlopen", library);
    show("hooked", dlsym(library, "LLVMContextCreate"));
    show("not hooked", dlsym(library, "LLVMInt8Type"));
    show("misspelt", dlsym(library, "LLVMContextCreat"));
    show("of a later release", dlsym(library, "LLVMGetVersion"));
    show("out of scope", dlsym(RTLD_DEFAULT, "LLVMContextCreate"));
    show("next", dlsym(RTLD_NEXT, "LLVMContextCreate"));
    show("wrong version", dlvsym(library, "LLVMContextCreate", "LLVM_1"));
    fixed = true;
    use_from(library);
    show("after calls", library);
    show("dlclose", dlclose(library) == 0 ? "" : NULL);
}

MAIN(CASE(by_handle), CASE(by_version), CASE(by_default), CASE(by_next), CASE(two_versions),
     CASE(error_state))
