#include "engines/cyclone/engine.hpp"

#include "base/format.hpp"
#include "engines/cyclone/tools.hpp"
#include "engines/cyclone/visualizer.hpp"

namespace motes::cyclone {
namespace {

class CycloneEngine final : public Engine {
public:
    CycloneEngine(Stream& stream, const Parameters& parameters, Random random) : state_{stream, parameters, random} {
        state_.initialize_particles();
    }

    void set_parameters(const ValueMap& values) override {
        const Parameters next = get_parameter_schema().read_values(values);
        if (next.particles != state_.parameters.particles) {
            state_.particles = ParticleSystem{&state_.stream, next.particles};
        }
        const Parameters previous = std::exchange(state_.parameters, next);
        if (previous.terrain != next.terrain || previous.relief != next.relief) {
            state_.terrain.set_parameters(next);
            state_.resolve_penetration();
        }
        if (previous.particles != next.particles || previous.start != next.start) {
            state_.initialize_particles();
        }
    }

    void apply_action(const Action& action, Random random) override {
        get_tool_table().apply_action(state_, action, random);
    }

    void advance_ticks(Tick tick_count, StatsTable* stats) override {
        for_each_batch(tick_count, Stepper::max_batch_tick_count, [&](int batch_tick_count) {
            std::vector<Helix> helices;
            std::vector<Integrator> integrators;
            helices.reserve(batch_tick_count);
            for (int index = 0; index < batch_tick_count; ++index, ++state_.tick) {
                integrators.push_back(state_.make_integrator(helices.emplace_back(state_.make_helix()), tick_stream));
                state_.pose.advance_tick(state_.parameters);
            }
            std::vector<int> aloft_counts(stats == nullptr ? 0 : batch_tick_count);
            state_.particles.stepper->advance_ticks(integrators, aloft_counts);
            for (int index = 0; stats != nullptr && index < batch_tick_count; ++index) {
                stats->push_back(make_stats(aloft_counts[index]));
            }
        });
    }

    std::vector<std::string> get_stat_names() const override { return {"aloft"}; }
    Stats get_stats() const override {
        return make_stats(state_.particles.stepper->count_aloft(state_.terrain.get_device_heightfield()));
    }

    Inspection inspect_point(Vec2 point) const override {
        if (!get_bounds().contains(point)) {
            return {};
        }
        Vec3 surface(point.x, 0, point.y);
        surface.y = state_.terrain.get_host_heightfield().get_height(surface.x, surface.z);
        const Vec3 force = state_.make_helix().get_wind_field().compute_force(surface);
        return {format_text("{:.1f}, {:.1f}   height {:.1f}   force {:.0f}", surface.x, surface.z, surface.y,
                            std::sqrt(dot(force, force)))};
    }

    Rect get_bounds() const override { return state_.terrain.get_geometry().bounds; }
    FieldList get_fields() override { return state_.get_fields(); }
    std::unique_ptr<Visualizer> create_visualizer() const override { return cyclone::create_visualizer(state_); }

    void finish_restore(Tick tick) override {
        state_.tick = tick;
        state_.terrain.rebuild_heightfield();
        state_.particles.stepper->invalidate_order();
    }

private:
    Stats make_stats(int aloft_count) const { return {1.0 * aloft_count / state_.parameters.particles}; }

    State state_;
};

} // namespace

std::size_t estimate_memory(const ValueMap& values) {
    const int count = get_parameter_schema().read_values(values).particles;
    // The uint16 sort order and the segments belong to the GPU stepper.
    return ParticleSystem::compute_pitch(count) * (sizeof(Particle) + sizeof(std::int32_t) + sizeof(std::uint16_t)) +
           min(count, ParticleSystem::batch_size) * sizeof(Vec3) +
           sizeof(Segment) * max_segment_count * Stepper::max_batch_tick_count + 4 * sizeof(float) * vertex_count;
}

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& values,
                                      const std::vector<Material>& /*materials*/, Random random) {
    return std::make_unique<CycloneEngine>(stream, get_parameter_schema().read_values(values), random);
}

} // namespace motes::cyclone
