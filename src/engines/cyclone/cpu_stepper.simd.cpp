#include "engines/cyclone/cpu_stepper.hpp"

#include "engines/cyclone/parameters.hpp"
#include "kernels/simd/vector.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace motes::cyclone {
namespace {

using simd::Floats;
using simd::lane_count;

/// The number of SIMD vectors that share each load of a segment. The register count sets the limit.
constexpr int unroll_factor = simd::compiled_isa == Isa::avx512 ? 4 : 2;

/// Up to this many pending particles of a tile are faster to integrate in scalar code than in another vector pass.
constexpr int max_scalar_count = 10;

struct TileVectors {
    alignas(64) std::array<float, tile_size> x;
    alignas(64) std::array<float, tile_size> y;
    alignas(64) std::array<float, tile_size> z;

    Vec3Arrays get_view() { return {x.data(), y.data(), z.data()}; }
};

struct BoundingBox {
    Vec3 center;
    Vec3 half_size;
};

BoundingBox compute_tile_bounds(const Vec3Arrays& position, int start) {
    BoundingBox box{};
    const std::array<const float*, 3> axes{position.x + start, position.y + start, position.z + start};
    for (int axis = 0; axis < 3; ++axis) {
        auto minima = simd::load<Floats>(axes[axis]);
        Floats maxima = minima;
        for (int offset = lane_count; offset < tile_size; offset += lane_count) {
            minima = min(minima, simd::load<Floats>(axes[axis] + offset));
            maxima = max(maxima, simd::load<Floats>(axes[axis] + offset));
        }
        const float minimum = -simd::reduce_max(-minima);
        const float maximum = simd::reduce_max(maxima);
        box.center[axis] = (minimum + maximum) / 2;
        box.half_size[axis] = (maximum - minimum) * 0.5001F + 1e-3F; // The margin exceeds the rounding error.
    }
    return box;
}

using SegmentList = std::array<std::uint16_t, max_segment_count + tile_size>;

/// Fills `list` with the indices of the segments that may be in range of `box`, and returns their count.
int cull_segments(const TickData& tick_data, const BoundingBox& box, SegmentList& list) {
    const WindField& wind = tick_data.integrator.wind;
    const float center_height = wind.get_axial_height(box.center);
    const float half_height = dot(box.half_size, {std::abs(wind.axis.x), std::abs(wind.axis.y), std::abs(wind.axis.z)});
    const WindField::SegmentRange segment_range =
        wind.find_segments_in_range(center_height - half_height, center_height + half_height);
    int count = 0;
    for (int first = segment_range.first; first < segment_range.end; first += lane_count) {
        const auto get_squared_gap = [&](const std::vector<float>& fronts, int axis) {
            const Floats offset = simd::load<Floats>(fronts.data() + first) - box.center[axis];
            const Floats gap = clamp_to_nonnegative(simd::abs(offset) - box.half_size[axis]);
            return gap * gap;
        };
        const Floats distance_squared =
            get_squared_gap(tick_data.x, 0) + get_squared_gap(tick_data.y, 1) + get_squared_gap(tick_data.z, 2);
        for (std::uint32_t mask = simd::get_lane_mask(distance_squared < wind.range * wind.range); mask != 0;
             mask &= mask - 1) {
            list[count++] = static_cast<std::uint16_t>(first + std::countr_zero(mask));
        }
    }
    return count;
}

void sum_forces(const Vec3Arrays& position, int start, const BoundingBox& box, const TickData& tick_data,
                const Vec3Arrays& forces) {
    SegmentList list;
    const int count = cull_segments(tick_data, box, list);
    const Segment* segments = tick_data.integrator.wind.segments;
    const float range_squared = tick_data.integrator.wind.range * tick_data.integrator.wind.range;
    for (int offset = 0; offset < tile_size; offset += unroll_factor * lane_count) {
        std::array<GenericVec3<Floats>, unroll_factor> positions;
        std::array<GenericVec3<Floats>, unroll_factor> sums{};
        MOTES_UNROLL(4)
        for (int vector_index = 0; vector_index < unroll_factor; ++vector_index) {
            const int index = start + offset + vector_index * lane_count;
            positions[vector_index] = {simd::load<Floats>(position.x + index), simd::load<Floats>(position.y + index),
                                       simd::load<Floats>(position.z + index)};
        }
        for (int list_index = 0; list_index < count; ++list_index) {
            MOTES_UNROLL(4)
            for (int vector_index = 0; vector_index < unroll_factor; ++vector_index) {
                add_force(sums[vector_index], positions[vector_index], segments[list[list_index]], range_squared);
            }
        }
        MOTES_UNROLL(4)
        for (int vector_index = 0; vector_index < unroll_factor; ++vector_index) {
            simd::store(forces.x + offset + vector_index * lane_count, sums[vector_index].x);
            simd::store(forces.y + offset + vector_index * lane_count, sums[vector_index].y);
            simd::store(forces.z + offset + vector_index * lane_count, sums[vector_index].z);
        }
    }
}

[[gnu::flatten]] void advance_tick(const ParticleView& source_particles, int chunk_index, const TickData& tick_data) {
    // Local copies let the compiler prove that no store aliases them.
    const ParticleView particles = source_particles;
    const Integrator integrator = tick_data.integrator;
    const int end = chunk_index * ParticleView::chunk_size + particles.get_chunk_size(chunk_index);
    TileVectors force_storage;
    const Vec3Arrays forces = force_storage.get_view();
    alignas(64) std::array<std::int32_t, tile_size> pending;
    for (int start = chunk_index * ParticleView::chunk_size; start < end; start += tile_size) {
        const BoundingBox box = compute_tile_bounds(particles.position, start);
        sum_forces(particles.position, start, box, tick_data, forces);
        // Advances each pending particle for which `try_resolve` returns true, meaning that `target`, which it may
        // modify, equals the result of `integrate_with_collision`. Returns one bit per particle that is still pending.
        const auto run_vector_pass = [&](auto try_resolve) {
            MOTES_IVDEP
            for (std::ptrdiff_t lane = 0; lane < tile_size; ++lane) {
                const std::ptrdiff_t index = start + lane;
                const Particle previous = particles.get(index);
                Particle target = integrator.integrate_free_motion(previous, forces.get(lane), particles.id[index]);
                const int respawn_mask = integrator.is_respawn_candidate(target.position, particles.id[index]) ? -1 : 0;
                const int pending_mask = try_resolve(previous.position, target) ? respawn_mask : -1;
                const bool should_move = (pending[lane] & ~pending_mask) != 0;
                pending[lane] &= pending_mask;

                particles.set(index, {select(should_move, target.position, previous.position),
                                      select(should_move, target.velocity, previous.velocity)});
            }
            std::uint64_t pending_lanes = 0;
            for (int offset = 0; offset < tile_size; offset += lane_count) {
                pending_lanes |= std::uint64_t{simd::get_lane_mask(simd::load<simd::Ints>(&pending[offset]))} << offset;
            }
            return pending_lanes;
        };
        const Heightfield& heightfield = integrator.heightfield;
        const auto is_above_terrain = [&](const Vec3& from, Particle& target) {
            return Heightfield::is_path_clear(from, target.position, heightfield.max_height);
        };
        const auto is_above_block = [&](const Vec3& from, Particle& target) {
            return Heightfield::is_path_clear(from, target.position, heightfield.get_local_max_height(from.x, from.z));
        };
        const auto try_shallow_contact = [&](const Vec3& from, Particle& target) {
            return heightfield.resolve_shallow_contact(from, heightfield.get_local_max_height(from.x, from.z),
                                                       target.position, target.velocity);
        };
        pending.fill(-1);
        std::uint64_t remaining_lanes = box.center.y - box.half_size.y > heightfield.max_height
                                            ? run_vector_pass(is_above_terrain)
                                            : run_vector_pass(is_above_block);
        for (remaining_lanes = std::popcount(remaining_lanes) > max_scalar_count ? run_vector_pass(try_shallow_contact)
                                                                                 : remaining_lanes;
             remaining_lanes != 0; remaining_lanes &= remaining_lanes - 1) {
            const int lane = std::countr_zero(remaining_lanes);
            particles.set(start + lane, integrator.integrate_with_collision(
                                            particles.get(start + lane), forces.get(lane), particles.id[start + lane]));
        }
    }
}

[[gnu::flatten]] void count_aloft(const ParticleView& source_particles, int chunk_index,
                                  const Heightfield& source_heightfield, int* total) {
    const ParticleView particles = source_particles;
    const Heightfield heightfield = source_heightfield;
    const float aloft_threshold = heightfield.max_height + 1.01F * Heightfield::aloft_clearance;
    const int end = chunk_index * ParticleView::chunk_size + particles.get_chunk_size(chunk_index);
    int count = 0;
    for (int start = chunk_index * ParticleView::chunk_size; start < end; start += lane_count) {
        const int size = std::min(lane_count, end - start);
        const std::uint32_t low_mask =
            simd::get_lane_mask(simd::load<Floats>(particles.position.y + start) <= aloft_threshold);
        if (low_mask == 0) {
            count += size;
            continue;
        }
        alignas(64) std::array<float, lane_count> aloft;
        MOTES_IVDEP
        for (std::ptrdiff_t lane = 0; lane < lane_count; ++lane) {
            aloft[lane] = heightfield.is_aloft(particles.position.get(start + lane)) ? 1.0F : 0.0F;
        }
        count += std::popcount(simd::get_lane_mask(simd::load<Floats>(aloft.data()) > 0) & ((1U << size) - 1));
    }
    add_atomically(total, count);
}

[[gnu::flatten]] void sort_particles(const ParticleView& particles, int chunk_index, const WindField& source_wind) {
    constexpr int layer_count = 24;
    constexpr int sector_count = 64;
    const WindField wind = source_wind;
    const int start = chunk_index * ParticleView::chunk_size;
    const int size = particles.get_chunk_size(chunk_index);
    std::array<std::uint16_t, ParticleView::chunk_size> keys;
    for (std::ptrdiff_t index = 0; index < size; ++index) {
        keys[index] = static_cast<std::uint16_t>(
            wind.get_sort_key(particles.position.get(start + index), layer_count, sector_count));
    }
    std::array<std::uint16_t, layer_count * sector_count + 1> bin_offsets{};
    for (int index = 0; index < size; ++index) {
        ++bin_offsets[keys[index] + 1];
    }
    for (std::size_t key = 1; key < bin_offsets.size(); ++key) {
        bin_offsets[key] += bin_offsets[key - 1];
    }
    std::array<std::uint16_t, ParticleView::chunk_size> order;
    for (int index = 0; index < size; ++index) {
        order[bin_offsets[keys[index]]++] = static_cast<std::uint16_t>(index);
    }
    const auto apply_permutation = [&]<class T>(T* values) {
        std::array<T, ParticleView::chunk_size> unsorted;
        std::memcpy(unsorted.data(), values + start, size * sizeof(T));
        for (int index = 0; index < size; ++index) {
            values[start + index] = unsorted[order[index]];
        }
    };
    for (const Vec3Arrays& vectors : {particles.position, particles.velocity}) {
        apply_permutation(vectors.x);
        apply_permutation(vectors.y);
        apply_permutation(vectors.z);
    }
    apply_permutation(particles.id);
}

} // namespace

template <Isa> ChunkFunctions ChunkFunctions::create() {
    return {cyclone::advance_tick, cyclone::count_aloft, cyclone::sort_particles};
}

template ChunkFunctions ChunkFunctions::create<simd::compiled_isa>();

} // namespace motes::cyclone
