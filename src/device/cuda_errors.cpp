#include "device/cuda_errors.hpp"

#include "base/format.hpp"

#include <cuda_runtime_api.h>

namespace motes {
namespace {

/// The oldest driver branch that runs programs built with any CUDA 13 toolkit.
constexpr int min_driver_version = 580;
static_assert(CUDART_VERSION / 1000 == 13, "update min_driver_version for this CUDA release");

std::string describe_old_driver() {
    int version = 0;
    cudaDriverGetVersion(&version);
    return format_text(
        "the NVIDIA driver supports CUDA {}.{}, and this build needs CUDA {}; install driver {} or newer",
        version / 1000, version % 1000 / 10, CUDART_VERSION / 1000, min_driver_version);
}

std::string describe_missing_code() {
    cudaDeviceProp gpu{};
    const std::string capability = cudaGetDeviceProperties(&gpu, 0) == cudaSuccess
                                       ? format_text("compute capability {}.{}", gpu.major, gpu.minor)
                                       : "this GPU's compute capability";
    return format_text("this build has code for the CUDA architectures {}, and none for {}; for 7.5 or higher, build "
                       "on this machine or install the package, and otherwise use --device cpu",
                       MOTES_CUDA_ARCHITECTURES, capability);
}

} // namespace

std::string explain_cuda_error(int error_code) {
    switch (const auto error = static_cast<cudaError_t>(error_code)) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver: return describe_old_driver();
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorInvalidDeviceFunction: return describe_missing_code();
    case cudaErrorLaunchTimeout:
        return "the display's watchdog stopped a kernel that ran too long; use a smaller world, a GPU with no display, "
               "or --device cpu";
    case cudaErrorSystemDriverMismatch:
        return "the NVIDIA kernel module and libraries have different versions; reboot to finish the driver update";
    default:
        return format_text("{} ({}); check nvidia-smi, or use --device cpu", cudaGetErrorString(error),
                           cudaGetErrorName(error));
    }
}

} // namespace motes
