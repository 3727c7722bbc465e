#pragma once

#include "kernels/device/generic_kernels.hpp"

namespace motes {

/// One block of a kernel on a GPU. `HostBlock` documents the members.
template <int Width> struct CudaBlock {
    template <class T> struct Local {
        T value;

        __device__ T& operator[](ThreadIndex /*thread*/) { return value; }
        __device__ const T& operator[](ThreadIndex /*thread*/) const { return value; }
    };

    __device__ BlockIndex get_index() const { return {static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)}; }
    __device__ GridSize get_grid_size() const { return {static_cast<int>(gridDim.x), static_cast<int>(gridDim.y)}; }

    template <class T> __device__ T* get_dynamic_shared() const {
        extern __shared__ __align__(16) unsigned char dynamic_shared[];
        return reinterpret_cast<T*>(dynamic_shared);
    }

    __device__ __forceinline__ void for_each_thread(const auto& function) const {
        function(get_thread_index());
        __syncthreads();
    }

    __device__ __forceinline__ void for_each_thread_unsynchronized(const auto& function) const {
        function(get_thread_index());
    }

    __device__ __forceinline__ Local<std::uint32_t> ballot_warp(const auto& predicate) const {
        return {__ballot_sync(all_lanes, predicate(get_thread_index()))};
    }

    __device__ __forceinline__ Local<float> reduce_warp_min(const auto& get_value) const {
        float value = get_value(get_thread_index());
#if __CUDA_ARCH__ >= 800
        // The instruction takes only integers. This mapping preserves the order of floats, and is its own inverse.
        const auto map_order = [](int bits) { return bits ^ ((bits >> 31) & 0x7fffffff); };
        value = __int_as_float(map_order(__reduce_min_sync(all_lanes, map_order(__float_as_int(value)))));
#else
        for (int distance = warp_size / 2; distance > 0; distance /= 2) {
            value = fminf(value, __shfl_xor_sync(all_lanes, value, distance));
        }
#endif
        return {value};
    }

    __device__ __forceinline__ auto reduce_warp_sum(const auto& get_value) const {
        auto value = get_value(get_thread_index());
        for (int distance = warp_size / 2; distance > 0; distance /= 2) {
            value += __shfl_xor_sync(all_lanes, value, distance);
        }
        return Local<decltype(value)>{value};
    }

private:
    static constexpr unsigned all_lanes = ~0U;

    __device__ static ThreadIndex get_thread_index() {
        const int x = static_cast<int>(threadIdx.x);
        const int y = static_cast<int>(threadIdx.y);
        return {x, y, x + y * Width};
    }
};

/// 0 leaves the choice to the compiler.
template <class Kernel> constexpr int min_block_count = 0;
template <class Kernel>
    requires requires { Kernel::min_block_count; }
constexpr int min_block_count<Kernel> = Kernel::min_block_count;

template <class Kernel> constexpr int thread_count_for = Kernel::block_size.get_thread_count();
template <class Kernel> constexpr int block_width_for = Kernel::block_size.x;

// __grid_constant__ lets threads index tables among the arguments without taking a copy each.
template <class Kernel>
__global__ void __launch_bounds__(thread_count_for<Kernel>, min_block_count<Kernel>)
    run_kernel(const __grid_constant__ Kernel kernel) {
    __shared__ typename Kernel::Shared shared;
    kernel.process_block(CudaBlock<block_width_for<Kernel>>{}, shared);
}

template <class Kernel> const void* get_cuda_entry() {
    static_assert(sizeof(Kernel) <= 32764, "a kernel's arguments exceed CUDA's limit");
    return reinterpret_cast<const void*>(&run_kernel<Kernel>);
}

} // namespace motes
