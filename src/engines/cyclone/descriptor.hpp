#pragma once

#include "engine/descriptor.hpp"

namespace motes::cyclone {

EngineDescriptor create_descriptor();

} // namespace motes::cyclone
