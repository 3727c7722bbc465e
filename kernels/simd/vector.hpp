#pragma once

// Vector types for `*.simd.cpp` files, as wide as the instruction set that the file is being compiled for.

#include "kernels/math/arithmetic.hpp"
#include "kernels/simd/dispatch.hpp"

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace motes::simd::inline MOTES_ISA {

inline constexpr Isa compiled_isa = Isa::MOTES_ISA;
inline constexpr int lane_count = 4 << static_cast<int>(compiled_isa);

template <class T> struct VectorOf {
    using Type [[gnu::vector_size(lane_count * 4)]] = T;
    using Unaligned [[gnu::vector_size(lane_count * 4), gnu::aligned(sizeof(T))]] = T;
};

template <class T> using Vector = VectorOf<T>::Type;
using Floats = Vector<float>;
using Ints = Vector<std::int32_t>;

/// The result of comparing vectors of T: integer lanes of the width of T.
template <class T> using Mask = decltype(Vector<T>{} < Vector<T>{});

template <class T> inline constexpr int lane_count_for = sizeof(Floats) / sizeof(T);
template <class V> inline constexpr int vector_lane_count = sizeof(V) / sizeof(V{}[0]);

template <class V> MOTES_HOST_DEVICE V load(const void* source) {
    V vector;
    std::memcpy(&vector, source, sizeof vector);
    return vector;
}

template <class T> MOTES_HOST_DEVICE void store(T* destination, Vector<T> vector) {
    // Unlike memcpy, a typed store tells the compiler that only values of this type have changed.
    *reinterpret_cast<VectorOf<T>::Unaligned*>(destination) = vector;
}

/// Loads one byte per lane, and zero-extends it.
template <class V> MOTES_HOST_DEVICE V load_bytes(const std::uint8_t* source) {
#ifdef __AVX512F__
    // GCC would widen two halves, and stall on joining them in memory.
    if constexpr (vector_lane_count<V> == 16) {
        return reinterpret_cast<V>(_mm512_maskz_cvtepu8_epi32(0xffff, load<__m128i>(source)));
    }
#endif
    V wide{};
#pragma omp simd
    for (int lane = 0; lane < vector_lane_count<V>; ++lane) {
        wide[lane] = source[lane];
    }
    return wide;
}

template <int Count> MOTES_HOST_DEVICE bool has_nonzero_byte(const std::uint8_t* source) {
    using Word =
        std::conditional_t<Count == 2, std::uint16_t, std::conditional_t<Count == 4, std::uint32_t, std::uint64_t>>;
    return (load<Word>(source) | load<Word>(source + Count - sizeof(Word))) != 0;
}

template <class V> MOTES_HOST_DEVICE V get_lane_indices() {
    V indices{};
    for (int lane = 0; lane < vector_lane_count<V>; ++lane) {
        indices[lane] = lane;
    }
    return indices;
}

MOTES_HOST_DEVICE Floats abs(Floats vector) {
    return reinterpret_cast<Floats>(reinterpret_cast<Ints>(vector) & 0x7fffffff);
}

MOTES_HOST_DEVICE Floats sqrt(Floats vector) {
    Floats roots{};
#pragma omp simd
    for (int lane = 0; lane < lane_count; ++lane) {
        roots[lane] = sqrtf(vector[lane]);
    }
    return roots;
}

/// Returns the maximum of the first 2 * `Half` lanes.
template <int Half = lane_count / 2, class V> MOTES_HOST_DEVICE auto reduce_max(V vector) {
    const auto swap_halves = [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
        return __builtin_shufflevector(vector, vector, (Lane ^ Half)...);
    };
    const V maxima = max(vector, swap_halves(std::make_integer_sequence<int, lane_count>()));
    if constexpr (Half == 1) {
        return maxima[0];
    } else {
        return reduce_max<Half / 2>(maxima);
    }
}

/// Returns one bit for each lane of `mask` that is true.
MOTES_HOST_DEVICE std::uint32_t get_lane_mask(Ints mask) {
#ifdef __AVX512F__
    return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask));
#elifdef __AVX2__
    return static_cast<std::uint32_t>(_mm256_movemask_ps(reinterpret_cast<__m256>(mask)));
#else
    std::uint32_t bits = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
        bits |= static_cast<std::uint32_t>(mask[lane]) & 1U << lane;
    }
    return bits;
#endif
}

} // namespace motes::simd::inline MOTES_ISA
