#pragma once

// Moves between neighbors pile a fluid up along the grid axes and correct that only slowly. Every tick therefore also
// pairs every cell with a remote cell. A cell at a fluid surface swaps with its partner if the partner's position is
// lower and supported.

#include "kernels/math/angle.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

/// Exclusive limit of a remote swap's height difference, in cells. Steeper slopes level by ordinary flow.
inline constexpr int max_remote_swap_drop = 6;

/// Divides the major axis into stripes of width `remote_swap.length`; even stripes pair with the next stripe.
template <class V> MOTES_HOST_DEVICE V is_partner_forward(const Accessor<V>& accessor, const RemoteSwap& remote_swap) {
    const V coordinate = (remote_swap.is_vertical ? V(accessor.row) : accessor.get_x()) + remote_swap.phase;
    return compare_equal(coordinate & remote_swap.length, 0);
}

/// Returns the side that faces down: 0 to 3, from +x toward +y.
template <class V> MOTES_HOST_DEVICE V get_down_side(const Accessor<V>& accessor, const PlanetView& world) {
    return (accessor.load(world["gravity"]) + full_turn / 8) >> 14;
}

/// Returns a mask of the cells whose partner is a different fluid, where the heavier fluid is slightly higher and rests
/// or would rest at its surface. The result is unreliable if the partner is beyond the left or right edge, so the
/// caller checks the bounds.
template <class V>
MOTES_HOST_DEVICE V can_swap_remotely(const Accessor<V>& accessor, const PlanetView& world,
                                      const RemoteSwap& remote_swap) {
    const V is_forward = is_partner_forward(accessor, remote_swap);
    const auto load_remote = [&](const std::int16_t* plane) {
        const auto load_if_in_rows = [&](int sign) {
            const int row = accessor.row + sign * remote_swap.offset.y;
            const int offset = sign * world.get_index(remote_swap.offset.x, remote_swap.offset.y);
            return accessor.load(plane + (row >= 0 && row < world.size ? offset : 0));
        };
        return select(is_forward, load_if_in_rows(1), load_if_in_rows(-1));
    };
    const V cell = accessor.load(world["cell"]);
    const V remote_cell = load_remote(world["cell"]);
    const V height_difference = accessor.load(world["height"]) - load_remote(world["height"]);
    const V drop = select(get_rank(remote_cell) < get_rank(cell), height_difference, V(0) - height_difference);
    const V down = get_down_side(accessor, world);
    V below = 0;
    V above = 0;
    MOTES_UNROLL(8)
    for (int side = 0; side < 4; ++side) {
        const V neighbor = accessor.load_neighbor(world["cell"], 2 * side);
        below = select(compare_equal(down, side), neighbor, below);
        above = select(compare_equal(down, side ^ 2), neighbor, above);
    }
    const V heavier_rank = max(get_rank(cell), get_rank(remote_cell));
    return is_fluid(cell | remote_cell) & ~is_bubble(cell | remote_cell) &
           ~compare_equal(get_rank(cell), get_rank(remote_cell)) & (V(0) < drop) &
           (drop < max_remote_swap_drop * world.height_units_per_cell) & ~(get_rank(below) < heavier_rank) &
           (get_rank(above) < heavier_rank);
}

/// Returns whether two partners that both satisfy `can_swap_remotely` swap. The result is symmetric.
MOTES_HOST_DEVICE bool should_swap_remotely(const ScalarAccessor& first, const ScalarAccessor& second,
                                            const PlanetView& world, const TickConstants& constants) {
    const bool is_first_higher = static_cast<bool>(second.load(world["height"]) < first.load(world["height"]));
    const ScalarAccessor& high = is_first_higher ? first : second;
    const ScalarAccessor& low = is_first_higher ? second : first;
    const Int16Scalar rank = get_rank(high.load(world["cell"]));
    const NeighborOffset up = NeighborOffset::from_octant(2 * get_down_side(high, world).value() + 4);
    const Int16Scalar random_bits =
        hash_cell(compute_row_seed(constants, RandomStream::remote_swap, high.row), high.get_x());
    if (!sample_bernoulli(random_bits, lookup(world.materials->flow, rank))) {
        return false;
    }
    // The path just above the surface must be fluid. Cells on both sides of the line are tested, so that a thin wall
    // cannot be missed.
    const int length = constants.remote_swap.length;
    for (int distance = 0; distance <= length; ++distance) {
        const int x = high.column * length + (low.column - high.column) * distance;
        const int y = high.row * length + (low.row - high.row) * distance;
        const Int16Scalar floor_cell = world.at("cell", x / length + up.x, y / length + up.y);
        const Int16Scalar ceil_cell = world.at("cell", divide_up(x, length) + up.x, divide_up(y, length) + up.y);
        if (!is_fluid(floor_cell | ceil_cell)) {
            return false;
        }
    }
    return true;
}

} // namespace motes::planet
