#pragma once

#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

/// Temperature increase of pumped liquid per tick.
inline constexpr int pumped_heating_kelvin = 30;

/// Returns `difference` * `rate` / 65536, rounded up or down by `dither`. Negating `difference` negates the result.
template <class V> MOTES_HOST_DEVICE V scale_dithered(V difference, V rate, int dither) {
    const V magnitude = compute_abs(difference);
    const V scaled = multiply_high(magnitude, rate) - (V(dither) < ((magnitude * rate) >> 1));
    return select(difference < 0, V(0) - scaled, scaled);
}

/// Returns the cell's temperature after one tick. Both cells of an edge compute the same flow, so conduction conserves
/// the sum exactly. Only climate cooling, pumps and fixed-temperature materials change the sum.
template <class V>
MOTES_HOST_DEVICE V conduct_heat(const Accessor<V>& accessor, const PlanetView& world, const TickConstants& constants) {
    const V cell = accessor.load(world["cell"]);
    const V old_temperature = accessor.load(world["temperature"]);
    V temperature = old_temperature;
    V is_exposed = has_state(State::gas, cell);
    V is_in_conduit = 0;
    MOTES_UNROLL(8)
    for (int side = 0; side < 8; side += 2) {
        const V neighbor = accessor.load_neighbor(world["cell"], side);
        const V conductivity = min(get_conductivity(cell), get_conductivity(neighbor));
        // The rate is at most 0.18 per edge; a rate above 0.25 would overshoot.
        const V rate = conductivity * conductivity * 3;
        const V difference = accessor.load_neighbor(world["temperature"], side) - old_temperature;
        temperature = temperature + scale_dithered(difference, rate, constants.dither);
        is_exposed = is_exposed | has_state(State::gas, neighbor);
        is_in_conduit = is_in_conduit | has_state(State::solid, neighbor);
    }
    const V rank = get_rank(cell);
    const V cooling = multiply_high(lookup(world.materials->cooling, rank) * 2, V(constants.cooling_scale));
    temperature = temperature + (scale_dithered(V(constants.climate) - temperature, cooling, constants.dither) &
                                 is_exposed & ~is_bubble(cell));
    // Pumped liquid adjacent to a solid is heated, so that it does not freeze inside the conduit.
    const V is_pump_heated = is_pumped(accessor.load(world["head"])) & is_in_conduit & ~is_bubble(cell) &
                             (temperature < lookup(world.materials->erupts_at, rank));
    temperature = temperature + (is_pump_heated & (pumped_heating_kelvin * units_per_kelvin));
    const V fixed_temperature = lookup(world.materials->fixed_temperature, rank);
    return select(compare_equal(fixed_temperature, 0) | is_bubble(cell), temperature, fixed_temperature);
}

} // namespace motes::planet
