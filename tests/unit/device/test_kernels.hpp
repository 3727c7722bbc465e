#pragma once

#include "kernels/device/block.hpp"

namespace motes::testing {

/// Transposes a square matrix, whose side is the grid's times the tile's, through shared memory.
struct TransposeKernel {
    static constexpr const char* name = "test.transpose";
    static constexpr int tile_side = 16;
    static constexpr BlockSize block_size{tile_side, tile_side};
    using Shared = NoSharedMemory;

    const int* input;
    int* output;
    int tile_offset; ///< The tile's first element in the dynamic shared memory.

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        int* tile = block.template get_dynamic_shared<int>() + tile_offset;
        const int side = block.get_grid_size().x * tile_side;
        const int left = block.get_index().x * tile_side;
        const int top = block.get_index().y * tile_side;
        block.for_each_thread(
            [&](ThreadIndex thread) { tile[thread.linear] = input[(top + thread.y) * side + left + thread.x]; });
        block.for_each_thread([&](ThreadIndex thread) {
            output[(left + thread.y) * side + top + thread.x] = tile[thread.x * tile_side + thread.y];
        });
    }
};

struct WarpResult {
    std::uint32_t negative_lanes;
    float minimum;
    float sum;
};

/// Writes each thread's result of the warp collectives over `values`.
struct WarpCollectivesKernel {
    static constexpr const char* name = "test.warp_collectives";
    static constexpr BlockSize block_size{8, 12};
    using Shared = NoSharedMemory;

    const float* values;
    WarpResult* results;

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        const auto get_value = [&](ThreadIndex thread) { return values[thread.linear]; };
        const auto masks = block.ballot_warp([&](ThreadIndex thread) { return get_value(thread) < 0; });
        const auto minima = block.reduce_warp_min(get_value);
        const auto sums = block.reduce_warp_sum(get_value);
        block.for_each_thread(
            [&](ThreadIndex thread) { results[thread.linear] = {masks[thread], minima[thread], sums[thread]}; });
    }
};

/// Records the order in which the indices are processed.
struct AppendIndex {
    static constexpr const char* name = "test.append_index";

    int* count;
    int* indices;

    MOTES_HOST_DEVICE void operator()(int index) const { indices[add_atomically(count, 1)] = index; }
};

} // namespace motes::testing
