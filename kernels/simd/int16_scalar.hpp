#pragma once

#include "kernels/portable.hpp"

#include <array>
#include <cstdint>

namespace motes {

struct LookupTable {
    static constexpr int capacity = 128;

    alignas(64) std::array<std::int16_t, capacity> entries{};
    int used_count = 0; ///< Later entries are zero, which the AVX2 lookup uses to stop early.
};

/// A signed 16-bit integer that wraps, and behaves as one lane of simd::Int16Vector, so that one template serves both.
/// A comparison returns a mask: all bits set, or none.
class Int16Scalar {
public:
    MOTES_HOST_DEVICE Int16Scalar(int value = 0) : value_(static_cast<std::int16_t>(value)) {}

    MOTES_HOST_DEVICE static Int16Scalar get_lane_indices() { return 0; }
    MOTES_HOST_DEVICE static Int16Scalar load(const std::int16_t* source) { return *source; }
    MOTES_HOST_DEVICE void store(std::int16_t* destination) const { *destination = value_; }

    MOTES_HOST_DEVICE std::int16_t value() const { return value_; }
    MOTES_HOST_DEVICE int get_unsigned() const { return static_cast<std::uint16_t>(value_); }
    MOTES_HOST_DEVICE explicit operator bool() const { return value_ != 0; }

    MOTES_HOST_DEVICE friend Int16Scalar operator+(Int16Scalar a, Int16Scalar b) { return a.value_ + b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator-(Int16Scalar a, Int16Scalar b) { return a.value_ - b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator*(Int16Scalar a, Int16Scalar b) { return a.value_ * b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator&(Int16Scalar a, Int16Scalar b) { return a.value_ & b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator|(Int16Scalar a, Int16Scalar b) { return a.value_ | b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator^(Int16Scalar a, Int16Scalar b) { return a.value_ ^ b.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator~(Int16Scalar a) { return ~a.value_; }
    MOTES_HOST_DEVICE friend Int16Scalar operator>>(Int16Scalar a, int shift) { return a.get_unsigned() >> shift; }
    MOTES_HOST_DEVICE friend Int16Scalar operator<(Int16Scalar a, Int16Scalar b) {
        return a.value_ < b.value_ ? -1 : 0;
    }
    MOTES_HOST_DEVICE friend Int16Scalar compare_equal(Int16Scalar a, Int16Scalar b) {
        return a.value_ == b.value_ ? -1 : 0;
    }
    MOTES_HOST_DEVICE friend Int16Scalar select(Int16Scalar mask, Int16Scalar a, Int16Scalar b) { return mask ? a : b; }
    MOTES_HOST_DEVICE friend Int16Scalar min(Int16Scalar a, Int16Scalar b) { return a < b ? a : b; }
    MOTES_HOST_DEVICE friend Int16Scalar max(Int16Scalar a, Int16Scalar b) { return a < b ? b : a; }

    /// Returns the upper 16 bits of the unsigned product.
    MOTES_HOST_DEVICE friend Int16Scalar multiply_high(Int16Scalar a, Int16Scalar b) {
        return static_cast<int>(static_cast<unsigned>(a.get_unsigned()) * static_cast<unsigned>(b.get_unsigned()) >>
                                16U);
    }

    MOTES_HOST_DEVICE friend Int16Scalar lookup(const LookupTable& table, Int16Scalar index) {
        return table.entries[index.value_];
    }

private:
    std::int16_t value_;
};

} // namespace motes
