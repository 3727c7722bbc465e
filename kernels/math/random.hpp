#pragma once

#include "kernels/portable.hpp"

#include <cstdint>

namespace motes {

/// A counter-based generator: each number is a hash of the key and an index, so the order of calls has no effect.
class Random {
public:
    Random() = default;
    MOTES_HOST_DEVICE explicit Random(std::uint64_t seed) : key_(mix_bits(seed)) {}

    /// Returns an independent generator, for example for one tick or action.
    MOTES_HOST_DEVICE Random derive_stream(std::uint64_t index) const { return Random{key_ ^ mix_bits(~index)}; }

    /// Returns a hash of the seed.
    MOTES_HOST_DEVICE std::uint64_t get_key() const { return key_; }

    MOTES_HOST_DEVICE std::uint64_t get_bits(std::uint64_t index) const { return derive_stream(index).key_; }

    /// Returns a number in [0, 1).
    MOTES_HOST_DEVICE double get_uniform(std::uint64_t index) const {
        return static_cast<double>(get_bits(index) >> 11U) * 0x1p-53;
    }

private:
    // The SplitMix64 mixing function.
    MOTES_HOST_DEVICE static std::uint64_t mix_bits(std::uint64_t bits) {
        bits += 0x9e3779b97f4a7c15ULL;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t key_ = 0;
};

} // namespace motes
