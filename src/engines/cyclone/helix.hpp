#pragma once

#include "engines/cyclone/parameters.hpp"
#include "kernels/cyclone/heightfield.hpp"
#include "kernels/cyclone/wind_field.hpp"

#include <vector>

namespace motes::cyclone {

/// The position and rotation of the cyclone. Positions are (x, z).
struct Pose {
    Random random;
    Vec2 wander_center{0.0}; ///< The base wanders around this point.
    double wander_phase = 0;
    Vec2 top_position{0.0}; ///< The point below the top, which lags behind the base.
    double angle = 0;

    Vec2 compute_base_position() const;
    void advance_tick(const Parameters& parameters);

    /// Unless `is_dragged` is true, the top moves by the same offset as the base.
    void move_to(Vec2 position, bool is_dragged);
};

/// The geometry and force segments of the helix on one tick, in host memory.
struct Helix {
    Parameters parameters; ///< The lengths are multiplied by `scale`.
    glm::dvec3 base_position;
    glm::dvec3 axis;
    glm::dvec3 radial_x;
    glm::dvec3 radial_z;
    glm::dvec3 lean;
    std::vector<Vec3> points;
    std::vector<Segment> segments;

    Helix(const Parameters& unscaled, const Pose& pose, const Heightfield& heightfield);

    /// Returns the point of the center line at `t`, which is 0 at the base and 1 at the top.
    Vec3 get_center(double t) const { return base_position + axis * (parameters.height * t) + lean * (t * (2 - t)); }
    double get_radius(double t) const {
        return parameters.base_radius +
               (parameters.top_radius - parameters.base_radius) * std::pow(t, parameters.flare);
    }

    /// The result points into this object, and must not outlive it.
    WindField get_wind_field() const {
        const auto range = static_cast<float>(parameters.range);
        return {
            segments.data(), parameters.segments, range, base_position, axis, static_cast<float>(parameters.height)};
    }
};

} // namespace motes::cyclone
