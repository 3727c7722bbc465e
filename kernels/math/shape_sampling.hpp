#pragma once

// Shapes in continuous coordinates, for particles.

#include "kernels/math/shape.hpp"

namespace motes {

/// Uses rejection sampling, because a sine and cosine would differ between devices.
MOTES_HOST_DEVICE Vec2 sample_unit_disc(Random random) {
    for (std::uint64_t index = 0;; index += 2) {
        const Vec2 point(2 * random.get_uniform(index) - 1, 2 * random.get_uniform(index + 1) - 1);
        if (const double length_squared = point.x * point.x + point.y * point.y;
            length_squared <= 1 && length_squared > 0) {
            return point;
        }
    }
}

/// Samples a disc, box or ellipse uniformly. For a line, adds a sample of a disc to a sample of the axis.
MOTES_HOST_DEVICE Vec2 sample_point(const Shape& shape, Random random) {
    const Vec2 extent = shape.to - shape.from;
    const Vec2 disc_point = sample_unit_disc(random.derive_stream(2));
    switch (shape.kind) {
    case Shape::Kind::box: return shape.from + extent * Vec2(random.get_uniform(0), random.get_uniform(1));
    case Shape::Kind::ellipse: return shape.from + extent * (disc_point + 1.0) * 0.5;
    default: return shape.from + extent * random.get_uniform(0) + disc_point * shape.radius;
    }
}

/// Returns 0 at the shape's center or axis, 1 on its outline and more outside. Radii are raised to `min_radius`.
MOTES_HOST_DEVICE double get_normalized_distance(const Shape& shape, Vec2 point, double min_radius) {
    const auto length = [](Vec2 v) { return std::sqrt(v.x * v.x + v.y * v.y); };
    if (shape.kind == Shape::Kind::line) {
        return length(shape.get_offset_from_axis(point)) / max(shape.radius, min_radius);
    }
    const auto normalize = [&](double coordinate, double from, double to) {
        return std::abs(2 * coordinate - from - to) / max(std::abs(to - from), 2 * min_radius);
    };
    const Vec2 normalized(normalize(point.x, shape.from.x, shape.to.x), normalize(point.y, shape.from.y, shape.to.y));
    return shape.kind == Shape::Kind::box ? max(normalized.x, normalized.y) : length(normalized);
}

} // namespace motes
