#pragma once

#include "kernels/math/cells.hpp"
#include "kernels/math/random.hpp"

#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>

namespace motes {

using Vec2 = glm::dvec2;

/// The position of a point relative to the outline of a shape.
struct Surface {
    double distance; ///< Negative inside.
    Vec2 normal;     ///< Perpendicular to the outline, with any length and either sign.
};

/// The region that one stroke covers. A disc is a line from a point to itself.
struct Shape {
    enum class Kind : std::uint8_t { line, box, ellipse };

    Kind kind = Kind::line;
    Vec2 from{0.0};
    Vec2 to{0.0};
    double radius = 0;
    double density = 1;
    Random random;

    /// If not null, the shape is a box from cell (0, 0) that covers only the cells with `stencil_value` in this array.
    const std::int16_t* stencil = nullptr;
    int stencil_value = 0;

    MOTES_HOST_DEVICE CellRect get_bounds() const {
        return get_endpoint_bounds().expand(static_cast<int>(std::ceil(radius)));
    }

    MOTES_HOST_DEVICE bool covers_cell(int x, int y) const {
        if (stencil != nullptr) {
            return is_in_stencil(x, y);
        }
        const bool is_inside = get_surface(x, y).distance <= 0 || (kind == Kind::line && is_crossed_by_axis(x, y));
        return is_inside &&
               (density >= 1 ||
                random.derive_stream(static_cast<std::uint64_t>(y)).get_uniform(static_cast<std::uint64_t>(x)) <
                    density);
    }

    MOTES_HOST_DEVICE Surface get_surface(int x, int y) const {
        if (stencil != nullptr) {
            return get_stencil_surface(x, y);
        }
        const Vec2 point(x, y);
        if (kind == Kind::line) {
            return get_line_surface(point);
        }
        const CellRect box = get_endpoint_bounds();
        const Vec2 half_size = Vec2(box.width(), box.height()) * 0.5;
        const Vec2 offset = point - (Vec2(box.left, box.top) + half_size - 0.5);
        return kind == Kind::box ? get_box_surface(offset, half_size) : get_ellipse_surface(offset, half_size);
    }

    /// Returns `point` minus the nearest point of the segment between `from` and `to`.
    MOTES_HOST_DEVICE Vec2 get_offset_from_axis(Vec2 point) const {
        return point - from - (to - from) * min(max(project_onto_axis(point), 0.0), 1.0);
    }

private:
    MOTES_HOST_DEVICE bool is_in_stencil(int x, int y) const {
        const CellRect box = get_endpoint_bounds();
        return box.contains(x, y) && stencil[y * box.width() + x] == stencil_value;
    }

    // The normal is the axis of least variance of the nearby cells, which is also correct for a thin line.
    MOTES_HOST_DEVICE Surface get_stencil_surface(int x, int y) const {
        constexpr int window_radius = 3;
        Vec2 sum(0.0);
        Vec2 squares(0.0); // The offsets are squared as complex numbers, which doubles their angles.
        double count = 1e-9;
        for (int dy = -window_radius; dy <= window_radius; ++dy) {
            for (int dx = -window_radius; dx <= window_radius; ++dx) {
                if (dx * dx + dy * dy <= window_radius * window_radius + 1 && is_in_stencil(x + dx, y + dy)) {
                    sum += Vec2(dx, dy);
                    squares += Vec2(dx * dx - dy * dy, 2 * dx * dy);
                    ++count;
                }
            }
        }
        const Vec2 anisotropy = squares - Vec2(sum.x * sum.x - sum.y * sum.y, 2 * sum.x * sum.y) / count;
        return {-0.5, anisotropy.x > 0 ? Vec2(-anisotropy.y, length(anisotropy) + anisotropy.x)
                                       : Vec2(length(anisotropy) - anisotropy.x, -anisotropy.y)};
    }

    MOTES_HOST_DEVICE double project_onto_axis(Vec2 point) const {
        const Vec2 axis = to - from;
        const Vec2 offset = point - from;
        const double length_squared = axis.x * axis.x + axis.y * axis.y;
        return length_squared > 0 ? (offset.x * axis.x + offset.y * axis.y) / length_squared : 0;
    }

    MOTES_HOST_DEVICE static double length(Vec2 v) { return std::sqrt(v.x * v.x + v.y * v.y); }

    MOTES_HOST_DEVICE CellRect get_endpoint_bounds() const {
        return {round_to_cell(min(from.x, to.x)), round_to_cell(min(from.y, to.y)),
                round_to_cell(max(from.x, to.x)) + 1, round_to_cell(max(from.y, to.y)) + 1};
    }

    // Covering every cell that the axis touches makes even the thinnest line edge-connected.
    MOTES_HOST_DEVICE bool is_crossed_by_axis(int x, int y) const {
        const Vec2 axis = to - from;
        const double cross_product = axis.x * (y - from.y) - axis.y * (x - from.x);
        return get_endpoint_bounds().contains(x, y) &&
               2 * std::abs(cross_product) <= std::abs(axis.x) + std::abs(axis.y);
    }

    MOTES_HOST_DEVICE Surface get_line_surface(Vec2 point) const {
        const Vec2 axis = to - from;
        const double t = project_onto_axis(point);
        const Vec2 offset = get_offset_from_axis(point);
        const bool is_beside_axis = (axis.x != 0 || axis.y != 0) && (radius < 1 || (t >= 0 && t <= 1));
        return {length(offset) - radius, is_beside_axis ? Vec2(-axis.y, axis.x) : offset};
    }

    MOTES_HOST_DEVICE static Surface get_box_surface(Vec2 offset, Vec2 half_size) {
        const Vec2 excess = Vec2(std::abs(offset.x), std::abs(offset.y)) - half_size;
        const bool is_vertical_edge = excess.x == excess.y ? half_size.x < half_size.y : excess.x > excess.y;
        return is_vertical_edge ? Surface{excess.x, Vec2(1, 0)} : Surface{excess.y, Vec2(0, 1)};
    }

    // The distance is a first-order estimate: accurate near the outline, with the correct sign everywhere.
    MOTES_HOST_DEVICE static Surface get_ellipse_surface(Vec2 offset, Vec2 half_size) {
        const double scaled = length(offset / half_size);
        const Vec2 gradient = offset / (half_size * half_size);
        const double distance = scaled > 0 ? scaled * (scaled - 1) / length(gradient) : -min(half_size.x, half_size.y);
        return {distance, gradient};
    }
};

} // namespace motes
