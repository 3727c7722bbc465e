#pragma once

#include "engines/forces/state.hpp"

namespace motes::forces {

std::unique_ptr<Visualizer> create_visualizer(const State& state);

} // namespace motes::forces
