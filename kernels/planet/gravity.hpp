#pragma once

#include "kernels/math/angle.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

enum class Gravity : std::uint8_t { bresenham, lines, naive };

/// Precomputes the height and gravity direction of every cell.
struct ComputeGravityField {
    static constexpr const char* name = "planet.compute_gravity";
    PlanetView world;
    Gravity gravity;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const int dx = world.size / 2 - x;
        const int dy = world.size / 2 - y;
        const int major = max(std::abs(dx), std::abs(dy));
        const int minor = min(std::abs(dx), std::abs(dy));
        const Angle angle = portable_atan2(Vec2(dx, dy));
        const bool is_x_major = std::abs(dx) >= std::abs(dy);
        const bool is_diagonal = major > 0 && is_diagonal_step(major, minor);
        const Vec2 offset(is_x_major || is_diagonal ? get_sign(dx) : 0, !is_x_major || is_diagonal ? get_sign(dy) : 0);
        const int direction = (portable_atan2(offset) + full_turn / 16) / (full_turn / 8) & 7;
        world.at("gravity", x, y) = static_cast<std::int16_t>((angle & ~7) | direction);
        const double radius = std::sqrt(static_cast<double>(dx * dx + dy * dy));
        world.at("height", x, y) =
            static_cast<std::int16_t>(int16_min + 1 + round_to_cell(radius * world.height_units_per_cell));
    }

private:
    MOTES_HOST_DEVICE static int get_sign(int value) { return min(max(value, -1), 1); }

    MOTES_HOST_DEVICE bool is_diagonal_step(int major, int minor) const {
        if (gravity == Gravity::naive) {
            return minor > major * 0.41421356237309503; // tan 22.5 degrees
        }
        if (gravity == Gravity::lines) {
            return is_last_line_step_diagonal(major, minor);
        }
        // All lines use one error term per ring, so they never cross or cluster. The golden ratio distributes the
        // diagonal steps evenly along a line.
        const double error = major * 0.6180339887498949;
        return (error - std::floor(error)) * major < minor;
    }

    /// Lines are rasterized from the center to every border cell, in order from axis to diagonal. A cell points to its
    /// predecessor on the last line through it.
    MOTES_HOST_DEVICE bool is_last_line_step_diagonal(int major, int minor) const {
        const int radius = world.size / 2;
        const int end = min(((2 * minor + 1) * radius - 1) / (2 * major), radius);
        return (2 * (major - 1) * end + radius) / (2 * radius) < minor;
    }
};

} // namespace motes::planet
