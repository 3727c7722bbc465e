#pragma once

#include "engine/descriptor.hpp"

namespace motes::lattice {

EngineDescriptor create_descriptor();

} // namespace motes::lattice
