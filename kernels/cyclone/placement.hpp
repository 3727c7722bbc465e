#pragma once

// These kernels set particle positions between ticks.

#include "kernels/cyclone/integrator.hpp"

#include <array>

namespace motes::cyclone {

/// The centers and radii of the funnel's wall, sampled at evenly spaced heights.
struct FunnelWall {
    static constexpr int ring_count = 128;

    std::array<Vec3, ring_count + 1> centers;
    std::array<float, ring_count + 1> radii;
    Vec3 radial_x; ///< `radial_x` and `radial_z` are perpendicular to the axis.
    Vec3 radial_z;
};

/// Assigns the ids, and initializes each particle at rest around the base or near the funnel's wall.
struct InitializeParticles {
    static constexpr const char* name = "cyclone.initialize";
    static constexpr float wall_spread = 4;

    Integrator integrator;
    bool should_start_in_funnel;
    FunnelWall wall;

    MOTES_HOST_DEVICE void operator()(const ParticleView& particles, int index) const {
        particles.id[index] = index;
        const Random random = integrator.random.derive_stream(static_cast<std::uint64_t>(index));
        particles.set(index, should_start_in_funnel ? Particle{sample_near_wall(random), Vec3(0.0F)}
                                                    : integrator.spawn_on_ground(sample_unit_disc(random)));
    }

private:
    MOTES_HOST_DEVICE Vec3 sample_near_wall(Random random) const {
        const double ring_position = random.get_uniform(0) * FunnelWall::ring_count;
        const auto ring = static_cast<int>(ring_position);
        const auto interpolate = [&](const auto& values) {
            return values[ring] + (values[ring + 1] - values[ring]) * static_cast<float>(ring_position - ring);
        };
        const glm::vec2 direction(sample_unit_disc(random.derive_stream(2)));
        const float radius = interpolate(wall.radii) + wall_spread * static_cast<float>(2 * random.get_uniform(1) - 1);
        const float scale = radius / std::sqrt(direction.x * direction.x + direction.y * direction.y);
        return integrator.heightfield.clamp_above_ground(
            interpolate(wall.centers) + (wall.radial_x * direction.x + wall.radial_z * direction.y) * scale);
    }
};

/// Moves `count` particles to rest above `shape`. The ids start at `first_id` and wrap around to 0.
struct EmitParticles {
    static constexpr const char* name = "cyclone.emit";

    Heightfield heightfield;
    Shape shape;
    float height;
    int first_id;
    int count;

    MOTES_HOST_DEVICE void operator()(const ParticleView& particles, int index) const {
        const int id = particles.id[index];
        if (wrap_index(id - first_id, particles.count) < count) {
            const Random random = shape.random.derive_stream(static_cast<std::uint64_t>(id));
            const glm::vec2 point(sample_point(shape, random));
            Vec3 position = heightfield.clamp_above_ground({point.x, -1e6F, point.y});
            position.y += height * static_cast<float>(1 - 0.1 * random.get_uniform(3));
            particles.set(index, {position, Vec3(0.0F)});
        }
    }
};

/// Moves buried particles to the surface after the terrain has changed.
struct ResolvePenetration {
    static constexpr const char* name = "cyclone.resolve_penetration";

    Heightfield heightfield;

    MOTES_HOST_DEVICE void operator()(const ParticleView& particles, int index) const {
        const Vec3 position = particles.position.get(index);
        if (position.y < heightfield.get_local_max_height(position.x, position.z) + 2 * Heightfield::contact_offset) {
            particles.position.set(index, heightfield.clamp_above_ground(position));
        }
    }
};

} // namespace motes::cyclone
