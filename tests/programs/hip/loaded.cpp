// HIP is opened by dlopen after a global was constructed, so its static destructors run first. The
// argument is the library's name.
#include "tests/programs/gpu/gpu.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

class Buffer {
  public:
    Buffer() noexcept = default;
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer() {
        if (memory)
            WRONGLY(deallocate(memory)); /* @late_free */
    }

    void allocate(void *library) {
        using Allocator = hipError_t(void **, size_t);
        auto *allocator = reinterpret_cast<Allocator *>(dlsym(library, "hipMalloc"));
        deallocate = reinterpret_cast<decltype(deallocate)>(dlsym(library, "hipFree"));
        OK(allocator(&memory, 4096)); /* @allocated */
    }

    void release() {
        OK(deallocate(memory));
        memory = nullptr;
    }

  private:
    void *memory = nullptr;
    decltype(&hipFree) deallocate = nullptr;
};

Buffer workspace;

void global() {
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    workspace.allocate(library);
    if (fixed)
        workspace.release();
}

void *open_and_count() {
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    int count;
    OK(reinterpret_cast<decltype(&hipGetDeviceCount)>(dlsym(library, "hipGetDeviceCount"))(&count));
    return library;
}

// HIP starts again when it is loaded again, so a child cannot use that second start either.
void reloaded() {
    CHECK(dlclose(open_and_count()) == 0);
    CHECK(!dlopen(arguments[0], RTLD_NOW | RTLD_NOLOAD));
    void *library = fixed ? dlopen(arguments[0], RTLD_NOW) : open_and_count();
    pid_t child = fork();
    if (child == 0) {
        WRONGLY(reinterpret_cast<decltype(&hipDeviceSynchronize)>(
            dlsym(library, "hipDeviceSynchronize"))());
        _exit(0);
    }
    CHECK(waitpid(child, nullptr, 0) == child);
}

} // namespace

MAIN(CASE(global), CASE(reloaded))
