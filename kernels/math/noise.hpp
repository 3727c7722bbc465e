#pragma once

#include "kernels/portable.hpp"

#include <cmath>
#include <cstdint>

namespace motes {

/// Returns white noise from 0 to 1.
MOTES_HOST_DEVICE float hash_noise(int x, int y, unsigned salt = 0) {
    std::uint32_t bits =
        static_cast<std::uint32_t>(x) * 0x9e3779b1U + static_cast<std::uint32_t>(y) * 0x85ebca77U + salt * 0xc2b2ae3dU;
    bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13U) * 0x297a2d39U;
    return static_cast<float>(static_cast<int>(bits >> 8U)) * 0x1p-24F;
}

/// Returns smooth noise from 0 to 1, with a wavelength of about one unit. `x` and `y` must exceed -4096.
MOTES_HOST_DEVICE float value_noise(float x, float y, unsigned salt = 0) {
    const int column = static_cast<int>(x + 4096) - 4096;
    const int row = static_cast<int>(y + 4096) - 4096;
    const auto interpolate = [](float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); };
    const float x_fraction = x - static_cast<float>(column);
    return interpolate(
        interpolate(hash_noise(column, row, salt), hash_noise(column + 1, row, salt), x_fraction),
        interpolate(hash_noise(column, row + 1, salt), hash_noise(column + 1, row + 1, salt), x_fraction),
        y - static_cast<float>(row));
}

} // namespace motes
