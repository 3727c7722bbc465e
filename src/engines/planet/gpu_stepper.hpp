#pragma once

#include "device/launch.hpp"
#include "engines/planet/tick.hpp"

namespace motes::planet {

struct GpuStepper {
    static void run_tick(Stream& stream, const PlanetView& world, const TickConstants& constants) {
        [&]<class... Pass>(std::type_identity<std::tuple<Pass...>>) {
            (for_each_cell(stream, world.get_bounds(), Pass{world, constants}), ...);
        }(std::type_identity<TickPasses>());
    }
};

} // namespace motes::planet
