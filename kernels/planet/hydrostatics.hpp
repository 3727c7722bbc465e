#pragma once

// A liquid cell stores its hydraulic head: the height of the highest connected liquid. A lighter cell on top of liquid
// with a higher head becomes a bubble, which ascends the head gradient to its source and is released there. The net
// effect moves liquid from the high surface to the low one.
//
// An active pump emits a head above `max_height`. That head propagates only upward, so lava that has flowed downhill
// can freeze. Bubbles that arrive at the pump become liquid.

#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

inline constexpr int lift_weight = 4;
inline constexpr int pumped_lift_weight = 12;

template <class V> struct HeadUpdate {
    V head;
    V is_released; ///< Set for a bubble with no neighbor of higher head.
    V is_absorbed; ///< Set for a bubble adjacent to an active pump.
    V is_lifted;   ///< Set at random for a cell under pressure from a liquid.
};

/// `random_bits` holds 16 random bits per cell.
template <class V>
MOTES_HOST_DEVICE HeadUpdate<V> propagate_head(const Accessor<V>& accessor, const PlanetView& world,
                                               const TickConstants& constants, V random_bits) {
    const V cell = accessor.load(world["cell"]);
    const V rank = get_rank(cell);
    const V old_head = accessor.load(world["head"]);
    const V height = accessor.load(world["height"]);
    V connected_head = int16_min;
    V pump_head = int16_min;
    V lifting_head = int16_min;
    MOTES_UNROLL(8)
    for (int side = 0; side < 8; side += 2) {
        const V neighbor = accessor.load_neighbor(world["cell"], side);
        const V head = accessor.load_neighbor(world["head"], side);
        const V is_same_material = compare_equal(get_rank(neighbor), rank);
        const V can_lift =
            has_state(State::liquid, neighbor) & ~is_same_material & ((rank < get_rank(neighbor)) | is_pumped(head));
        const V can_propagate = ~is_pumped(head) | (accessor.load_neighbor(world["height"], side) <
                                                    height - world.height_units_per_cell / 32);
        connected_head = max(connected_head, select(is_same_material & can_propagate, head, V(int16_min)));
        pump_head = max(pump_head, select(has_state(State::solid, neighbor), head, V(int16_min)));
        lifting_head = max(lifting_head, select(can_lift, head, V(int16_min)));
    }
    // Pumped head also propagates diagonally; otherwise one solid cell in a vent would disconnect the liquid above.
    MOTES_UNROLL(8)
    for (int corner = 1; corner < 8; corner += 2) {
        const V head = accessor.load_neighbor(world["head"], corner);
        const V can_propagate = is_pumped(head) & (accessor.load_neighbor(world["height"], corner) <
                                                   height - world.height_units_per_cell / 2);
        const V is_same_material = compare_equal(get_rank(accessor.load_neighbor(world["cell"], corner)), rank);
        connected_head = max(connected_head, select(is_same_material & can_propagate, head, V(int16_min)));
    }
    // Head decreases by one unit per cell, which gives bubbles a gradient. A head persists after its source is removed,
    // so all heads are lowered once per epoch; those that still have a source recover from it.
    const V propagated_head = max(select(is_pumped(old_head), V(int16_min), old_head),
                                  max(max(connected_head, pump_head), V(int16_min + 1)) - 1);
    const V decayed_head = max(propagated_head, V(int16_min + constants.head_drop)) - constants.head_drop;
    const V new_head = select(is_pumped(propagated_head), propagated_head, decayed_head);
    const V is_active_pump = lookup(world.materials->pumps, rank) & V(constants.is_pumping ? -1 : 0);

    // The threshold allows one cell of surface roughness. Above it, the surface rises by a fraction of the excess head
    // per tick. The fraction cannot overshoot before the next head drop, and is larger for pumped liquid.
    const V threshold = height + world.height_units_per_cell;
    const V excess =
        max(select(is_pumped(lifting_head), V(constants.pump_height), lifting_head), threshold) - threshold;
    const V probability = min(multiply_high(excess, V(constants.lift_rate)), V(1023));

    HeadUpdate<V> result;
    result.head = select(has_state(State::liquid, cell), max(new_head, height),
                         select(is_active_pump, V(int16_max), V(int16_min)));
    result.is_absorbed = is_bubble(cell) & is_pumped(pump_head);
    // During an eruption, a bubble without a gradient waits: releasing it would break the gradient for later ones.
    const V releases_immediately =
        constants.is_pumping ? compare_equal(lookup(world.materials->erupts_at, rank), 0) : V(-1);
    result.is_released = is_bubble(cell) & ~(old_head < connected_head) &
                         (releases_immediately | sample_bernoulli(random_bits, V(probability_scale / 128)));
    const V weight = select(is_pumped(lifting_head), V(pumped_lift_weight), V(lift_weight));
    result.is_lifted =
        sample_bernoulli(random_bits, probability * weight) & ~has_state(State::solid, cell) & ~is_bubble(cell);
    return result;
}

