#pragma once

#include "engines/cyclone/helix.hpp"
#include "engines/cyclone/particle_system.hpp"
#include "engines/cyclone/terrain.hpp"
#include "kernels/cyclone/placement.hpp"
#include "schema/action.hpp"

namespace motes::cyclone {

/// The values seed the random numbers, so their order must not change.
enum RandomStream : std::uint8_t { terrain_stream, wander_stream, placement_stream, tick_stream };

struct State {
    Stream& stream;
    Parameters parameters;
    Random random;
    Terrain terrain{stream, parameters, random.derive_stream(terrain_stream)};
    ParticleSystem particles{&stream, parameters.particles};
    Pose pose{random.derive_stream(wander_stream)};
    std::int32_t next_emitted_id = 0;
    Tick tick = 0;

    FieldList get_fields();
    void initialize_particles();
    void resolve_penetration() { particles.for_each_particle(ResolvePenetration{terrain.get_device_heightfield()}); }

    Helix make_helix() const { return {parameters, pose, terrain.get_host_heightfield()}; }
    Integrator make_integrator(const Helix& helix, RandomStream random_stream) const;
};

} // namespace motes::cyclone
