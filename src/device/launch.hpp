#pragma once

#include "device/stream.hpp"
#include "kernels/device/generic_kernels.hpp"

#include <type_traits>

namespace motes {

/// Enqueues `kernel`, which is copied. kernels/device/block.hpp defines what a kernel is.
template <class Kernel>
void launch_kernel(Stream& stream, GridSize grid_size, const Kernel& kernel, std::size_t dynamic_shared_bytes = 0) {
    static_assert(std::is_trivially_copyable_v<Kernel>);
    using Shared = Kernel::Shared;
    const auto run_block = [](const void* arguments, const BlockContext& context, std::span<const int> thread_order,
                              void* shared) {
        static_cast<const Kernel*>(arguments)->process_block(HostBlock<Kernel::block_size>(context, thread_order),
                                                             *static_cast<Shared*>(shared));
    };
#ifdef MOTES_WITH_CUDA
    const void* cuda_entry = get_cuda_entry<Kernel>();
#else
    const void* cuda_entry = nullptr;
#endif
    stream.enqueue_kernel({Kernel::name, std::as_bytes(std::span(&kernel, 1)), grid_size, Kernel::block_size,
                           sizeof(Shared), dynamic_shared_bytes, cuda_entry, run_block});
}

/// Enqueues `function(x, y)` for each of `cells`.
template <class Function> void for_each_cell(Stream& stream, CellRect cells, const Function& function) {
    constexpr BlockSize block_size = ForEachCellKernel<Function>::block_size;
    if (!cells.empty()) {
        launch_kernel(stream, {divide_up(cells.width(), block_size.x), divide_up(cells.height(), block_size.y)},
                      ForEachCellKernel<Function>{cells, function});
    }
}

/// Enqueues `function(index)` for each index from 0 to `count` - 1.
template <class Function> void for_each_index(Stream& stream, int count, const Function& function) {
    if (count > 0) {
        launch_kernel(stream, {divide_up(count, ForEachIndexKernel<Function>::block_size.x)},
                      ForEachIndexKernel<Function>{count, function});
    }
}

} // namespace motes
