#include "kernels/cyclone/advance_kernel.hpp"
#include "kernels/cyclone/placement.hpp"
#include "kernels/cyclone/sort_kernel.hpp"
#include "kernels/device/cuda_entry.cuh"

namespace motes {

template const void* get_cuda_entry<cyclone::SortParticles>();
template const void* get_cuda_entry<cyclone::AdvanceParticles>();
template const void* get_cuda_entry<cyclone::CountAloft>();
template const void* get_cuda_entry<ForEachIndexKernel<cyclone::ForEachParticle<cyclone::InitializeParticles>>>();
template const void* get_cuda_entry<ForEachIndexKernel<cyclone::ForEachParticle<cyclone::EmitParticles>>>();
template const void* get_cuda_entry<ForEachIndexKernel<cyclone::ForEachParticle<cyclone::ResolvePenetration>>>();
template const void* get_cuda_entry<ForEachIndexKernel<cyclone::ForEachParticle<cyclone::PackVectors>>>();
template const void* get_cuda_entry<ForEachIndexKernel<cyclone::ForEachParticle<cyclone::UnpackVectors>>>();

} // namespace motes
