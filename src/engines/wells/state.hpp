#pragma once

#include "engine/engine.hpp"
#include "engines/wells/cpu_stepper.hpp"

#include <deque>

namespace motes::wells {

inline constexpr std::size_t max_trail_count = 1000;

/// A ring buffer of one particle's recent positions, one for each tick.
struct Trail {
    static constexpr int max_point_count = 16 * ticks_per_second + 2;

    std::int64_t particle_index = 0;
    std::int64_t total_point_count = 0; ///< The count includes the points that have been overwritten.
    std::array<glm::vec2, max_point_count> ring{};

    int get_point_count() const { return static_cast<int>(std::min<std::int64_t>(total_point_count, max_point_count)); }
    const glm::vec2& get_point_at_age(int age_ticks) const {
        return ring[(total_point_count - 1 - age_ticks) % max_point_count];
    }
    void add_point(glm::vec2 point) { ring[total_point_count++ % max_point_count] = point; }
};

struct State {
    CpuConfig cpu;
    Parameters parameters;
    std::vector<Well> wells;
    std::deque<ParticleBatch> batches; ///< The particles, in creation order.
    std::size_t particle_count = 0;
    std::deque<Trail> trails; ///< The trails of the newest particles that have one, sorted by `particle_index`.
    CpuStepper stepper = get_simd_functions<CpuStepper>(cpu.isa);

    Rect get_bounds() const { return {Vec2(0.0), Vec2(parameters.width, parameters.height)}; }
    int get_batch_count() const { return static_cast<int>(batches.size()); }
    Particle get_particle(std::size_t index) const {
        return batches[index / batch_capacity].get_particle(index % batch_capacity);
    }
    void set_particle(std::size_t index, const Particle& particle) {
        batches[index / batch_capacity].set_particle(index % batch_capacity, particle);
    }
    void resize_particles(std::size_t count);
    FieldList get_fields();
};

} // namespace motes::wells
