#include "engines/cyclone/helix.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace motes::cyclone {
namespace {

constexpr double full_turn_radians = 2 * std::numbers::pi;
constexpr Vec2 wander_amplitude{17, 9};
constexpr double wander_rate = 0.11; ///< The angular frequency of the slowest oscillation, in rad/s.
constexpr double top_lag_seconds = 3;
constexpr double max_lean = 0.35; ///< The limit is a fraction of the height.

Vec2 clamp_to_world(Vec2 position) {
    return glm::clamp(position, -1.0 * half_extent, 1.0 * half_extent);
}

} // namespace

Vec2 Pose::compute_base_position() const {
    const auto oscillate = [&](std::uint64_t axis) {
        const double frequency = (random.get_uniform(axis) < 0.5 ? -1 : 1) * (1 + 0.4 * static_cast<double>(axis));
        return 0.85 * std::sin(wander_phase * frequency) +
               0.15 * std::sin(wander_phase * (2.3 + random.get_uniform(axis + 2)));
    };
    return clamp_to_world(wander_center + wander_amplitude * Vec2(oscillate(0), oscillate(1)));
}

void Pose::advance_tick(const Parameters& parameters) {
    constexpr double step_seconds = 1.0 / 60;
    wander_phase += parameters.wander * wander_rate * step_seconds;
    angle = std::fmod(angle + parameters.spin * step_seconds, full_turn_radians);
    top_position += (compute_base_position() - top_position) * (step_seconds / top_lag_seconds);
}

void Pose::move_to(Vec2 position, bool is_dragged) {
    top_position += is_dragged ? Vec2(0.0) : clamp_to_world(position) - compute_base_position();
    wander_center = clamp_to_world(position);
    wander_phase = 0;
}

Helix::Helix(const Parameters& unscaled, const Pose& pose, const Heightfield& heightfield) : parameters(unscaled) {
    for (double* length : {&parameters.height, &parameters.base_radius, &parameters.top_radius, &parameters.range}) {
        *length *= parameters.scale;
    }
    const glm::vec2 base(pose.compute_base_position());
    base_position = {base.x, heightfield.get_height(base.x, base.y), base.y};
    const double tilt = glm::radians(parameters.tilt);
    const double azimuth = glm::radians(parameters.tilt_towards);
    axis = glm::dvec3(0, std::cos(tilt), 0) + glm::dvec3(std::cos(azimuth), 0, std::sin(azimuth)) * std::sin(tilt);
    const auto remove_axial_component = [&](glm::dvec3 vector) { return vector - axis * glm::dot(vector, axis); };
    radial_x = glm::normalize(remove_axial_component({1, 0, 0}));
    radial_z = glm::cross(radial_x, axis);
    lean = remove_axial_component({pose.top_position.x - base.x, 0, pose.top_position.y - base.y});
    lean /= max(1.0, glm::length(lean) / (max_lean * parameters.height));

    for (int index = 0; index <= parameters.segments; ++index) {
        const double t = 1.0 * index / parameters.segments;
        const double angle = pose.angle + full_turn_radians * parameters.turns * t;
        points.emplace_back(glm::dvec3(get_center(t)) +
                            (radial_x * std::cos(angle) + radial_z * std::sin(angle)) * get_radius(t));
    }
    const double inflow_cosine = std::cos(glm::radians(parameters.inflow));
    const double inflow_sine = std::sin(glm::radians(parameters.inflow));
    const double gain = parameters.strength / std::pow(parameters.range, 4);
    for (int index = 0; index < parameters.segments; ++index) {
        const glm::dvec3 vector = glm::dvec3(points[index + 1]) - glm::dvec3(points[index]);
        const glm::dvec3 planar = remove_axial_component(vector);
        const glm::dvec3 force = vector - planar + planar * inflow_cosine + glm::cross(planar, axis) * inflow_sine;
        segments.push_back({points[index + 1], force * gain});
    }
}

} // namespace motes::cyclone
