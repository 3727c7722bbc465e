#pragma once

// Kernels that call a function object once per element. The function object has a `name`, as a kernel does.

#include "kernels/device/block.hpp"
#include "kernels/math/cells.hpp"

namespace motes {

/// Calls `function(x, y)` once for each cell.
template <class Function> struct ForEachCellKernel {
    static constexpr const char* name = Function::name;
    static constexpr BlockSize block_size{64, 4};
    using Shared = NoSharedMemory;

    CellRect cells;
    Function function;

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            const int x = cells.left + block.get_index().x * block_size.x + thread.x;
            const int y = cells.top + block.get_index().y * block_size.y + thread.y;
            if (x < cells.right && y < cells.bottom) {
                function(x, y);
            }
        });
    }
};

/// Calls `function(index)` once for each index from 0 to `count` - 1, for example for each particle.
template <class Function> struct ForEachIndexKernel {
    static constexpr const char* name = Function::name;
    static constexpr BlockSize block_size{256};
    using Shared = NoSharedMemory;

    int count;
    Function function;

    MOTES_HOST_DEVICE void process_block(const auto& block, Shared& /*shared*/) const {
        block.for_each_thread_unsynchronized([&](ThreadIndex thread) {
            if (const int index = block.get_index().x * block_size.x + thread.x; index < count) {
                function(index);
            }
        });
    }
};

} // namespace motes