/// Returns the number of sides (0 to 2) with a nearby non-fluid cell, at `depth` cells below this cell.
MOTES_HOST_DEVICE int count_confining_walls(const ScalarAccessor& accessor, const PlanetView& world, int depth) {
    constexpr int range = 24;
    const int dx = accessor.column - world.size / 2;
    const int dy = accessor.row - world.size / 2;
    const int major = max(max(compute_abs(dx), compute_abs(dy)), 1);
    int wall_count = 0;
    for (int side = -1; side <= 1; side += 2) {
        for (int distance = 1; distance <= range; ++distance) {
            const int x = accessor.column - (dy * distance * side + dx * depth) / major;
            const int y = accessor.row + (dx * distance * side - dy * depth) / major;
            if (world.get_bounds().contains(x, y) && !is_fluid(Int16Scalar(world.at("cell", x, y)))) {
                ++wall_count;
                break;
            }
        }
    }
    return wall_count;
}

/// Unconfined liquid levels by flow, and lifting all of it toward one crest would create a hole there. Pumped liquid
/// rises only below, inside or slightly above a conduit, so it drains in thin flows.
MOTES_HOST_DEVICE bool is_confined(const ScalarAccessor& accessor, const PlanetView& world, bool has_pumped_head) {
    const auto count_walls = [&](int depth) { return count_confining_walls(accessor, world, depth); };
    return has_pumped_head ? count_walls(3) == 2 || count_walls(-10) == 2 : count_walls(0) > 0;
}

/// Converts a lifted cell to a bubble in the adjacent liquid, if that liquid can lift it. Any liquid lifts gas; a
/// pumped liquid also lifts any non-solid cell on top of it.
MOTES_HOST_DEVICE void create_bubble(const ScalarAccessor& accessor, const PlanetView& world) {
    const Int16Scalar cell = accessor.load(world["cell"]);
    const int carried_rank = get_rank(cell).value();
    // Gases lighter than vacuum rise by buoyancy, and must stay visible while they do.
    if (carried_rank < world.materials->vacuum || carried_rank > max_carried_rank) {
        return;
    }
    const int height = accessor.load(world["height"]).value();
    int liquid_rank = -1;
    Int16Scalar max_head = height;
    for (int side = 0; side < 8; side += 2) {
        const Int16Scalar neighbor = accessor.load_neighbor(world["cell"], side);
        const Int16Scalar head = accessor.load_neighbor(world["head"], side);
        const bool is_below =
            accessor.load_neighbor(world["height"], side).value() + world.height_units_per_cell / 2 < height;
        const bool can_lift = has_state(State::gas, cell) ||
                              (is_pumped(head) && is_below && !compare_equal(get_rank(neighbor), carried_rank));
        if (has_state(State::liquid, neighbor) && !is_bubble(neighbor) && can_lift && max_head < head) {
            liquid_rank = get_rank(neighbor).value();
            max_head = head;
        }
    }
    if (liquid_rank >= 0 && is_confined(accessor, world, static_cast<bool>(is_pumped(max_head)))) {
        accessor.store(world.intermediate["cell"], make_bubble(liquid_rank, carried_rank));
        accessor.store(world.intermediate["head"], max_head - 1);
    }
}

} // namespace motes::planet
