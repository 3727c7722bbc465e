#pragma once

// Row accessors for the SIMD loops. This header is compiled once per instruction set.

#include "kernels/lattice/passes.hpp"
#include "kernels/simd/vector.hpp"

#include <bit>
#include <cstring>

namespace motes::lattice::inline MOTES_ISA {

using simd::lane_count_for;
using simd::Mask;
using simd::Vector;

/// The magnitudes of a SIMD vector of adjacent cells. Lanes beyond the width lie in the row gap and remain zero.
template <class Real> struct VectorDistribution {
    using Value = Vector<Real>;

    static constexpr int load_batch_size = 1;

    /// The hardware prefetcher cannot track one stream per direction.
    static constexpr int prefetch_distance = 320 / sizeof(Real);

    Real* const* starts;
    int direction_count;
    std::ptrdiff_t x;

    int size() const { return direction_count; }

    Value get(int direction) const {
        __builtin_prefetch(starts[direction] + x + prefetch_distance);
        return simd::load<Value>(starts[direction] + x);
    }

    void set(int direction, Value magnitudes) const { simd::store(starts[direction] + x, magnitudes); }
};

template <class Real> struct ScalarDistribution {
    using Value = Real;

    Real* const* starts;
    int direction_count;
    int x;

    int size() const { return direction_count; }
    Real* get_pointer(int direction, int dx = 0) const { return starts[direction] + x + dx; }
    Real get(int direction) const { return *get_pointer(direction); }
    void set(int direction, Real magnitude) const { *get_pointer(direction) = magnitude; }
};

/// The SIMD counterpart of ScalarCells.
template <class Real> struct VectorCells {
    using Value = Vector<Real>;
    static constexpr int lane_count = lane_count_for<Real>;

    VectorDistribution<Real> distribution;
    int x;
    int y;
    int index;

    Value load(const Real* plane) const { return simd::load<Value>(plane + index); }
    void store(Real* plane, Value values) const { simd::store(plane + index, values); }
    bool is_any_nonzero(const std::uint8_t* plane) const { return simd::has_nonzero_byte<lane_count>(plane + index); }
    Mask<Real> get_lane_indices() const { return simd::get_lane_indices<Mask<Real>>(); }
    ScalarDistribution<Real> get_lane_distribution(int lane) const {
        return {distribution.starts, distribution.direction_count, x + lane};
    }

    // Adjacent cells seldom have more than one material, so this is faster than a gather.
    void for_each_material(const MaterialGridView& materials, const auto& visitor) const {
        constexpr int bits_per_lane = simd::lane_count / lane_count;
        const auto get_mask_bits = [](Mask<Real> lanes) {
            return simd::get_lane_mask(reinterpret_cast<simd::Ints>(lanes));
        };
        const auto material_ids = simd::load_bytes<Mask<Real>>(materials.material_ids + index);
        for (std::uint32_t remaining = get_mask_bits(material_ids != 0); remaining != 0;) {
            const int material_id = materials.material_ids[index + std::countr_zero(remaining) / bits_per_lane];
            const Mask<Real> lane_mask = material_ids == material_id;
            visitor(material_id, lane_mask);
            remaining &= ~get_mask_bits(lane_mask);
        }
    }
};

/// One row of every plane of a channel, made contiguous: where a row wraps around the end of its ring buffer, the
/// wrapped part is copied to the spare row that follows the ring.
template <class Real> class ContiguousRow {
public:
    ContiguousRow(const ChannelView<Real>& light, int y)
        : ring_size_(light.get_ring_size()), direction_count_(light.direction_count) {
        constexpr int lanes = lane_count_for<Real>;
        // The 2 covers one gap cell on each side.
        const int padded_width = divide_up(light.width, lanes) * lanes + 2;
        for (int direction = 0; direction < light.direction_count; ++direction) {
            Real* plane = light.get_plane(direction);
            const int start = light.get_offset(direction, -1, y);
            starts_[direction] = plane + start + 1;
            if (const int overflow_count = start + padded_width - ring_size_; overflow_count > 0) {
                segments_[segment_count_++] = {plane, overflow_count * sizeof(Real)};
                std::memcpy(plane + ring_size_, plane, overflow_count * sizeof(Real));
            }
        }
    }

    void write_back() const {
        for (int index = 0; index < segment_count_; ++index) {
            std::memcpy(segments_[index].plane, segments_[index].plane + ring_size_, segments_[index].byte_count);
        }
    }

    VectorCells<Real> get_cells(const MaterialGridView& materials, int x, int y) const {
        return {{starts_.data(), direction_count_, x}, x, y, materials.get_index(x, y)};
    }

private:
    struct WrappedSegment {
        Real* plane;
        std::size_t byte_count;
    };

    int ring_size_;
    int direction_count_;
    std::array<Real*, max_direction_count> starts_;
    std::array<WrappedSegment, max_direction_count> segments_;
    int segment_count_ = 0;
};

} // namespace motes::lattice::inline MOTES_ISA
