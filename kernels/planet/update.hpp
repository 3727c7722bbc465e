#pragma once

// The first half of a tick updates every cell without moving it. It reads only the `current` planes.

#include "kernels/planet/heat.hpp"
#include "kernels/planet/hydrostatics.hpp"
#include "kernels/planet/surface_leveling.hpp"

namespace motes::planet {

/// A phase change takes several ticks on average, which approximates latent heat.
inline constexpr int phase_change_probability = probability_scale / 4;

/// The random seeds of one row. Vertically paired rows have the same `pair` seed.
struct UpdateSeeds {
    std::uint64_t pair;
    std::uint64_t aging;

    MOTES_HOST_DEVICE UpdateSeeds(const TickConstants& constants, int y)
        : pair(compute_row_seed(constants, RandomStream::reaction,
                                (constants.pairing & 1) == 0 ? y : y - ((y + (constants.pairing >> 1)) & 1))),
          aging(compute_row_seed(constants, RandomStream::aging, y)) {}
};

/// Every tick pairs a cell with one of its four neighbors. Both cells of a pair use the same `random_bits`, so both
/// compute the same reaction result.
template <class V> struct ReactionPair {
    Accessor<V> accessor;
    int octant;  ///< The direction from the first cell to the second: right or down.
    V is_second; ///< 0 or 1.
    V random_bits;

    MOTES_HOST_DEVICE ReactionPair(const Accessor<V>& cell, const TickConstants& constants, const UpdateSeeds& seeds)
        : accessor(cell), octant((constants.pairing & 1) * 2),
          is_second(((octant == 0 ? cell.get_x() : V(cell.row)) + (constants.pairing >> 1)) & 1),
          random_bits(hash_cell(seeds.pair, octant == 0 ? cell.get_x() - is_second : cell.get_x())) {}

    MOTES_HOST_DEVICE V load_other(const std::int16_t* plane) const {
        return select(compare_equal(is_second, 0), accessor.load_neighbor(plane, octant),
                      accessor.load_neighbor(plane, octant + 4));
    }
};

/// Bit flags for the changes that a cell can undergo in addition to heat and pressure updates.
namespace event {
inline constexpr int bubble_absorbed = 1;
inline constexpr int bubble_released = 2;
inline constexpr int reaction = 4;
inline constexpr int remote_swap = 8;
inline constexpr int hot_transition = 16;
inline constexpr int cold_transition = 32;
inline constexpr int decay = 64;
inline constexpr int bubble_created = 128;
} // namespace event

/// Updates temperature and head. Returns the event flags for `apply_cell_events`, which are 0 for most cells.
template <class V>
MOTES_HOST_DEVICE V update_fields(const Accessor<V>& accessor, const PlanetView& world, const TickConstants& constants,
                                  const UpdateSeeds& seeds) {
    const MaterialTable& materials = *world.materials;
    const V cell = accessor.load(world["cell"]);
    const V rank = get_rank(cell);
    const V random_bits = hash_cell(seeds.aging, accessor.get_x());
    V temperature = accessor.load(world["temperature"]);
    V events = sample_bernoulli(random_bits, lookup(materials.decay, rank)) & event::decay;
    if (constants.is_heat_enabled) {
        temperature = conduct_heat(accessor, world, constants);
        const V hot_margin = lookup(materials.hot_margin, rank);
        const V is_too_hot = (V(max_temperature) - hot_margin < temperature) & ~compare_equal(hot_margin, 0);
        const V is_too_cold = max(temperature, V(0)) < lookup(materials.cold_below, rank);
        const V phase_events = (is_too_hot & event::hot_transition) | (is_too_cold & event::cold_transition);
        events = events | (phase_events & sample_bernoulli(~random_bits, V(phase_change_probability)));
    }
    const ReactionPair pair(accessor, constants, seeds);
    const V other_rank = get_rank(pair.load_other(world["cell"]));
    const V filter_mask =
        select(sample_bernoulli(pair.random_bits, V(rare_probability)), lookup(materials.any_reaction_mask, rank),
               lookup(materials.frequent_reaction_mask, rank));
    const V is_filtered_out = compare_equal(filter_mask & lookup(materials.reaction_filter_bit, other_rank), 0);
    events = events | (~(is_filtered_out | compare_equal(rank, other_rank)) & event::reaction);
    if (constants.uses_radial_flow) {
        events = events | (can_swap_remotely(accessor, world, constants.remote_swap) & event::remote_swap);
    }

    const HeadUpdate<V> head_update = propagate_head(accessor, world, constants, random_bits);
    accessor.store(world.intermediate["cell"], cell);
    accessor.store(world.intermediate["temperature"], temperature);
    accessor.store(world.intermediate["head"], constants.uses_radial_flow ? head_update.head : V(int16_min));
    const V bubble_events =
        (head_update.is_absorbed & event::bubble_absorbed) | (head_update.is_released & event::bubble_released);
    return select(is_bubble(cell), bubble_events, events | (head_update.is_lifted & event::bubble_created));
}

/// Evaluates reactions such as burning, dissolving and growth. Returns the product rank, which may equal the cell's
/// current rank, or -1 if the cell does not react.
MOTES_HOST_DEVICE int compute_reaction_product(const ScalarAccessor& accessor, const PlanetView& world,
                                               const TickConstants& constants, const UpdateSeeds& seeds) {
    const ReactionPair pair(accessor, constants, seeds);
    const Int16Scalar other_cell = pair.load_other(world["cell"]);
    const Reaction reaction =
        world.materials->reactions[get_rank(accessor.load(world["cell"])).value()][get_rank(other_cell).value()];
    if (is_bubble(other_cell) || !sample_bernoulli(pair.random_bits, Int16Scalar(reaction.probability))) {
        return -1;
    }
    if (reaction.side != 0) {
        // The probability scales with the vertical alignment of the pair, so growth is radial on average.
        const int height_difference = pair.load_other(world["height"]).value() - accessor.load(world["height"]).value();
        if ((pair.random_bits >> 1).value() * world.height_units_per_cell >=
            reaction.probability * height_difference * reaction.side) {
            return -1;
        }
    }
    const Int16Scalar pair_temperature =
        min(accessor.load(world["temperature"]), pair.load_other(world["temperature"]));
    const bool is_hot_enough = reaction.min_temperature == 0 ||
                               (constants.is_heat_enabled && pair_temperature.value() > reaction.min_temperature);
    return is_hot_enough ? reaction.product : -1;
}

/// Swaps the cell with its remote partner if the swap levels a surface and the partner does not react. Returns whether
/// it swapped.
MOTES_HOST_DEVICE bool level_surface(const ScalarAccessor& accessor, const PlanetView& world,
                                     const TickConstants& constants) {
    const RemoteSwap& remote_swap = constants.remote_swap;
    const int sign = is_partner_forward(accessor, remote_swap) ? 1 : -1;
    const NeighborOffset offset = remote_swap.offset;
    const ScalarAccessor remote(world, accessor.column + sign * offset.x, accessor.row + sign * offset.y);
    if (!world.get_bounds().contains(remote.column, remote.row) || !can_swap_remotely(remote, world, remote_swap) ||
        !should_swap_remotely(accessor, remote, world, constants) ||
        compute_reaction_product(remote, world, constants, UpdateSeeds(constants, remote.row)) >= 0) {
        return false;
    }
    accessor.store(world.intermediate["cell"], remote.load(world["cell"]));
    accessor.store(world.intermediate["temperature"], constants.is_heat_enabled ? conduct_heat(remote, world, constants)
                                                                                : remote.load(world["temperature"]));
    accessor.store(world.intermediate["head"], int16_min);
    return true;
}

/// Applies the first of `events` that succeeds.
MOTES_HOST_DEVICE void apply_cell_events(const ScalarAccessor& accessor, const PlanetView& world,
                                         const TickConstants& constants, const UpdateSeeds& seeds, Int16Scalar events) {
    const Int16Scalar cell = accessor.load(world["cell"]);
    const int rank = get_rank(cell).value();
    const MaterialTransitions& transitions = world.materials->transitions[rank];
    const auto replace_material = [&](int product, bool should_reset_temperature) {
        const int temperature = should_reset_temperature ? world.materials->transitions[product].temperature
                                                         : accessor.load(world.intermediate["temperature"]).value();
        world.replace_cell(world.intermediate, accessor.column, accessor.row, cell, product, temperature);
    };
    if (const int product = events & event::reaction ? compute_reaction_product(accessor, world, constants, seeds) : -1;
        product >= 0) {
        if (product != rank) {
            replace_material(product, true);
        }
    } else if (events & event::remote_swap && level_surface(accessor, world, constants)) {
        return;
    } else if (events & event::bubble_absorbed) {
        replace_material(rank, true);
    } else if (events & event::bubble_released) {
        replace_material(get_content_rank(cell), false);
    } else if (events & event::hot_transition) {
        replace_material(transitions.when_hot, false);
    } else if (events & event::cold_transition) {
        replace_material(transitions.when_cold, false);
    } else if (events & event::decay) {
        replace_material(transitions.when_old, false);
    } else if (events & event::bubble_created) {
        create_bubble(accessor, world);
    }
}

struct UpdateCell {
    static constexpr const char* name = "planet.update";
    PlanetView world;
    TickConstants constants;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const UpdateSeeds seeds(constants, y);
        if (const Int16Scalar events = update_fields(ScalarAccessor(world, x, y), world, constants, seeds)) {
            apply_cell_events(ScalarAccessor(world, x, y), world, constants, seeds, events);
        }
    }
};

} // namespace motes::planet
