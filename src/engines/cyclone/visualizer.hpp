#pragma once

#include "engine/visualizer.hpp"
#include "engines/cyclone/state.hpp"

namespace motes::cyclone {

std::unique_ptr<Visualizer> create_visualizer(const State& state);

} // namespace motes::cyclone
