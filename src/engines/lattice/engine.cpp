#include "engines/lattice/engine.hpp"

#include "base/format.hpp"
#include "engines/lattice/tools.hpp"
#include "engines/lattice/visualizer.hpp"

#include <map>

namespace motes::lattice {
namespace {

/// This limit bounds the memory of a TickBatch.
constexpr int max_batch_context_count = 1024;

class LatticeEngine final : public Engine {
public:
    LatticeEngine(Stream& stream, Parameters parameters, const std::vector<Material>& materials)
        : state_{stream, std::move(parameters), materials}, tools_(create_tool_table(materials)) {}

    void set_parameters(const ValueMap& values) override {
        Parameters parameters = get_parameter_schema().read_values(values);
        if (!parameters.has_same_layout(state_.parameters)) {
            // The new grids are built before the old ones are released, so an exception leaves the engine unchanged.
            state_.grids = state_.visit_grids([&](const auto& grids) {
                return state_.create_grids(parameters, grids.material_grid.download_grid(), grids.field.get_tick());
            });
            state_.ledger.absorb_all();
        } else if (parameters.edges != state_.parameters.edges) {
            state_.visit_grids([&](auto& grids) { grids.material_grid.set_edges(parameters.edges); });
        }
        state_.parameters = std::move(parameters);
    }

    void register_action_stats(const Action& action) override {
        const int material_id = state_.find_material_id(action.tool);
        state_.visit_grids([&](const auto& grids) { register_if_detector(grids.material_grid, material_id); });
    }

    void apply_action(const Action& action, Random random) override {
        tools_.apply_action(state_, action, random);
        register_placed_detectors();
    }

    void advance_ticks(Tick tick_count, StatsTable* stats) override {
        state_.visit_grids([&](auto& grids) { advance_grids(grids, tick_count, stats); });
    }

    std::vector<std::string> get_stat_names() const override {
        std::vector<std::string> names(ledger_stat_names.begin(), ledger_stat_names.end());
        for (const auto& [material_id, detector_id] : registered_detectors_) {
            names.push_back(state_.materials[material_id - 1].name);
        }
        return names;
    }

    Stats get_stats() const override { return make_stats(state_.ledger.download_values()); }

    Inspection inspect_point(Vec2 point) const override {
        const int x = round_to_cell(point.x);
        const int y = round_to_cell(point.y);
        const auto inspect_grids = [&](const auto& grids) { return inspect_cell(grids, x, y); };
        return state_.parameters.get_cell_bounds().contains(x, y) ? state_.visit_grids(inspect_grids) : Inspection{};
    }

    Rect get_bounds() const override { return Rect::from_cells(state_.parameters.get_cell_bounds()); }
    FieldList get_fields() override { return state_.get_fields(); }

    void finish_restore(Tick tick) override {
        state_.visit_grids([&](auto& grids) {
            grids.field.set_tick(tick);
            grids.material_grid.rebuild_derived_data();
        });
        register_placed_detectors();
    }

    std::unique_ptr<Visualizer> create_visualizer() const override { return lattice::create_visualizer(state_); }

private:
    template <class Real> void advance_grids(Grids<Real>& grids, Tick tick_count, StatsTable* stats) {
        const Parameters& parameters = state_.parameters;
        const Real blur_rate = parameters.is_blur_enabled ? static_cast<Real>(parameters.blur_rate) : 0;
        const TickRates<Real> rates{blur_rate, static_cast<Real>(1 - parameters.fade)};
        const MaterialGrid<Real>& materials = grids.material_grid;
        const std::size_t channel_count = grids.field.get_channels().size();
        TickBatch<Real> batch{{}, channel_count, materials.may_need_cell_totals() ? channel_count : 1};
        const int max_tick_count =
            std::min(grids.stepper->get_batch_tick_count(grids.field.get_layout(), batch.coupled_channel_count),
                     divide_up(max_batch_context_count, static_cast<int>(channel_count)));
        batch.contexts.reserve(std::min<Tick>(tick_count, max_tick_count) * channel_count);
        for_each_batch(tick_count, max_tick_count, [&](int batch_tick_count) {
            batch.contexts.clear();
            for (int tick = 0; tick < batch_tick_count; ++tick) {
                for (const ChannelView<Real>& light : grids.field.get_channels()) {
                    batch.contexts.push_back({light, materials.get_view(), materials.get_interactions(), rates});
                }
                grids.field.stream_planes();
            }
            grids.stepper->run_batch(batch, state_.ledger.get_increments());
            state_.ledger.add_increments(batch_tick_count, true);
            if (stats != nullptr) {
                for (const LedgerValues& values : state_.ledger.download_history(batch_tick_count)) {
                    stats->push_back(make_stats(values));
                }
            }
        });
    }

    /// Every term is measured where it arises, and the stat `rounding` is the residual of their balance.
    Stats make_stats(const LedgerValues& values) const {
        Stats stats(values.begin(), values.begin() + term_count);
        stats.push_back(values[injected] + values[released] - values[absorbed] - values[escaped] - values[faded] -
                        values[total]);
        for (const auto& [material_id, detector_id] : registered_detectors_) {
            stats.push_back(values.at(term_count + detector_id - 1));
        }
        return stats;
    }

    void register_if_detector(const auto& material_grid, int material_id) {
        if (const int detector_id = material_grid.get_tables().traits[material_id].detector_id; detector_id != 0) {
            registered_detectors_.emplace(material_id, detector_id);
        }
    }

    void register_placed_detectors() {
        state_.visit_grids([&](const auto& grids) {
            for (const int material_id : grids.material_grid.get_exchange_material_ids()) {
                register_if_detector(grids.material_grid, material_id);
            }
        });
    }

    template <class Real> Inspection inspect_cell(const Grids<Real>& grids, int x, int y) const {
        const std::vector totals = grids.field.sum_cell_magnitudes({x, y, x + 1, y + 1}, grids.field.get_channels());
        Inspection inspection{format_text("{}, {}   light {:.3g}", x, y, totals.front())};
        if (const std::uint8_t material_id = grids.material_grid.get_material_id(x, y); material_id != 0) {
            inspection.tool = state_.materials[material_id - 1].name;
            inspection.text += "   " + inspection.tool;
            if (std::isfinite(grids.material_grid.get_tables().reactions[material_id].capacity)) {
                inspection.text += format_text(", stock {:.3g}", grids.material_grid.get_stock(x, y));
            }
        }
        return inspection;
    }

    State state_;
    ToolTable<State> tools_;
    /// Maps the ID of each material that has a stat to its detector ID. Entries are never removed.
    std::map<int, int> registered_detectors_;
};

} // namespace

std::unique_ptr<Engine> create_engine(Stream& stream, const ValueMap& parameters,
                                      const std::vector<Material>& materials, Random /*random*/) {
    return std::make_unique<LatticeEngine>(stream, get_parameter_schema().read_values(parameters), materials);
}

} // namespace motes::lattice
