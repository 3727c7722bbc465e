#pragma once

#include "engines/lattice/state.hpp"

namespace motes::lattice {

/// The visualizer shades the visible cells on the device that holds `state`.
std::unique_ptr<Visualizer> create_visualizer(const State& state);

} // namespace motes::lattice
