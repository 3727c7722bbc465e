#pragma once

#include "kernels/math/cells.hpp"
#include "kernels/math/random.hpp"
#include "kernels/planet/planes.hpp"

namespace motes::planet {

/// The effect on a cell of being paired with a neighbor of a particular material.
struct Reaction {
    std::int16_t probability;
    std::int16_t min_temperature; ///< Both cells must exceed this value; 0 disables the condition.
    std::uint8_t product;
    std::int8_t side; ///< The neighbor must be above if 1, below if -1, and on any side if 0.
};

/// A material's initial cell word and temperature, and the ranks that it changes to without a reaction.
struct MaterialTransitions {
    std::int16_t cell;
    std::int16_t temperature;
    std::uint8_t when_hot;
    std::uint8_t when_cold;
    std::uint8_t when_old;
};

/// Material properties, indexed by rank.
struct MaterialTable {
    LookupTable flow; ///< Probability of moving sideways or of being displaced.
    LookupTable wander;
    LookupTable hot_margin; ///< `max_temperature` minus the hot transition threshold; 0 disables the transition.
    LookupTable cold_below;
    LookupTable decay;             ///< Probability per tick.
    LookupTable cooling;           ///< Fraction of the difference from the climate that an exposed cell loses per tick.
    LookupTable fixed_temperature; ///< 0 if the temperature is not fixed.
    LookupTable erupts_at;
    LookupTable pumps; ///< All bits are set for a pump material.

    // These masks reject non-reacting pairs, the common case, one vector at a time. Several materials may use the same
    // filter bit, so false positives are possible.
    LookupTable reaction_filter_bit;
    LookupTable frequent_reaction_mask;
    LookupTable any_reaction_mask;

    int vacuum;
    std::array<MaterialTransitions, LookupTable::capacity> transitions;
    std::array<std::array<Reaction, LookupTable::capacity>, LookupTable::capacity> reactions;
};

/// Reactions with at most this probability are excluded from `frequent_reaction_mask`.
inline constexpr int rare_probability = probability_scale / 64;

/// Number of row bands with separate material counters. Separate counters reduce contention between threads.
inline constexpr int counter_band_count = 16;

struct PlanetView {
    int size;
    int pitch;
    int height_units_per_cell; ///< Heights and heads use this unit, with origin `int16_min` + 1.
    const MaterialTable* materials;
    int* material_counts; ///< Indexed by band and rank. One band may be negative, but the sum is not.

    PlaneSet current;
    PlaneSet intermediate; ///< State before movement. It equals `current` for a plane that is not double-buffered.

    MOTES_HOST_DEVICE std::int16_t* operator[](PlaneIndex plane) const { return current[plane]; }
    MOTES_HOST_DEVICE std::int16_t& at(PlaneIndex plane, int x, int y) const { return current[plane][get_index(x, y)]; }

    MOTES_HOST_DEVICE int get_index(int x, int y) const { return y * pitch + x; }
    MOTES_HOST_DEVICE CellRect get_bounds() const { return {0, 0, size, size}; }

    /// Integer addition is order-independent, so the atomic update is deterministic.
    MOTES_HOST_DEVICE void add_material_count(int y, int rank, int delta) const {
        add_atomically(material_counts + y * counter_band_count / size * LookupTable::capacity + rank, delta);
    }

    /// Replaces `old_cell` at (x, y) of `planes` with material `rank`, and updates the material counts.
    MOTES_HOST_DEVICE void replace_cell(const PlaneSet& planes, int x, int y, Int16Scalar old_cell, int rank,
                                        int temperature) const {
        if (get_content_rank(old_cell) != rank) {
            add_material_count(y, get_content_rank(old_cell), -1);
            add_material_count(y, rank, 1);
        }
        planes["cell"][get_index(x, y)] = materials->transitions[rank].cell;
        planes["temperature"][get_index(x, y)] = static_cast<std::int16_t>(rank == materials->vacuum ? 0 : temperature);
        planes["head"][get_index(x, y)] = int16_min;
    }
};

/// Accesses one cell if `V` is Int16Scalar, or consecutive cells of a row if it is a SIMD vector. Lanes beyond the grid
/// edge are wall, which no kernel modifies.
template <class V> struct Accessor {
    int column;
    int row;
    std::conditional_t<std::is_same_v<V, Int16Scalar>, int, std::ptrdiff_t> pitch, index; ///< int is faster on a GPU.

    MOTES_HOST_DEVICE Accessor(const PlanetView& world, int x, int y)
        : column(x), row(y), pitch(world.pitch), index(world.get_index(x, y)) {}

    MOTES_HOST_DEVICE V get_x() const { return V::get_lane_indices() + column; }
    MOTES_HOST_DEVICE V load(const std::int16_t* plane) const { return V::load(plane + index); }
    MOTES_HOST_DEVICE V load_neighbor(const std::int16_t* plane, int octant) const {
        const NeighborOffset offset = NeighborOffset::from_octant(octant);
        return V::load(plane + (index + offset.y * pitch + offset.x));
    }
    MOTES_HOST_DEVICE void store(std::int16_t* plane, V value) const { value.store(plane + index); }
};

using ScalarAccessor = Accessor<Int16Scalar>;

/// Returns 16 random bits for column `x` of the row whose seed is `row_seed`.
template <class V> MOTES_HOST_DEVICE V hash_cell(std::uint64_t row_seed, V x) {
    V bits = (x ^ static_cast<int>(row_seed & 0xffffU)) * 0x88b5;
    bits = ((bits ^ (bits >> 7)) + static_cast<int>(row_seed >> 16U & 0xffffU)) * 0xdb2d;
    bits = ((bits ^ (bits >> 9)) + static_cast<int>(row_seed >> 32U & 0xffffU)) * 0x2f6b;
    return bits ^ (bits >> 8);
}

/// Returns a mask that is set with `probability` / `probability_scale`, using 16 random `bits`.
template <class V> MOTES_HOST_DEVICE V sample_bernoulli(V bits, V probability) {
    return min(bits >> 1, V(probability_scale - 1)) < probability;
}

template <class V> MOTES_HOST_DEVICE V compute_abs(V value) {
    return max(value, V(0) - value);
}

/// The offset between a cell and its remote swap partner for one tick. The partner uses the negated offset.
struct RemoteSwap {
    NeighborOffset offset;
    int length; ///< Length along the major axis; always a power of two.
    bool is_vertical;
    int phase;
};

/// Values that are uniform across all cells of one tick.
struct TickConstants {
    Random random;
    bool is_heat_enabled;
    bool uses_radial_flow; ///< If true, fluids follow the exact gravity angle and liquids have pressure.
    int climate;
    int cooling_scale; ///< Multiplies every material's cooling, in units of 1/32768.
    int dither;        ///< Rounding threshold for every heat flow of this tick.
    int pairing;       ///< Bit 0 selects vertical pairs. Bit 1 starts pairs at odd coordinates.
    int head_drop;     ///< Nonzero only on the last tick of an epoch.
    int lift_rate;
    bool is_pumping;
    int pump_height; ///< Height to which pumped liquid rises.
    RemoteSwap remote_swap;
};

/// Every pass has an independent random stream. The values seed the streams, so their order must not change.
enum class RandomStream : std::uint8_t { reaction, aging, remote_swap, proposal, acceptance };

MOTES_HOST_DEVICE std::uint64_t compute_row_seed(const TickConstants& constants, RandomStream random_stream, int y) {
    return constants.random.get_bits(static_cast<std::uint64_t>(y + 1) * 8 + static_cast<int>(random_stream));
}

} // namespace motes::planet
