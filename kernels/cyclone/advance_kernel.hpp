#pragma once

#include "kernels/cyclone/integrator.hpp"
#include "kernels/device/block.hpp"

#include <bit>

namespace motes::cyclone {

/// A count is split over this many counters, to avoid contention.
inline constexpr int counter_count = 256;

/// Adds the sum of `get_count(thread)` over the block to one of `counters`.
MOTES_HOST_DEVICE void add_to_counters(const auto& block, int* counters, const auto& get_count) {
    const auto sums = block.reduce_warp_sum(get_count);
    block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
        if (thread.get_lane() == 0) {
            add_atomically(counters + block.get_index().x % counter_count, sums[thread]);
        }
    });
}

struct CountAloft {
    static constexpr const char* name = "cyclone.count_aloft";
    static constexpr BlockSize block_size{256};
    using Shared = NoSharedMemory;

    ParticleView particles;
    Heightfield heightfield;
    int* counters;

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        add_to_counters(block, counters, [&](ThreadIndex thread) {
            const int index = block.get_index().x * block_size.x + thread.x;
            return index < particles.count && heightfield.is_aloft(particles.position.get(index)) ? 1 : 0;
        });
    }
};

/// Advances particles by `tick_count` ticks in registers. Each warp takes particles that are adjacent in `order`, and
/// sums only the segments within range of their bounding box. A skipped segment would add exactly zero.
/// Warps share no memory, so the kernel has no barrier.
struct AdvanceParticles {
    static constexpr const char* name = "cyclone.advance";
    static constexpr BlockSize block_size{128};
    static constexpr int min_block_count = 6;
    static constexpr int items_per_thread = 2;
    static constexpr int particles_per_block = block_size.x * items_per_thread;
    using Shared = NoSharedMemory;

    ParticleView particles;
    const std::uint16_t* order;
    const Integrator* integrators; ///< One per tick.
    int tick_count;
    int* aloft_counts; ///< By tick and counter, or null.

    template <class Block> MOTES_HOST_DEVICE void process_block(const Block& block, Shared& /*shared*/) const {
        ThreadLocal<Block, Items> items;
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) { items[thread] = load_items(block, thread); });
        for (int tick = 0; tick < tick_count; ++tick) {
            const Integrator& integrator = integrators[tick];
            sum_forces(block, integrator.wind, items);
            block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
                for_each_item(items[thread], [&](Item& item) {
                    const Vec3 force(item.force.x, item.force.y, item.force.z);
                    item.particle = integrator.integrate_with_collision(item.particle, force, item.id);
                    item.force = {};
                });
            });
            if (aloft_counts != nullptr) {
                add_to_counters(block, aloft_counts + tick * counter_count, [&](ThreadIndex thread) {
                    int count = 0;
                    for_each_item(items[thread], [&](const Item& item) {
                        const Vec3& position = item.particle.position;
                        count += item.id < particles.count && integrator.heightfield.is_aloft(position) ? 1 : 0;
                    });
                    return count;
                });
            }
        }
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            for_each_item(items[thread], [&](const Item& item) {
                if (item.id < particles.count) {
                    particles.set(item.id, item.particle);
                }
            });
        });
    }

private:
    struct Item {
        Particle particle;
        GenericVec3<float> force; ///< Is zero between ticks.
        int id;                   ///< Also the index in `particles`. Padding has an id of `particles.count`.
    };

    using Items = std::array<Item, items_per_thread>;

    MOTES_HOST_DEVICE static void for_each_item(auto& items, const auto& function) {
        MOTES_UNROLL_ON_GPU
        for (int index = 0; index < items_per_thread; ++index) {
            function(items[index]);
        }
    }

    MOTES_HOST_DEVICE Items load_items(const auto& block, ThreadIndex thread) const {
        Items items{};
        int position = block.get_index().x * particles_per_block + thread.get_warp() * warp_size * items_per_thread +
                       thread.get_lane();
        for_each_item(items, [&](Item& item) {
            const bool is_padding = position >= particles.count;
            item.id = is_padding ? particles.count : position - position % ParticleView::chunk_size + order[position];
            item.particle = is_padding ? Particle{Vec3(0.0F), Vec3(0.0F)} : particles.get(item.id);
            position += warp_size;
        });
        return items;
    }

    template <class Block> MOTES_HOST_DEVICE static void sum_forces(const Block& block, WindField wind, auto& items) {
        ThreadLocal<Block, Vec3> box_min;
        ThreadLocal<Block, Vec3> box_max;
        MOTES_UNROLL_ON_GPU
        for (int axis = 0; axis < 3; ++axis) {
            const auto reduce_min = [&](float sign) {
                return block.reduce_warp_min([&](ThreadIndex thread) {
                    float minimum = INFINITY;
                    for_each_item(items[thread], [&](const Item& item) {
                        minimum = min(minimum, sign * item.particle.position[axis]);
                    });
                    return minimum;
                });
            };
            const auto minima = reduce_min(1);
            const auto negated_maxima = reduce_min(-1);
            block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
                box_min[thread][axis] = minima[thread];
                box_max[thread][axis] = -negated_maxima[thread];
            });
        }

        const float range_squared = wind.range * wind.range;
        for (int start = 0; start < wind.segment_count; start += warp_size) {
            const auto masks = block.ballot_warp([&](ThreadIndex thread) {
                const int index = start + thread.get_lane();
                return index < wind.segment_count &&
                       is_in_range(wind.segments[index].front, box_min[thread], box_max[thread], range_squared);
            });
            block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
                for (std::uint32_t mask = masks[thread]; mask != 0; mask &= mask - 1) {
                    const Segment segment = wind.segments[start + find_lowest_bit(mask)];
                    for_each_item(items[thread], [&](Item& item) {
                        const Vec3& position = item.particle.position;
                        add_force(item.force, {position.x, position.y, position.z}, segment, range_squared);
                    });
                }
            });
        }
    }

    /// The margin covers the difference in rounding between this distance and that of `add_force`.
    MOTES_HOST_DEVICE static bool is_in_range(const Vec3& point, const Vec3& box_min, const Vec3& box_max,
                                              float range_squared) {
        const auto get_gap = [&](int axis) {
            return fmaxf(fmaxf(box_min[axis] - point[axis], point[axis] - box_max[axis]), 0);
        };
        const Vec3 gap(get_gap(0), get_gap(1), get_gap(2));
        return dot(gap, gap) < range_squared * 1.001F;
    }

    MOTES_HOST_DEVICE static int find_lowest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
        return __ffs(static_cast<int>(mask)) - 1;
#else
        return std::countr_zero(mask);
#endif
    }
};

} // namespace motes::cyclone
