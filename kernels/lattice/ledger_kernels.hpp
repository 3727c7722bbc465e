#pragma once

// Sums for the ledger. They use no float atomics, so one device always gives the same statistics.

#include "kernels/device/block.hpp"
#include "kernels/lattice/reaction.hpp"

namespace motes::lattice {

inline constexpr BlockSize sum_block_size{64, 4};

/// Calls `function(x, y, add_term)` for each cell, and adds each block's sums to `block_sums`. A grid that is shorter
/// than `cells` strides down it.
template <class Function> struct SumCellsKernel {
    static constexpr const char* name = Function::name;
    static constexpr BlockSize block_size = sum_block_size;
    static constexpr int min_block_count = 3;
    static constexpr int value_count = Function::ledger_value_count;
    using Real = Function::Value;
    using Shared = std::array<std::array<Real, block_size.get_thread_count() / warp_size>, value_count>;

    CellRect cells;
    Function function;
    double* block_sums; ///< Indexed by ledger value and block.
    int max_block_count;

    template <class Block> MOTES_HOST_DEVICE void process_block(const Block& block, Shared& shared) const {
        const BlockIndex block_index = block.get_index();
        ThreadLocal<Block, std::array<Real, value_count>> sums{};
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            // Comparing each index, instead of using one, keeps the sums in registers.
            const auto add_term = [&](int term, Real value) {
                MOTES_UNROLL_ON_GPU
                for (int index = 0; index < value_count; ++index) {
                    sums[thread][index] += index == term ? value : -Real{};
                }
            };
            const int x = cells.left + block_index.x * block_size.x + thread.x;
            for (int y = cells.top + block_index.y * block_size.y + thread.y; x < cells.right && y < cells.bottom;
                 y += block.get_grid_size().y * block_size.y) {
                function(x, y, add_term);
            }
        });
        MOTES_UNROLL_ON_GPU
        for (int index = 0; index < value_count; ++index) {
            const auto warp_sums = block.reduce_warp_sum([&](ThreadIndex thread) { return sums[thread][index]; });
            block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
                if (thread.get_lane() == 0) {
                    shared[index][thread.get_warp()] = warp_sums[thread];
                }
            });
        }
        block.for_each_thread([](ThreadIndex) {}); // This is the barrier.
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            if (thread.linear < value_count) {
                double sum = 0;
                for (const Real warp_sum : shared[thread.linear]) {
                    sum += warp_sum;
                }
                block_sums[thread.linear * max_block_count + block_index.y * block.get_grid_size().x + block_index.x] +=
                    sum;
            }
        });
    }
};

/// Reduces the block sums of one ledger value (the block's x) on one tick (its y), and clears them.
struct ReduceBlockSums {
    static constexpr const char* name = "lattice.reduce_block_sums";
    static constexpr BlockSize block_size{warp_size};
    using Shared = NoSharedMemory;

    double* block_sums; ///< Indexed by tick, ledger value and block.
    int max_block_count;
    LedgerValues* tick_values;

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        const BlockIndex block_index = block.get_index();
        double* row = block_sums + (block_index.y * ledger_value_count + block_index.x) * max_block_count;
        const auto sums = block.reduce_warp_sum([&](ThreadIndex thread) {
            double sum = 0;
            for (int index = thread.x; index < max_block_count; index += warp_size) {
                sum += row[index];
            }
            return sum;
        });
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            for (int index = thread.x; index < max_block_count; index += warp_size) {
                row[index] = 0;
            }
            if (thread.x == 0) {
                tick_values[block_index.y][block_index.x] = sums[thread];
            }
        });
    }
};

/// Adds each row of `increments` to `ledger`, and replaces the row with the result.
struct AccumulateLedger {
    static constexpr const char* name = "lattice.accumulate_ledger";

    LedgerValues* ledger;
    LedgerValues* increments;
    int row_count;
    bool are_ticks; ///< A tick measures the total and the detector readings anew.

    MOTES_HOST_DEVICE void operator()(int index) const {
        const bool is_replaced = are_ticks && (index == total || index >= term_count);
        double value = (*ledger)[index];
        for (int row = 0; row < row_count; ++row) {
            value = (is_replaced ? 0 : value) + increments[row][index];
            increments[row][index] = value;
        }
        (*ledger)[index] = value;
    }
};

} // namespace motes::lattice
