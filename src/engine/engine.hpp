#pragma once

#include "engine/visualizer.hpp"
#include "schema/action.hpp"
#include "state/field.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace motes {

/// One value per entry of `Engine::get_stat_names`.
using Stats = std::vector<double>;

/// One row per tick.
using StatsTable = std::vector<Stats>;

/// An action from the window, split into its physics and display effects.
struct Edit {
    /// The action for the timeline, independent of display actions. Empty if the physics does not change.
    std::optional<Action> recorded_action;

    /// These actions change only the selection or the view. Each replaces the previous one with the same tool.
    std::vector<Action> display_actions;
};

/// A description of the world's contents at a point.
struct Inspection {
    std::string text; ///< One line; empty outside the world.
    std::string tool; ///< The tool that paints these contents, if any.
};

/// A world or its selection, serialized in the engine's text format.
struct TextExport {
    enum class Scope : std::uint8_t { world, selection };

    std::string text;
    std::string warning; ///< Describes what `text` omits, if anything.
};

/// A running world. An engine receives only validated values, and computes identical physics fields on every device.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// `parameters` holds every parameter. If an allocation fails, the engine is unchanged.
    virtual void set_parameters(const ValueMap& parameters) = 0;
    virtual void apply_action(const Action& action, Random random) = 0;

    /// Separates the effect of a validated action on the physics from its effect on the selection or the view.
    virtual Edit resolve_edit(const Action& action) const { return {action}; }

    /// `actions` holds the latest display action of each tool. They stay in effect when the state is restored.
    virtual void set_display_actions(std::span<const Action> /*actions*/) {}

    /// Adds the statistics that `action` will produce, so that the CSV columns are fixed from tick 0.
    virtual void register_action_stats(const Action& /*action*/) {}

    /// Enqueues the ticks on the engine's stream; the caller synchronizes. If `stats` is not null, appends a row per
    /// tick.
    virtual void advance_ticks(Tick tick_count, StatsTable* stats) = 0;

    virtual std::vector<std::string> get_stat_names() const = 0;
    virtual Stats get_stats() const = 0;

    virtual Inspection inspect_point(Vec2 point) const = 0;
    virtual Rect get_bounds() const = 0;

    /// Returns the table of the engine's state. Building the table copies no array.
    virtual FieldList get_fields() = 0;

    /// Rebuilds derived data after all fields were restored from an engine with the same parameters and materials.
    /// Throws InputError if the fields are inconsistent.
    virtual void finish_restore(Tick tick) = 0;

    virtual std::unique_ptr<Visualizer> create_visualizer() const = 0;

    /// Requires `EngineDescriptor::text_format`. Throws InputError if the text would be too large.
    virtual TextExport export_text(TextExport::Scope /*scope*/) const { return {}; }
};

/// Calls `function(batch_tick_count)` for consecutive batches that add up to `tick_count`.
void for_each_batch(Tick tick_count, int max_batch_tick_count, const auto& function) {
    for (; tick_count > 0; tick_count -= max_batch_tick_count) {
        function(static_cast<int>(std::min<Tick>(tick_count, max_batch_tick_count)));
    }
}

} // namespace motes
