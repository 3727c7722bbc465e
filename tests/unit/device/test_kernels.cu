#include "kernels/device/cuda_entry.cuh"
#include "tests/unit/device/test_kernels.hpp"

namespace motes {

template const void* get_cuda_entry<testing::TransposeKernel>();
template const void* get_cuda_entry<testing::WarpCollectivesKernel>();
template const void* get_cuda_entry<ForEachIndexKernel<testing::AppendIndex>>();

} // namespace motes
