#pragma once

#include "engines/cyclone/stepper.hpp"

#include <vector>

namespace motes::cyclone {

/// The number of particles that share one list of segments in range. The arrays are padded to a multiple of this size.
inline constexpr int tile_size = 64;

/// The integrator of one tick, and its segments' front points as three arrays, each padded by `tile_size`.
struct TickData {
    Integrator integrator;
    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> z;

    explicit TickData(const Integrator& source);
};

/// The SIMD functions that process one chunk. Their results are bit-identical to those of the per-particle kernels.
struct ChunkFunctions {
    void (*advance_tick)(const ParticleView& particles, int chunk_index, const TickData& tick_data);

    /// Adds to `*total` atomically.
    void (*count_aloft)(const ParticleView& particles, int chunk_index, const Heightfield& heightfield, int* total);

    /// Sorts the chunk by position, so that nearby particles share a tile.
    void (*sort_particles)(const ParticleView& particles, int chunk_index, const WindField& wind);

    template <Isa> static ChunkFunctions create();
};

} // namespace motes::cyclone
