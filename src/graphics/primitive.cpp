#include "graphics/primitive.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace motes {

Primitive Primitive::make_disc(Vec2 center, double radius, Rgba color) {
    return make_ring(center, radius, 0, color);
}

Primitive Primitive::make_ring(Vec2 center, double radius, double width, Rgba color) {
    return {
        .center = center, .half_size = Vec2(radius), .corner_radius = radius, .outline_width = width, .color = color};
}

Primitive Primitive::make_line(Vec2 from, Vec2 to, double width, Rgba color) {
    const double length = glm::distance(from, to);
    return {.center = (from + to) / 2.0,
            .half_size = Vec2(length + width, width) / 2.0,
            .x_axis = length > 0 ? (to - from) / length : Vec2(1, 0),
            .corner_radius = width / 2,
            .color = color};
}

void add_chevron(PrimitiveList& primitives, Vec2 tip, Vec2 back_offset, double width, Rgba color) {
    const Vec2 lateral(-back_offset.y, back_offset.x);
    primitives.push_back(Primitive::make_line(tip, tip + back_offset + lateral, width, color));
    primitives.push_back(Primitive::make_line(tip, tip + back_offset - lateral, width, color));
}

void add_arrow(PrimitiveList& primitives, Vec2 from, Vec2 to, double width, double max_head_length, Rgba color) {
    primitives.push_back(Primitive::make_line(from, to, width, color));
    const Vec2 back_offset = -primitives.back().x_axis * std::min(max_head_length, glm::distance(from, to) / 2);
    add_chevron(primitives, to, back_offset, width, color);
}

} // namespace motes
