#pragma once

#include "engine/descriptor.hpp"

namespace motes {

/// Returns all engines. The window starts with the first.
const EngineList& get_registered_engines();

} // namespace motes
