#pragma once

#include "kernels/math/shape.hpp"

#include <glm/vec4.hpp>
#include <vector>

namespace motes {

using Rgba = glm::vec4;

/// A rounded box, antialiased at any zoom. Discs, rings and lines are special cases.
struct Primitive {
    Vec2 center{0.0};
    Vec2 half_size{0.0};
    Vec2 x_axis{1, 0}; ///< The unit vector of the local x axis.
    double corner_radius = 0;
    double outline_width = 0; ///< 0 for a filled primitive.
    double feather_width = 0; ///< The width over which the edge fades out.
    Rgba color{1.0F};

    static Primitive make_disc(Vec2 center, double radius, Rgba color);
    static Primitive make_ring(Vec2 center, double radius, double width, Rgba color);
    static Primitive make_line(Vec2 from, Vec2 to, double width, Rgba color);

    bool operator==(const Primitive&) const = default;
};

using PrimitiveList = std::vector<Primitive>;

/// Adds two lines that meet at `tip`, and extend by `back_offset` and equally far to each side.
void add_chevron(PrimitiveList& primitives, Vec2 tip, Vec2 back_offset, double width, Rgba color);

void add_arrow(PrimitiveList& primitives, Vec2 from, Vec2 to, double width, double max_head_length, Rgba color);

} // namespace motes
