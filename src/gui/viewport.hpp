#pragma once

#include "graphics/view_transform.hpp"

#include <imgui.h>

namespace motes {

/// The rectangle of the view within the window.
struct ViewArea {
    int left = 0; ///< `left` and `size` are in pixels.
    Size size;
    double pixels_per_point = 1;

    Vec2 from_points(Vec2 points) const { return points * pixels_per_point - Vec2(left, 0); }
    bool contains(Vec2 pixel) const {
        return pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.width && pixel.y < size.height;
    }

    ImVec2 to_points(Vec2 pixels) const {
        const glm::vec2 points((pixels + Vec2(left, 0)) / pixels_per_point);
        return {points.x, points.y};
    }
};

/// Holds how the window shows the world.
struct Viewport {
    const WorldGeometry& geometry;
    ViewArea area;
    std::string view;
    Camera camera;
    std::optional<Vec2> pointer_position; ///< In world coordinates. Empty unless the pointer is over the view.
    std::optional<Action> preview;        ///< The action of the drag in progress, if the engine previews it.

    ViewRequest get_request() const { return {view, camera, area.size}; }
    ViewTransform get_transform() const { return {geometry, camera, area.size}; }
};

} // namespace motes
