#pragma once

#include "graphics/camera.hpp"
#include "kernels/math/perspective_camera.hpp"

#include <optional>

namespace motes {

/// Returns the perspective camera of a 3D world. Requires `geometry.get_ground_height`.
PerspectiveCamera make_orbit_camera(const WorldGeometry& geometry, const Camera& camera, Size size);

/// Converts between image pixels and tool coordinates: (x, y) in a 2D world, or (x, z) on a 3D world's ground. It also
/// computes the camera that results from a mouse gesture.
class ViewTransform {
public:
    /// `geometry` must outlive this object.
    ViewTransform(const WorldGeometry& geometry, const Camera& camera, Size size);

    /// Returns pixels per world unit at the camera's target.
    double get_scale() const;
    Vec2 to_pixels(Vec2 world) const;

    /// For a pixel in the sky, returns the ground position at the horizon below it.
    Vec2 to_world(Vec2 pixel) const;

    Camera pan_camera(Vec2 pixel_offset) const;

    /// Pans instead in a 2D world.
    Camera rotate_camera(Vec2 pixel_offset) const;
    Camera zoom_camera(double factor, Vec2 anchor_pixel) const;

private:
    const WorldGeometry& geometry_;
    Camera camera_;
    Projection projection_;
    std::optional<PerspectiveCamera> perspective_;
};

} // namespace motes
