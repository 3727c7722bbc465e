#pragma once

#include "engines/wells/state.hpp"

namespace motes::wells {

std::unique_ptr<Visualizer> create_visualizer(const State& state);

} // namespace motes::wells
