#pragma once

#include "kernels/cyclone/particle_view.hpp"
#include "kernels/cyclone/wind_field.hpp"
#include "kernels/math/noise.hpp"
#include "kernels/math/shape_sampling.hpp"

namespace motes::cyclone {

inline constexpr float tick_seconds = 1.0F / 60;

/// The speed limit per axis, in units per second. The limit bounds the number of triangles that one move can cross.
inline constexpr float max_speed = 1000;

inline constexpr int spawn_group_count = 8;

/// Returns a value in [0, 1) that is constant for each particle.
MOTES_HOST_DEVICE float hash_particle_id(int id, std::uint32_t multiplier) {
    return static_cast<float>(static_cast<int>(static_cast<std::uint32_t>(id) * multiplier >> 8U)) * 0x1p-24F;
}

/// Advances a particle by one tick, given the force on the particle.
struct Integrator {
    /// The probability per tick that an escaped or resting particle respawns.
    static constexpr float respawn_probability = 1.0F / 180;
    static constexpr float min_active_force = 0.5F;

    WindField wind;
    Heightfield heightfield;
    float gravity;
    float min_drag; ///< `min_drag` and `drag_range` are in 1/s.
    float drag_range;
    bool should_respawn;
    float ceiling_height; ///< The height is measured along the axis.
    float spawn_radius;
    float escape_radius;
    Random random;
    Random cluster_random; ///< This stream is constant for several ticks.
    std::uint32_t respawn_seed;

    /// Ignores the terrain. Averaging the old and new velocities makes free fall exact.
    MOTES_HOST_DEVICE Particle integrate_free_motion(const Particle& particle, const Vec3& force, int id) const {
        const float damping = 1 / (1 + (min_drag + drag_range * hash_particle_id(id, 0x9e3779b1U)) * tick_seconds);
        const auto integrate_axis = [&](float initial, float acceleration) {
            const float updated = min(max((initial + acceleration * tick_seconds) * damping, -max_speed), max_speed);
            return std::abs(updated) < 1e-12F ? 0 : updated; // Subnormal numbers are slow.
        };
        const Vec3 velocity(integrate_axis(particle.velocity.x, force.x),
                            integrate_axis(particle.velocity.y, force.y - gravity),
                            integrate_axis(particle.velocity.z, force.z));
        return Heightfield::clamp_to_bounds(particle.position + (particle.velocity + velocity) * (tick_seconds / 2),
                                            velocity);
    }

    /// The ceiling varies per particle, so that the density of the funnel decreases toward the top.
    MOTES_HOST_DEVICE bool is_above_ceiling(const Vec3& position, int id) const {
        return wind.get_axial_height(position) > ceiling_height * (0.9F + 0.2F * hash_particle_id(id, 0xc13fa9a9U));
    }

    /// `position` is the result of `integrate_free_motion`.
    MOTES_HOST_DEVICE bool is_respawn_candidate(const Vec3& position, int id) const {
        const bool is_due = hash_noise(id, 0, respawn_seed) < respawn_probability;
        return ((static_cast<int>(is_above_ceiling(position, id)) | static_cast<int>(is_due)) &
                static_cast<int>(should_respawn)) != 0;
    }

    MOTES_HOST_DEVICE Particle integrate_with_collision(const Particle& previous, const Vec3& force, int id) const {
        const Particle target = integrate_free_motion(previous, force, id);
        const float local_max_height = heightfield.get_local_max_height(previous.position.x, previous.position.z);
        const bool is_clear = Heightfield::is_path_clear(previous.position, target.position, local_max_height);
        if (is_respawn_candidate(target.position, id)) {
            const Vec3 offset = target.position - wind.base_position;
            const float axial_height = wind.get_axial_height(target.position);
            const bool has_escaped = dot(offset, offset) - axial_height * axial_height > escape_radius * escape_radius;
            const bool is_resting = !is_clear && dot(force, force) < min_active_force * min_active_force;
            if (is_above_ceiling(target.position, id) || has_escaped || is_resting) {
                return respawn_particle(id);
            }
        }
        Particle resolved = target;
        return is_clear || heightfield.resolve_shallow_contact(previous.position, local_max_height, resolved.position,
                                                               resolved.velocity)
                   ? resolved
                   : heightfield.resolve_swept_contacts(previous.position, target);
    }

    /// Returns a particle at rest on the ground. `disk_point` is in the unit disk, which maps to `spawn_radius` around
    /// the base.
    MOTES_HOST_DEVICE Particle spawn_on_ground(Vec2 disk_point) const {
        const glm::vec2 offset = glm::vec2(disk_point) * spawn_radius;
        const Vec3 buried_point(wind.base_position.x + offset.x, -1e6F, wind.base_position.z + offset.y);
        return {heightfield.clamp_above_ground(buried_point), Vec3(0.0F)};
    }

    /// Each spawn group respawns in its own cluster. The wind stretches the clusters into streaks, which make the
    /// rotation visible.
    MOTES_HOST_DEVICE Particle respawn_particle(int id) const {
        const Random particle_random = random.derive_stream(static_cast<std::uint64_t>(id));
        const double spread = particle_random.get_uniform(~std::uint64_t{0});
        const Vec2 cluster_center = sample_unit_disc(cluster_random.derive_stream(id % spawn_group_count)) * 0.7;
        const Vec2 offset = sample_unit_disc(particle_random) - cluster_center;
        return spawn_on_ground(cluster_center + offset * (0.1 + 0.9 * spread * spread * spread));
    }
};

} // namespace motes::cyclone
