// One stack through each kind of C++ function whose name takes work.
#include "tests/programs/symbols/probe.h"

namespace {
struct Hidden {
    int value;
    INLINED ~Hidden() {
        probe(value); // @destructor
        STAY();
    }
};
} // namespace

namespace gpu {
static INLINED void local(int value) {
    Hidden hidden{value};
} // @local

template <typename Work> APART int apply(Work work) {
    work(1); // @apply
    STAY();
    return 0;
}

struct Queue {
    int depth;
    void operator<<(int value) const;
};

APART void Queue::operator<<(int value) const {
    auto work = [&](int more) {
        local(value + more + depth); // @lambda
    };
    apply(work); // @operator
}

static APART void submit(const Queue &queue, int value) {
    queue << value; // @submit
}
} // namespace gpu

int main(int argc, char **) {
    gpu::Queue queue{argc};
    gpu::submit(queue, argc); // @main
    STAY();
}
