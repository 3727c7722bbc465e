#pragma once

#include "schema/action.hpp"
#include "schema/geometry.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>

namespace motes {

/// The properties of a world that a camera needs.
struct WorldGeometry {
    Rect bounds;
    bool is_unbounded = false;                     ///< The image continues beyond `bounds`.
    std::function<double(Vec2)> get_ground_height; ///< Returns the height at (x, z). Empty for a 2D world.
};

struct Camera {
    static constexpr double min_pitch = -20;
    static constexpr double max_pitch = 85;
    static constexpr double min_zoom = 0.05;
    static constexpr double max_zoom = 512;

    std::optional<Vec2> center; ///< Defaults to the center of the world.
    double zoom = 1;            ///< At 1, the world exactly fits the image.
    double yaw = 0;             ///< 3D only: degrees around the center, from +z toward +x.
    double pitch = -5;          ///< 3D only: degrees below the horizontal.

    bool operator==(const Camera&) const = default;
};

/// The view, camera and image size for which a frame is built.
struct ViewRequest {
    std::string view;
    Camera camera;
    Size size;
    double interpolation_delay = 0; ///< The fraction of a tick to look back, if the engine supports interpolation.
    std::optional<Action> preview;  ///< The action that the current drag would produce if it ended now.

    bool operator==(const ViewRequest&) const = default;
};

/// Converts between the coordinates of a 2D world and image pixels.
class Projection {
public:
    Projection(const Rect& world, const Camera& camera, Size size)
        : center_(camera.center.value_or(world.get_center())), size_(size.to_vec2()),
          scale_(camera.zoom * std::min(size_.x / world.get_size().x, size_.y / world.get_size().y)) {}

    /// Returns pixels per world unit.
    double get_scale() const { return scale_; }
    Vec2 get_center() const { return center_; }
    Vec2 to_pixels(Vec2 world) const { return (world - center_) * scale_ + size_ / 2.0; }
    Vec2 to_world(Vec2 pixel) const { return (pixel - size_ / 2.0) / scale_ + center_; }
    Rect get_visible_rect() const { return {to_world(Vec2(0.0)), to_world(size_)}; }

private:
    Vec2 center_;
    Vec2 size_;
    double scale_;
};

} // namespace motes
