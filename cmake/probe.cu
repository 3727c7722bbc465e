// nvcc.cmake compiles this file to test whether an nvcc accepts C++23 and the host's standard library.

#include <array>
#include <string>

struct Probe {
    std::array<int, 4> values;

    __device__ int get_first_value(this const Probe& self) { return *reinterpret_cast<const int*>(&self.values); }
};

__global__ void run_probe(Probe probe, int* result) {
    *result = probe.get_first_value();
}
