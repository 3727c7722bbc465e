#include "engines/wells/engine.hpp"

#include "base/format.hpp"
#include "engines/wells/tools.hpp"
#include "engines/wells/visualizer.hpp"

#include <climits>
#include <glm/geometric.hpp>
#include <ranges>

namespace motes::wells {
namespace {

/// When stats are collected, one pass over the particles covers at most this many ticks.
constexpr int max_measured_ticks_per_pass = 64;

class WellsEngine final : public Engine {
public:
    explicit WellsEngine(State state) : state_(std::move(state)) {}

    void set_parameters(const ValueMap& values) override {
        state_.parameters = get_parameter_schema().read_values(values);
    }
    void apply_action(const Action& action, Random random) override {
        get_tool_table().apply_action(state_, action, random);
    }

    void advance_ticks(Tick tick_count, StatsTable* stats) override {
        const Integrator integrator{state_.wells, state_.parameters};
        for_each_batch(tick_count, stats != nullptr ? max_measured_ticks_per_pass : INT_MAX, [&](int pass_tick_count) {
            std::vector energies(stats != nullptr ? pass_tick_count : 0, std::vector<double>(state_.batches.size()));
            state_.cpu.parallel_for(state_.get_batch_count(),
                                    [&](int index) { advance_batch(index, pass_tick_count, integrator, energies); });
            for (const std::vector<double>& batch_energies : energies) {
                stats->push_back(make_stats(batch_energies));
            }
        });
    }

    std::vector<std::string> get_stat_names() const override { return {"particles", "energy"}; }
    Stats get_stats() const override {
        const std::vector<WellConstants> wells(state_.wells.begin(), state_.wells.end());
        std::vector<double> energies(state_.batches.size());
        state_.cpu.parallel_for(state_.get_batch_count(), [&](int index) {
            energies[index] = state_.stepper.compute_energy(state_.batches[index], wells);
        });
        return make_stats(energies);
    }

    Inspection inspect_point(Vec2 point) const override {
        if (is_out_of_range(point)) {
            return {};
        }
        const auto contains_point = [&](const Well& well) { return glm::distance(well.center, point) <= well.radius; };
        const auto well = std::ranges::find_if(state_.wells, contains_point);
        return {format_text(
            "{:.0f}, {:.0f}   {}", point.x, point.y,
            well == state_.wells.end()
                ? format_text("circles at {:.0f}/s", glm::length(compute_circular_velocity(state_.wells, point)))
                : format_text("a well of radius {:.0f} and strength {:.0f}", well->radius, well->strength))};
    }

    Rect get_bounds() const override { return state_.get_bounds(); }
    FieldList get_fields() override { return state_.get_fields(); }
    std::unique_ptr<Visualizer> create_visualizer() const override { return wells::create_visualizer(state_); }

    void finish_restore(Tick /*tick*/) override {
        for (const auto& [row, well] : std::views::enumerate(state_.wells)) {
            validate_field_value("wells", 4 * row, well.center.x, -max_coordinate, max_coordinate);
            validate_field_value("wells", 4 * row + 1, well.center.y, -max_coordinate, max_coordinate);
            validate_field_value("wells", 4 * row + 2, well.radius, 0, max_coordinate);
            validate_field_value("wells", 4 * row + 3, well.strength, 0, max_strength);
        }
    }

private:
    Stats make_stats(const std::vector<double>& batch_energies) const {
        return {static_cast<double>(state_.particle_count), std::ranges::fold_left(batch_energies, 0.0, std::plus())};
    }

    /// Runs all ticks while the batch is in the cache. Fills `energies[tick][index]`, unless `energies` is empty.
    void advance_batch(int index, int tick_count, const Integrator& integrator,
                       std::span<std::vector<double>> energies) {
        ParticleBatch& batch = state_.batches[index];
        const auto get_batch_index = [](const Trail& trail) { return trail.particle_index / batch_capacity; };
        const auto trails = std::ranges::equal_range(state_.trails, index, {}, get_batch_index);
        const int skipped_tick_count = std::max(0, tick_count - Trail::max_point_count);
        for (Trail& trail : trails) {
            trail.total_point_count += skipped_tick_count;
        }
        for (int tick = 0; tick < tick_count; ++tick) {
            for (int substep = 0; substep < integrator.parameters.substeps; ++substep) {
                state_.stepper.step_batch(batch, integrator);
            }
            for (auto trail = trails.begin(); trail != trails.end() && tick >= skipped_tick_count; ++trail) {
                trail->add_point(batch.get_particle(trail->particle_index % batch_capacity).position);
            }
            if (!energies.empty()) {
                energies[tick][index] = state_.stepper.compute_energy(batch, integrator.well_constants);
            }
        }
    }

    State state_;
};

} // namespace

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& values,
                                      const std::vector<Material>& /*materials*/, Random /*random*/) {
    return std::make_unique<WellsEngine>(State{stream.get_cpu_config(), get_parameter_schema().read_values(values)});
}

} // namespace motes::wells
