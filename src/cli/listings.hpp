#pragma once

#include "engine/descriptor.hpp"

#include <string>

namespace motes {

/// These functions return the output of `motes scenes`, `motes params` and `motes devices`.
std::string list_scenes(const EngineList& engines);
std::string list_parameters(const EngineList& engines, const std::string& engine_name);
std::string list_devices();

} // namespace motes
