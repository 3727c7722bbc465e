#pragma once

#include "engine/engine.hpp"

namespace motes::cyclone {

std::size_t estimate_memory(const ValueMap& values);
std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& values, const std::vector<Material>& materials,
                                      Random random);

} // namespace motes::cyclone
