#pragma once

#include "kernels/cyclone/particle_view.hpp"
#include "kernels/cyclone/wind_field.hpp"
#include "kernels/device/block.hpp"

namespace motes::cyclone {

/// Counting-sorts each chunk of `ParticleView::chunk_size` particles by position, one chunk per block. It writes only a
/// permutation, so the particles stay in id order. The order within a bin varies, and affects no result.
struct SortParticles {
    static constexpr int layer_count = 32;
    static constexpr int sector_count = 32;
    static constexpr int thread_count = layer_count * sector_count; ///< One per bin.
    static constexpr const char* name = "cyclone.sort";
    static constexpr BlockSize block_size{thread_count};

    struct Shared {
        std::array<int, thread_count> bin_sizes;
        std::array<int, layer_count> layer_sizes;
        std::array<int, thread_count> bin_offsets;
    };

    ParticleView particles;
    WindField wind;
    std::uint16_t* order; ///< For each sorted position, the particle's index within its chunk.

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& shared) const {
        const int start = block.get_index().x * ParticleView::chunk_size;
        const int size = particles.get_chunk_size(block.get_index().x);
        const auto for_each_particle = [&](const auto& visit) {
            block.for_each_thread([&](ThreadIndex thread) {
                for (int index = thread.x; index < size; index += thread_count) {
                    visit(index, wind.get_sort_key(particles.position.get(start + index), layer_count, sector_count));
                }
            });
        };
        block.for_each_thread([&](ThreadIndex thread) { shared.bin_sizes[thread.x] = 0; });
        for_each_particle([&](int /*index*/, int bin) { add_atomically(&shared.bin_sizes[bin], 1); });
        // The prefix sum of the bin sizes runs within each layer, and then across the layers.
        block.for_each_thread([&](ThreadIndex thread) {
            const int bin = thread.x;
            int offset = 0;
            for (int earlier_bin = bin - bin % sector_count; earlier_bin < bin; ++earlier_bin) {
                offset += shared.bin_sizes[earlier_bin];
            }
            shared.bin_offsets[bin] = offset;
            if (bin % sector_count == sector_count - 1) {
                shared.layer_sizes[bin / sector_count] = offset + shared.bin_sizes[bin];
            }
        });
        block.for_each_thread([&](ThreadIndex thread) {
            for (int layer = 0; layer < thread.x / sector_count; ++layer) {
                shared.bin_offsets[thread.x] += shared.layer_sizes[layer];
            }
        });
        for_each_particle([&](int index, int bin) {
            order[start + add_atomically(&shared.bin_offsets[bin], 1)] = static_cast<std::uint16_t>(index);
        });
    }
};

} // namespace motes::cyclone
