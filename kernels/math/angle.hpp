#pragma once

#include "kernels/math/shape.hpp"

#include <cmath>
#include <cstdint>

namespace motes {

/// An angle in 65,536ths of a turn, which wraps by integer overflow.
using Angle = std::uint16_t;
inline constexpr int full_turn = 1 << 16;

/// Returns the sine to within 4e-6, with the same bits on every device.
MOTES_HOST_DEVICE double portable_sin(Angle angle) {
    // Folding the angle into the range of -90 to 90 degrees preserves its sine.
    const int folded = std::abs(((angle - full_turn / 4) & (full_turn - 1)) - full_turn / 2) - full_turn / 4;
    const double x = folded * (6.283185307179586 / full_turn);
    return x * (1 - x * x * (1.0 / 6 - x * x * (1.0 / 120 - x * x * (1.0 / 5040 - x * x * (1.0 / 362880)))));
}

/// Returns the absolute difference, from 0 to half a turn.
MOTES_HOST_DEVICE int get_angle_difference(int a, int b) {
    const int difference = (a - b) & (full_turn - 1);
    return min(difference, full_turn - difference);
}

/// Returns the angle of `v` to within 0.01 degrees. Unlike std::atan2, it has the same bits on every device.
MOTES_HOST_DEVICE Angle portable_atan2(Vec2 v) {
    const double abs_x = std::abs(v.x);
    const double abs_y = std::abs(v.y);
    if (abs_x + abs_y == 0) {
        return 0;
    }
    // The arctangent's series is expanded about the quadrant's diagonal, with the angle halved once.
    const double tangent = (abs_y - abs_x) / (abs_y + abs_x);
    const double t = tangent / (1 + std::sqrt(1 + tangent * tangent));
    const double radians = 2 * t * (1 - t * t * (1.0 / 3 - t * t * (1.0 / 5 - t * t / 7)));
    const int quadrant_angle = full_turn / 8 + round_to_cell(radians * (full_turn / 6.283185307179586));
    const int half_plane_angle = v.x < 0 ? full_turn / 2 - quadrant_angle : quadrant_angle;
    return static_cast<Angle>(v.y < 0 ? -half_plane_angle : half_plane_angle);
}

} // namespace motes
