/* `hungry keep COUNT` holds that many handles at once, and releases them all. It needs little
 * memory and no file of its own, while its ledger grows. */
#ifdef ON_LLVM
#include "tests/support/cases.h"

#include <llvm-c/Core.h>

typedef LLVMMemoryBufferRef handle;

static handle create(void) {
    return LLVMCreateMemoryBufferWithMemoryRange("", 0, "", false);
}

static void release(handle buffer) {
    LLVMDisposeMemoryBuffer(buffer);
}
#else
#include "tests/programs/harsh/work.h"

typedef toy handle;

static handle create(void) {
    return toyCreate(fresh());
}

static void release(handle object) {
    toyRelease(object, TOY_DONE);
}
#endif

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static void keep(void) {
    size_t count = strtoul(arguments[0], NULL, 10);
    handle *held = calloc(count, sizeof(handle));
    CHECK(held);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++)
            held[i] = create();
        for (size_t i = 0; i < count; i++)
            release(held[i]);
    }
    free(held);
    puts("done");
}

/* Then needs so many megabytes for itself. */
static void keep_then_allocate(void) {
    keep();
    size_t size = strtoul(arguments[1], NULL, 10) << 20;
    CHECK(mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

static void exhaust(void) {
    if (strcmp(arguments[1], "descriptors") == 0) {
        while (open("/dev/null", O_RDONLY) >= 0) {
        }
        return;
    }
    for (size_t size = (size_t)1 << 30; size >= 4096;) {
        if (mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
            size /= 2;
    }
}

/* These use up all "descriptors" or all "memory", before the first call or after it. */
static void exhausted_at_first(void) {
    static handle held[50000];
    size_t count = strtoul(arguments[0], NULL, 10);
    CHECK(count <= sizeof held / sizeof(handle) && puts("done") >= 0);
    exhaust();
    for (size_t i = 0; i < count; i++)
        held[i] = create();
    for (size_t i = 0; i < count; i++)
        release(held[i]);
}

static void exhausted_midway(void) {
    handle first = create();
    exhausted_at_first();
    release(first);
}

MAIN(CASE(keep), CASE(keep_then_allocate), CASE(exhausted_at_first), CASE(exhausted_midway))
