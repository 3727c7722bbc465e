#pragma once

#include "kernels/math/shape.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace motes {

/// The limit on the magnitude of every coordinate and radius.
inline constexpr double max_coordinate = 1e6;

inline Vec2 clamp_coordinates(Vec2 point) {
    return glm::clamp(point, -max_coordinate, max_coordinate);
}

/// Returns true if `point` is at or beyond `max_coordinate`, which limits mouse input even in an unbounded world.
inline bool is_out_of_range(Vec2 point) {
    return std::max(std::abs(point.x), std::abs(point.y)) >= max_coordinate;
}

/// Dimensions in pixels.
struct Size {
    int width = 0;
    int height = 0;

    Vec2 to_vec2() const { return {width, height}; }
    bool operator==(const Size&) const = default;
};

/// An axis-aligned rectangle in world coordinates.
struct Rect {
    Vec2 min{0.0};
    Vec2 max{0.0};

    Vec2 get_size() const { return max - min; }
    Vec2 get_center() const { return (min + max) / 2.0; }
    Vec2 clamp_point(Vec2 point) const { return glm::clamp(point, min, max); }
    bool contains(Vec2 point) const { return clamp_point(point) == point; }

    /// Returns the area that `cells` covers. Cell centers have integer coordinates.
    static Rect from_cells(CellRect cells) {
        return {Vec2(cells.left, cells.top) - 0.5, Vec2(cells.right, cells.bottom) - 0.5};
    }
};

} // namespace motes
