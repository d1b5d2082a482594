// Offloads to the host's own device. libomptarget loads all its plugins, AMD's among them.
#include <cstdint>
#include <cstdio>

int main() {
    int sum = 0;
    std::uintptr_t copy = 0;
#pragma omp target map(tofrom : sum, copy)
    {
        copy = reinterpret_cast<std::uintptr_t>(&sum);
        for (int i = 1; i <= 100; i++)
            sum += i;
    }
    std::printf("%d %s\n", sum,
                copy == reinterpret_cast<std::uintptr_t>(&sum) ? "on the host" : "offloaded");
}
