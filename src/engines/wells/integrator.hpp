#pragma once

#include "engines/wells/gravity_field.hpp"
#include "engines/wells/parameters.hpp"

namespace motes::wells {

/// Positions are clamped to this magnitude, so that the fourth power of a distance fits in a float.
inline constexpr float max_position = 1e9F;

struct Particle {
    glm::vec2 position;
    glm::vec2 velocity;
};

/// A leapfrog integrator for a fixed set of wells. A step is half a drift, a kick, and half a drift.
struct Integrator {
    std::vector<Well> wells;
    Parameters parameters;

    // The remaining members are derived from `wells` and `parameters`.
    std::vector<WellConstants> well_constants{wells.begin(), wells.end()};
    std::vector<WellPair> pairs = pair_wells(wells, 1.0 / ticks_per_second / parameters.substeps);
    float half_step_seconds = 0.5F / static_cast<float>(ticks_per_second * parameters.substeps);

    /// Integrates one step, including every bounce and edge crossing. The SIMD loops call this function for the
    /// particles that may collide.
    Particle step_particle(Particle particle) const;
};

} // namespace motes::wells
