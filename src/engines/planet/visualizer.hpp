#pragma once

#include "engines/planet/state.hpp"

namespace motes::planet {

/// The names are in the order of `View`.
inline constexpr std::array view_names{"material", "temperature", "pressure", "gravity"};

std::unique_ptr<Visualizer> create_visualizer(const PlanetState& state);

} // namespace motes::planet
