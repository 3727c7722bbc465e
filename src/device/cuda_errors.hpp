#pragma once

#include <string>

namespace motes {

/// Returns the cause of the `cudaError_t` value `error_code`, and its remedy.
std::string explain_cuda_error(int error_code);

} // namespace motes
