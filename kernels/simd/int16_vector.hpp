#pragma once

#include "kernels/simd/int16_scalar.hpp"
#include "kernels/simd/vector.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace motes::simd::inline MOTES_ISA {

/// A vector of Int16Scalar, with the same operations.
class Int16Vector {
public:
    static constexpr int lane_count = 2 * simd::lane_count;

    MOTES_HOST_DEVICE Int16Vector(int value = 0) : bits_(Bits{} + static_cast<std::uint16_t>(value)) {}

    MOTES_HOST_DEVICE static Int16Vector load(const std::int16_t* source) {
        return Int16Vector(simd::load<Bits>(source));
    }

    MOTES_HOST_DEVICE void store(std::int16_t* destination) const {
        using Unaligned [[gnu::aligned(2)]] = Bits;
        *reinterpret_cast<Unaligned*>(destination) = bits_;
    }

    MOTES_HOST_DEVICE static Int16Vector get_lane_indices() {
        Bits indices{};
        for (int lane = 0; lane < lane_count; ++lane) {
            indices[lane] = static_cast<std::uint16_t>(lane);
        }
        return Int16Vector(indices);
    }

    /// Returns one bit for each lane of this mask that is true.
    MOTES_HOST_DEVICE std::uint32_t get_lane_mask() const {
#ifdef __AVX512BW__
        return _mm512_movepi16_mask(Native(bits_));
#elifdef __AVX2__
        return _pext_u32(_mm256_movemask_epi8(Native(bits_)), 0xaaaaaaaaU);
#else
        std::uint32_t mask = 0;
        for (int lane = 0; lane < lane_count; ++lane) {
            mask |= (bits_[lane] & 1U) << lane;
        }
        return mask;
#endif
    }

    MOTES_HOST_DEVICE friend Int16Vector operator+(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ + b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator-(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ - b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator*(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ * b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator&(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ & b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator|(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ | b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator^(Int16Vector a, Int16Vector b) {
        return Int16Vector(a.bits_ ^ b.bits_);
    }
    MOTES_HOST_DEVICE friend Int16Vector operator~(Int16Vector a) { return Int16Vector(~a.bits_); }
    MOTES_HOST_DEVICE friend Int16Vector operator>>(Int16Vector a, int shift) { return Int16Vector(a.bits_ >> shift); }
    MOTES_HOST_DEVICE friend Int16Vector operator<(Int16Vector a, Int16Vector b) {
        return Int16Vector(Bits(a.as_signed() < b.as_signed()));
    }
    MOTES_HOST_DEVICE friend Int16Vector compare_equal(Int16Vector a, Int16Vector b) {
        return Int16Vector(Bits(a.bits_ == b.bits_));
    }
    MOTES_HOST_DEVICE friend Int16Vector select(Int16Vector mask, Int16Vector a, Int16Vector b) {
        return (mask & a) | (~mask & b);
    }

    MOTES_HOST_DEVICE friend Int16Vector min(Int16Vector a, Int16Vector b) {
        const Signed first = a.as_signed();
        const Signed second = b.as_signed();
        return Int16Vector(Bits(first < second ? first : second));
    }

    MOTES_HOST_DEVICE friend Int16Vector max(Int16Vector a, Int16Vector b) {
        const Signed first = a.as_signed();
        const Signed second = b.as_signed();
        return Int16Vector(Bits(first < second ? second : first));
    }

    MOTES_HOST_DEVICE friend Int16Vector multiply_high(Int16Vector a, Int16Vector b) {
#ifdef __AVX512BW__
        return Int16Vector(Bits(_mm512_mulhi_epu16(Native(a.bits_), Native(b.bits_))));
#elifdef __AVX2__
        return Int16Vector(Bits(_mm256_mulhi_epu16(Native(a.bits_), Native(b.bits_))));
#elifdef __SSE2__
        return Int16Vector(Bits(_mm_mulhi_epu16(Native(a.bits_), Native(b.bits_))));
#else
        for (int lane = 0; lane < lane_count; ++lane) {
            a.bits_[lane] = multiply_high(Int16Scalar(a.bits_[lane]), Int16Scalar(b.bits_[lane])).get_unsigned();
        }
        return a;
#endif
    }

    MOTES_HOST_DEVICE friend Int16Vector lookup(const LookupTable& table, Int16Vector index) {
        const std::int16_t* entries = table.entries.data();
#ifdef __AVX512BW__
        const auto lookup_half = [&](int start) {
            return Int16Vector(Bits(_mm512_permutex2var_epi16(Native(load(entries + start).bits_), Native(index.bits_),
                                                              Native(load(entries + start + lane_count).bits_))));
        };
        return select(index < 2 * lane_count, lookup_half(0), lookup_half(2 * lane_count));
#elifdef __AVX2__
        // Most vectors hold one material, and without a wide permute the test costs less than it saves.
        if (const int first = index.bits_[0]; _mm256_movemask_epi8(Native(compare_equal(index, first).bits_)) == -1) {
            return entries[first];
        }
        // A byte shuffle addresses eight entries, and returns zero for a byte index that saturates past 127.
        Native bytes = Native((index * 0x0202 + 0x0100).bits_);
        Native result{};
        for (int start = 0; start < table.used_count; start += 8) {
            const Native entry_group = _mm256_broadcastsi128_si256(simd::load<__m128i>(entries + start));
            result |= _mm256_shuffle_epi8(entry_group, _mm256_adds_epu8(bytes, _mm256_set1_epi8(0x70)));
            bytes = _mm256_sub_epi8(bytes, _mm256_set1_epi8(16));
        }
        return Int16Vector(Bits(result));
#else
        for (int lane = 0; lane < lane_count; ++lane) {
            index.bits_[lane] = entries[index.bits_[lane]];
        }
        return index;
#endif
    }

private:
    using Bits [[gnu::vector_size(lane_count * 2)]] = std::uint16_t;
    using Signed [[gnu::vector_size(lane_count * 2)]] = std::int16_t;
    using Native [[gnu::vector_size(lane_count * 2)]] = long long;

    MOTES_HOST_DEVICE explicit Int16Vector(Bits bits) : bits_(bits) {}
    MOTES_HOST_DEVICE Signed as_signed() const { return Signed(bits_); }

    Bits bits_;
};

} // namespace motes::simd::inline MOTES_ISA
