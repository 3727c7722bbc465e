#include "engines/planet/engine.hpp"

#include "base/format.hpp"
#include "engines/planet/cpu_stepper.hpp"
#include "engines/planet/gpu_stepper.hpp"
#include "engines/planet/tools.hpp"
#include "engines/planet/visualizer.hpp"
#include "kernels/planet/generation.hpp"

namespace motes::planet {
namespace {

constexpr int max_batch_tick_count = 256;

class PlanetEngine final : public Engine {
public:
    PlanetEngine(Stream& stream, const Parameters& parameters, const std::vector<Material>& materials, Random random)
        : state_{.stream = stream, .random = random, .registry = MaterialRegistry(materials), .parameters = parameters},
          tools_(create_tool_table(materials)), count_rows_(stream, max_batch_tick_count * state_.registry.size()) {
        if (stream.get_device().is_cpu()) {
            stepper_ = get_simd_functions<CpuStepper>(stream.get_cpu_config().isa);
        }
        state_.generate_world(parameters);
    }

    void set_parameters(const ValueMap& values) override {
        const Parameters updated = get_parameter_schema().read_values(values);
        const Parameters& old = state_.parameters;
        if (updated.size != old.size || updated.start != old.start || updated.volcanoes != old.volcanoes) {
            state_.generate_world(updated);
        } else if (updated.gravity != old.gravity) {
            for_each_cell(state_.stream, state_.world.get_bounds(), ComputeGravityField{state_.world, updated.gravity});
        }
        state_.parameters = updated;
    }

    void apply_action(const Action& action, Random random) override { tools_.apply_action(state_, action, random); }

    void advance_ticks(Tick tick_count, StatsTable* stats) override {
        for_each_batch(tick_count, max_batch_tick_count, [&](int batch_tick_count) {
            for (int row = 0; row < batch_tick_count; ++row, ++state_.tick) {
                const TickConstants constants = compute_tick_constants(state_);
                std::visit([&](auto& stepper) { stepper.run_tick(state_.stream, state_.world, constants); }, stepper_);
                if (stats != nullptr) {
                    record_counts(row);
                }
            }
            if (stats != nullptr) {
                stats->append_range(download_stats(batch_tick_count));
            }
        });
    }

    std::vector<std::string> get_stat_names() const override { return state_.registry.get_names(); }

    Stats get_stats() const override {
        record_counts(0);
        return download_stats(1).front();
    }

    Inspection inspect_point(Vec2 point) const override {
        const int x = round_to_cell(point.x);
        const int y = round_to_cell(point.y);
        if (!state_.world.get_bounds().contains(x, y)) {
            return {};
        }
        const Int16Scalar cell = state_.download_row(&state_.world.at("cell", x, y), 1).front();
        const std::string& name = state_.registry.get_names()[state_.registry.get_id(get_rank(cell).value())];
        if (name == "vacuum") {
            return {format_text("{}, {}   vacuum", x, y), "erase"};
        }
        const double kelvin = 1.0 * state_.download_row(&state_.world.at("temperature", x, y), 1)[0] / units_per_kelvin;
        return {format_text("{}, {}   {}   {:.0f} K, {:.0f} °C", x, y, name, kelvin, kelvin - 273.15), name};
    }

    Rect get_bounds() const override { return Rect::from_cells(state_.world.get_bounds()); }
    FieldList get_fields() override { return state_.get_fields(); }
    std::unique_ptr<Visualizer> create_visualizer() const override { return planet::create_visualizer(state_); }

    void finish_restore(Tick tick) override {
        state_.recount_materials();
        state_.tick = tick;
    }

private:
    void record_counts(int row) const {
        int* totals = count_rows_.data() + row * state_.registry.size();
        for_each_index(state_.stream, state_.registry.size(), SumMaterialCounts{state_.material_counts.data(), totals});
    }

    StatsTable download_stats(int row_count) const {
        const int column_count = state_.registry.size();
        const std::vector<int> counts = count_rows_.download_range(0, row_count * column_count);
        StatsTable stats(row_count, Stats(column_count));
        for (int index = 0; index < row_count * column_count; ++index) {
            stats[index / column_count][state_.registry.get_id(index % column_count)] = counts[index];
        }
        return stats;
    }

    PlanetState state_;
    ToolTable<PlanetState> tools_;
    Buffer<int> count_rows_; ///< The material counts after each tick of a batch, indexed by tick and rank.
    std::variant<GpuStepper, CpuStepper> stepper_;
};

} // namespace

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& parameters,
                                      const std::vector<Material>& materials, Random random) {
    return std::make_unique<PlanetEngine>(stream, get_parameter_schema().read_values(parameters), materials, random);
}

} // namespace motes::planet
