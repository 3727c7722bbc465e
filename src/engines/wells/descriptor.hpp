#pragma once

#include "engine/descriptor.hpp"

namespace motes::wells {

EngineDescriptor create_descriptor();

} // namespace motes::wells
