#pragma once

#include "engines/planet/state.hpp"
#include "kernels/planet/move.hpp"
#include "kernels/planet/update.hpp"

namespace motes::planet {

/// The passes of a tick, in order. The first reads distant rows; each later one reads only adjacent rows.
using TickPasses = std::tuple<UpdateCell, MoveCell<ProposeMove>, MoveCell<AcceptMove>, MoveCell<SwapCells>>;

TickConstants compute_tick_constants(const PlanetState& state);

} // namespace motes::planet
