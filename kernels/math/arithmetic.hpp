#pragma once

#include "kernels/portable.hpp"

#include <cmath>
#include <cstddef>
#include <type_traits>

namespace motes {

// Unlike std::min and std::max, these also work lane by lane on SIMD vectors.
template <class V> MOTES_HOST_DEVICE V min(V a, V b) {
    return b < a ? b : a;
}

template <class V> MOTES_HOST_DEVICE V max(V a, V b) {
    return a < b ? b : a;
}

template <class V> MOTES_HOST_DEVICE V broadcast(float value) {
    return value - V{};
}

/// Returns max(value, 0). Comparing a vector as integers takes one instruction instead of two.
template <class V> MOTES_HOST_DEVICE V clamp_to_nonnegative(V value) {
    if constexpr (std::is_same_v<V, float>) {
        return max(value, 0.0F);
    } else {
        using Bits = decltype(value < V{});
        return reinterpret_cast<V>(max(reinterpret_cast<Bits>(value), Bits{}));
    }
}

/// Returns a * b + c, rounded once on every device. It is slow on x86 processors without AVX2.
template <class V> MOTES_HOST_DEVICE V fma(V a, V b, V c) {
    if constexpr (std::is_same_v<V, float>) {
        return fmaf(a, b, c);
    } else {
        V result{};
#pragma omp simd
        for (std::size_t lane = 0; lane < sizeof(V) / sizeof(float); ++lane) {
            result[lane] = fmaf(a[lane], b[lane], c[lane]);
        }
        return result;
    }
}

/// Returns `index` modulo `period`, for an index that is at most one period out of range.
MOTES_HOST_DEVICE int wrap_index(int index, int period) {
    if (index < 0) {
        return index + period;
    }
    return index >= period ? index - period : index;
}

/// Returns the quotient rounded up, for a nonnegative `dividend`.
template <class T> MOTES_HOST_DEVICE constexpr T divide_up(T dividend, std::type_identity_t<T> divisor) {
    return (dividend + divisor - 1) / divisor;
}

MOTES_HOST_DEVICE float saturate(float value) {
    return min(max(value, 0.0F), 1.0F);
}

MOTES_HOST_DEVICE float smoothstep(float low, float high, float value) {
    const float t = saturate((value - low) / (high - low));
    return t * t * (3 - 2 * t);
}

template <class T> MOTES_HOST_DEVICE T lerp(const T& from, const T& to, float t) {
    return from + (to - from) * t;
}

/// Adds `increment` to `*counter` atomically, and returns the previous value. Integer sums are order-independent.
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it.
MOTES_HOST_DEVICE int add_atomically(int* counter, int increment) {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, increment);
#else
    return __atomic_fetch_add(counter, increment, __ATOMIC_RELAXED);
#endif
}

} // namespace motes
