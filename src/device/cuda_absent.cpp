#include "device/cuda.hpp"

#include "no_cuda_reason.hpp"

namespace motes {

CudaDeviceList find_cuda_devices() {
    return {
        {}, "this build has no CUDA, because " MOTES_NO_CUDA_REASON "; rebuild with MOTES_CUDA=ON ./dev build", true};
}

std::shared_ptr<Device> create_cuda_device(CpuConfig /*cpu_config*/) {
    throw NoCudaError(find_cuda_devices().unavailable_reason);
}

} // namespace motes
