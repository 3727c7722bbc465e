#pragma once

// A cell is a 16-bit word that packs the properties that its neighbors read, which avoids table lookups:
//
//     bit 15     14 to 8   7 to 2         1 and 0
//     0          rank      conductivity   state
//     1          rank      carried rank   liquid     a bubble
//
// Materials are ranked by density. Pressure moves liquid through bubbles. A bubble is drawn and propagates head like
// the surrounding liquid, but is counted as the material that it carries to the liquid's highest point.

#include "kernels/simd/int16_scalar.hpp"

namespace motes::planet {

enum class State : std::uint8_t { gas, liquid, powder, solid };

/// The last rank is reserved for the wall that surrounds the grid.
inline constexpr int wall_rank = LookupTable::capacity - 1;
inline constexpr int max_conductivity = 63;
inline constexpr int max_carried_rank = 63;

/// Temperatures are stored in units of 1/8 K.
inline constexpr int units_per_kelvin = 8;
inline constexpr int max_temperature = 4000 * units_per_kelvin;

/// Probabilities are fixed-point values in which this value represents 1.
inline constexpr int probability_scale = 32767;

inline constexpr int int16_min = -32768;
inline constexpr int int16_max = 32767;

/// Every cell height is at most this value. A larger head denotes pumped liquid.
inline constexpr int max_height = 27500;

MOTES_HOST_DEVICE constexpr std::int16_t make_cell(int rank, int conductivity, State state) {
    return static_cast<std::int16_t>(rank << 8 | conductivity << 2 | static_cast<int>(state));
}

inline constexpr std::int16_t wall_cell = make_cell(wall_rank, 0, State::solid);

MOTES_HOST_DEVICE Int16Scalar make_bubble(int liquid_rank, int carried_rank) {
    return make_cell(liquid_rank, carried_rank, State::liquid) | int16_min;
}

template <class V> MOTES_HOST_DEVICE V get_rank(V cell) {
    return (cell >> 8) & wall_rank;
}

template <class V> MOTES_HOST_DEVICE V has_state(State state, V cell) {
    return compare_equal(cell & 3, static_cast<int>(state));
}

/// Returns a mask of gas and liquid cells. For the bitwise OR of several cells, it tests whether all are fluid.
template <class V> MOTES_HOST_DEVICE V is_fluid(V cell) {
    return compare_equal(cell & 2, 0);
}

template <class V> MOTES_HOST_DEVICE V is_bubble(V cell) {
    return cell < 0;
}

template <class V> MOTES_HOST_DEVICE V is_pumped(V head) {
    return V(max_height) < head;
}

/// Returns 0 for a bubble, whose conductivity bits hold the carried rank.
template <class V> MOTES_HOST_DEVICE V get_conductivity(V cell) {
    return (max(cell, V(0)) >> 2) & max_conductivity;
}

/// Returns the rank under which `cell` is counted: the carried rank of a bubble, otherwise the cell's own rank.
MOTES_HOST_DEVICE int get_content_rank(Int16Scalar cell) {
    return (is_bubble(cell) ? (cell >> 2) & max_carried_rank : get_rank(cell)).value();
}

} // namespace motes::planet
