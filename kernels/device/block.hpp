#pragma once

// A kernel is a plain struct of arguments, with these members:
//   - `name`: appears in error messages;
//   - `block_size`: a BlockSize;
//   - `Shared`: memory that the threads of a block share, initially uninitialized;
//   - `process_block(block, shared)`: a template over the block type, which is HostBlock or CudaBlock;
//   - optionally `min_block_count`: how many blocks must fit on a multiprocessor, which limits their registers.
// Every device can run a kernel. For CUDA it must also be instantiated in its engine's .cu file.

#include "kernels/math/arithmetic.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace motes {

inline constexpr int warp_size = 32;

struct GridSize {
    int x;
    int y = 1;
};

struct BlockIndex {
    int x;
    int y;
};

struct BlockSize {
    int x;
    int y = 1;

    constexpr int get_thread_count() const { return x * y; }
};

struct ThreadIndex {
    int x;
    int y;
    int linear; ///< x + y * the block's width. A warp is 32 consecutive values.

    MOTES_HOST_DEVICE int get_lane() const { return linear % warp_size; }
    MOTES_HOST_DEVICE int get_warp() const { return linear / warp_size; }
};

/// The `Shared` type of a kernel that has no static shared memory.
struct NoSharedMemory {};

/// The identity of a block, and its dynamic shared memory.
struct BlockContext {
    BlockIndex index;
    GridSize grid_size;
    std::byte* dynamic_shared;
};

/// One block of a kernel, run on the host. `CudaBlock` has the same members.
/// Outside the callbacks, a kernel's control flow must be the same for every thread of the block.
template <BlockSize Size> class HostBlock {
    static constexpr int thread_count = Size.get_thread_count();
    static_assert(thread_count % warp_size == 0);

public:
    /// One value per thread that persists between callbacks. A thread may access only its own.
    template <class T> struct Local {
        std::array<T, thread_count> values;

        T& operator[](ThreadIndex thread) { return values[thread.linear]; }
        const T& operator[](ThreadIndex thread) const { return values[thread.linear]; }
    };

    HostBlock(const BlockContext& context, std::span<const int> thread_order)
        : context_(context), thread_order_(thread_order) {}

    BlockIndex get_index() const { return context_.index; }
    GridSize get_grid_size() const { return context_.grid_size; }

    /// Returns the memory whose size was passed to `launch_kernel`. It is initially uninitialized.
    template <class T> T* get_dynamic_shared() const { return reinterpret_cast<T*>(context_.dynamic_shared); }

    /// Calls `function(thread)` for each thread, and ends in a barrier.
    void for_each_thread(const auto& function) const {
        for (const int linear : thread_order_) {
            function(ThreadIndex{linear % Size.x, linear / Size.x, linear});
        }
    }

    /// Omits the barrier. No other thread may access what `function` writes, or write what it reads, before the next
    /// barrier. The host cannot check that; compute-sanitizer's racecheck does.
    void for_each_thread_unsynchronized(const auto& function) const { for_each_thread(function); }

    /// Returns, for each thread, a mask of the lanes of its warp for which `predicate(thread)` is true.
    Local<std::uint32_t> ballot_warp(const auto& predicate) const {
        return reduce_warp([&](ThreadIndex thread) { return predicate(thread) ? 1U << thread.get_lane() : 0U; },
                           [](std::uint32_t a, std::uint32_t b) { return a | b; });
    }

    /// Returns, for each thread, the minimum of `get_value(thread)` over its warp. No value may be NaN.
    Local<float> reduce_warp_min(const auto& get_value) const {
        return reduce_warp(get_value, [](float a, float b) { return min(a, b); });
    }

    /// Returns, for each thread, the sum of `get_value(thread)` over its warp, in the same order on every device.
    auto reduce_warp_sum(const auto& get_value) const {
        return reduce_warp(get_value, [](auto a, auto b) { return a + b; });
    }

private:
    auto reduce_warp(const auto& get_value, const auto& combine) const {
        Local<decltype(get_value(ThreadIndex{}))> result{};
        for_each_thread([&](ThreadIndex thread) { result[thread] = get_value(thread); });
        for (int first = 0; first < thread_count; first += warp_size) {
            auto* lanes = &result.values[first];
            for (int distance = warp_size / 2; distance > 0; distance /= 2) {
                for (int lane = 0; lane < distance; ++lane) {
                    lanes[lane] = combine(lanes[lane], lanes[lane + distance]);
                }
            }
            for (int lane = 1; lane < warp_size; ++lane) {
                lanes[lane] = lanes[0];
            }
        }
        return result;
    }

    BlockContext context_;
    std::span<const int> thread_order_;
};

/// The type of a kernel's per-thread variable.
template <class Block, class T> using ThreadLocal = Block::template Local<T>;

/// Returns the address of the `__global__` function that runs `Kernel`. cuda_entry.cuh defines it.
template <class Kernel> const void* get_cuda_entry();

} // namespace motes
