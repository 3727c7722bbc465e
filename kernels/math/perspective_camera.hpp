#pragma once

#include "kernels/math/arithmetic.hpp"

#include <glm/vec3.hpp>

namespace motes {

/// A point or direction in a 3D world, where y is up.
using Vec3 = glm::vec3;

MOTES_HOST_DEVICE float dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Unlike `?:` on whole vectors, this compiles without a branch.
MOTES_HOST_DEVICE Vec3 select(bool condition, const Vec3& a, const Vec3& b) {
    return {condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
}

/// Maps between a 3D world and the pixels of an image.
struct PerspectiveCamera {
    /// The depth of the near clipping plane.
    static constexpr float near_depth = 0.25F;

    Vec3 eye;
    Vec3 right;
    Vec3 down;
    Vec3 forward;
    float focal_length; ///< In pixels.
    int width;
    int height;

    /// Returns x and y in pixels, and the depth along `forward`. Below `near_depth`, only the depth is valid.
    MOTES_HOST_DEVICE Vec3 project_point(const Vec3& point) const {
        const Vec3 offset = point - eye;
        const float depth = dot(offset, forward);
        const float scale = focal_length / max(depth, near_depth);
        return {0.5F * static_cast<float>(width) + dot(offset, right) * scale,
                0.5F * static_cast<float>(height) + dot(offset, down) * scale, depth};
    }

    /// The point that projects to pixel (x, y) at depth d is `eye` + d times the result.
    MOTES_HOST_DEVICE Vec3 get_ray_direction(float x, float y) const {
        return forward + right * ((x - 0.5F * static_cast<float>(width)) / focal_length) +
               down * ((y - 0.5F * static_cast<float>(height)) / focal_length);
    }

    bool operator==(const PerspectiveCamera&) const = default;
};

} // namespace motes
