#pragma once

#include "engine/engine.hpp"

namespace motes::wells {

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& values, const std::vector<Material>& materials,
                                      Random random);

} // namespace motes::wells
