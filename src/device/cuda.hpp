#pragma once

#include "device/device.hpp"

#include <memory>
#include <string>
#include <vector>

namespace motes {

/// The machine or the build has no CUDA support. Falling back to the CPU then needs no warning.
class NoCudaError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

struct CudaDeviceList {
    std::vector<std::string> descriptions;
    std::string unavailable_reason; ///< Includes the remedy.
    bool is_absent = false; ///< True if there is no driver, GPU or CUDA build; false if a GPU is present but unusable.
};

CudaDeviceList find_cuda_devices();

/// Opens the first GPU. Throws NoCudaError if there is none, and DeviceError if it cannot be used.
std::shared_ptr<Device> create_cuda_device(CpuConfig cpu_config = {});

} // namespace motes
