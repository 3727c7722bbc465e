#pragma once

#include "cli/options.hpp"

namespace motes {

/// Implements `motes run`.
void run_scene(const Options& options, const EngineList& engines);

} // namespace motes
