#include "graphics/view_transform.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace motes {
namespace {

// Both are fractions of the world's width, at zoom 1.
constexpr double orbit_radius_fraction = 0.5;
constexpr double target_height_fraction = 0.14;

constexpr double min_orbit_zoom = 0.3;
constexpr double max_orbit_zoom = 8;
constexpr double min_eye_height = 2;
constexpr double focal_length_per_height = 1.25;
constexpr double degrees_per_height = 150;

double clamp_orbit_zoom(double zoom) {
    return std::clamp(zoom, min_orbit_zoom, max_orbit_zoom);
}

double get_orbit_distance(const WorldGeometry& geometry, const Camera& camera) {
    return geometry.bounds.get_size().x * orbit_radius_fraction / clamp_orbit_zoom(camera.zoom);
}

Vec2 get_xz(const Vec3& vector) {
    return {vector.x, vector.z};
}

} // namespace

PerspectiveCamera make_orbit_camera(const WorldGeometry& geometry, const Camera& camera, Size size) {
    const Vec2 center = geometry.bounds.clamp_point(camera.center.value_or(geometry.bounds.get_center()));
    const double yaw = glm::radians(camera.yaw);
    const double pitch = glm::radians(camera.pitch);
    const double distance = get_orbit_distance(geometry, camera);
    const glm::dvec3 target(
        center.x, geometry.bounds.get_size().x * target_height_fraction / std::max(1.0, clamp_orbit_zoom(camera.zoom)),
        center.y);
    glm::dvec3 eye = target + distance * glm::dvec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                                                    std::cos(yaw) * std::cos(pitch));
    eye.y = std::max(eye.y, geometry.get_ground_height({eye.x, eye.z}) + min_eye_height);

    const glm::dvec3 forward = glm::normalize(target - eye);
    const glm::dvec3 right(std::cos(yaw), 0, -std::sin(yaw));
    return {eye,
            right,
            glm::cross(forward, right),
            forward,
            static_cast<float>(focal_length_per_height * size.height),
            size.width,
            size.height};
}

ViewTransform::ViewTransform(const WorldGeometry& geometry, const Camera& camera, Size size)
    : geometry_(geometry), camera_(camera), projection_(geometry.bounds, camera, size),
      perspective_(geometry.get_ground_height ? std::optional(make_orbit_camera(geometry, camera, size))
                                              : std::nullopt) {}

double ViewTransform::get_scale() const {
    return perspective_ ? perspective_->focal_length / get_orbit_distance(geometry_, camera_) : projection_.get_scale();
}

Vec2 ViewTransform::to_pixels(Vec2 world) const {
    return perspective_ ? Vec2(perspective_->project_point({world.x, geometry_.get_ground_height(world), world.y}))
                        : projection_.to_pixels(world);
}

Vec2 ViewTransform::to_world(Vec2 pixel) const {
    if (!perspective_) {
        return clamp_coordinates(projection_.to_world(pixel));
    }
    constexpr int step_count = 4096;
    const auto max_distance =
        static_cast<float>(get_orbit_distance(geometry_, camera_) + geometry_.bounds.get_size().x * 0.75);
    const Vec3 step = perspective_->get_ray_direction(static_cast<float>(pixel.x), static_cast<float>(pixel.y)) *
                      (max_distance / step_count);
    Vec3 point = perspective_->eye;
    for (int step_index = 0; step_index < step_count && point.y > geometry_.get_ground_height(get_xz(point));
         ++step_index) {
        point += step;
    }
    return geometry_.bounds.clamp_point(get_xz(point));
}

Camera ViewTransform::pan_camera(Vec2 pixel_offset) const {
    Camera camera = camera_;
    const Vec2 world_offset = pixel_offset / get_scale();
    if (perspective_) {
        const Vec2 right = get_xz(perspective_->right);
        camera.center = geometry_.bounds.clamp_point(projection_.get_center() - right * world_offset.x -
                                                     Vec2(-right.y, right.x) * world_offset.y);
    } else {
        camera.center = clamp_coordinates(projection_.get_center() - world_offset);
    }
    return camera;
}

Camera ViewTransform::rotate_camera(Vec2 pixel_offset) const {
    if (!perspective_) {
        return pan_camera(pixel_offset);
    }
    Camera camera = camera_;
    const Vec2 degrees = pixel_offset * degrees_per_height / static_cast<double>(perspective_->height);
    camera.yaw = std::remainder(camera.yaw - degrees.x, 360);
    camera.pitch = std::clamp(camera.pitch + degrees.y, Camera::min_pitch, Camera::max_pitch);
    return camera;
}

Camera ViewTransform::zoom_camera(double factor, Vec2 anchor_pixel) const {
    Camera camera = camera_;
    if (perspective_) {
        camera.zoom = clamp_orbit_zoom(clamp_orbit_zoom(camera.zoom) * factor);
        return camera;
    }
    camera.zoom = std::clamp(camera.zoom * factor, Camera::min_zoom, Camera::max_zoom);
    const Vec2 anchor = projection_.to_world(anchor_pixel);
    camera.center = clamp_coordinates(anchor + (projection_.get_center() - anchor) * camera_.zoom / camera.zoom);
    return camera;
}

} // namespace motes
