#pragma once

#include "kernels/math/angle.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace motes::lattice {

inline constexpr int max_direction_count = 256;

/// Rows are padded to a multiple of this cell count, the width of the widest SIMD vector.
inline constexpr int row_alignment = 16;

/// Velocities and rotation rates are fixed-point numbers with this denominator, so the step sequence has this period in
/// ticks.
inline constexpr std::int64_t fixed_point_scale = std::int64_t{1} << 30U;

/// Returns the number of whole steps on one tick, such that round(ticks * rate) steps accumulate. Halves round away
/// from zero, so that opposite rates give opposite steps. `phase` is the tick modulo `fixed_point_scale`.
MOTES_HOST_DEVICE int count_steps_on_tick(std::int64_t rate, std::int64_t phase) {
    const std::int64_t abs_rate = rate < 0 ? -rate : rate;
    const std::int64_t accumulated =
        (abs_rate % fixed_point_scale * phase + fixed_point_scale / 2) % fixed_point_scale + abs_rate;
    return static_cast<int>(rate < 0 ? -(accumulated / fixed_point_scale) : accumulated / fixed_point_scale);
}

/// Returns the index of the nearest of `direction_count` evenly spaced directions.
MOTES_HOST_DEVICE int find_nearest_direction(Angle angle, int direction_count) {
    return wrap_index((angle * direction_count + full_turn / 2) / full_turn, direction_count);
}

/// Memory layout of one channel at one tick. Each direction has a plane, stored as a ring buffer of rows; streaming
/// moves the plane's origin instead of its data. The gap between two rows holds zeros, which stream in at an open edge.
struct ChannelLayout {
    int width;
    int height;
    int direction_count;
    int pitch;                ///< Elements from one row to the next.
    std::size_t plane_stride; ///< Elements from one plane to the next.
    int channel;              ///< Index of the combination of speed, band and type.
    int phase;                ///< The tick, modulo `fixed_point_scale`.
    std::array<int, max_direction_count> origins;
    std::array<NeighborOffset, max_direction_count> steps;          ///< Step of each plane at the end of this tick.
    std::array<NeighborOffset, max_direction_count> previous_steps; ///< Step of each plane at the end of the last tick.

    MOTES_HOST_DEVICE int get_ring_size() const { return pitch * height; }
    MOTES_HOST_DEVICE CellRect get_cell_bounds() const { return {0, 0, width, height}; }

    /// Returns the offset of a cell in the plane of `direction`. `x` may lie in the gap on either side.
    MOTES_HOST_DEVICE int get_offset(int direction, int x, int y) const {
        return wrap_index(origins[direction] + y * pitch + x, get_ring_size());
    }
};

template <class Real> struct ChannelView : ChannelLayout {
    Real* values;

    MOTES_HOST_DEVICE Real* get_plane(int direction) const { return values + direction * plane_stride; }
};

/// The magnitudes of one cell in one channel, by direction. Kernels accept any type with these members, so that the CPU
/// can pass VectorDistribution.
template <class Real> struct CellDistribution {
    using Value = Real;

    /// Number of directions loaded before the first store. Independent loads hide GPU memory latency.
    static constexpr int load_batch_size = 16 * sizeof(float) / sizeof(Real);

    const ChannelView<Real>& light;
    int x;
    int y;

    MOTES_HOST_DEVICE int size() const { return light.direction_count; }
    MOTES_HOST_DEVICE Real get(int direction) const { return *get_pointer(direction); }
    MOTES_HOST_DEVICE void set(int direction, Real magnitude) const { *get_pointer(direction) = magnitude; }

    /// Returns the address of the magnitude of `direction` in the cell at (x + dx, y).
    MOTES_HOST_DEVICE Real* get_pointer(int direction, int dx = 0) const {
        return light.get_plane(direction) + light.get_offset(direction, x + dx, y);
    }
};

template <class Distribution> MOTES_HOST_DEVICE Distribution::Value sum_magnitudes(const Distribution& distribution) {
    typename Distribution::Value total{};
    for (int direction = 0; direction < distribution.size(); ++direction) {
        total += distribution.get(direction);
    }
    return total;
}

} // namespace motes::lattice
