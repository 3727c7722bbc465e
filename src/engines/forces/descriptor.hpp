#pragma once

#include "engine/descriptor.hpp"

namespace motes::forces {

EngineDescriptor create_descriptor();

} // namespace motes::forces
