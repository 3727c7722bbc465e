#pragma once

#include "engine/descriptor.hpp"

namespace motes::planet {

EngineDescriptor create_descriptor();

} // namespace motes::planet
