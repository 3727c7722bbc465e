#pragma once

#include "engine/engine.hpp"

namespace motes::lattice {

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& parameters,
                                      const std::vector<Material>& materials, Random random);

} // namespace motes::lattice
