#pragma once

#include "history/workspace.hpp"
#include "simulation/frame_builder.hpp"
#include "simulation/pacing.hpp"

namespace motes {

/// Holds a copy of the workspace state that the window displays.
struct Snapshot {
    Frame frame;
    int world_generation = -1;
    std::uint64_t completed_command_count = 0;
    const EngineDescriptor* engine = nullptr;
    std::string scene_name;
    std::string hint;
    std::string scene_view; ///< This is the engine's default view if the scene names none.
    Camera scene_camera;
    std::vector<Tool> tools;
    ValueMap parameters;
    std::vector<std::string> stat_names;
    Stats stats;
    StatHistory stat_history;
    std::string device_description;
    std::size_t free_bytes = 0;
    std::string readout;
    Tick tick = 0;
    Tick pending_tick_count = 0; ///< This is positive during a seek.
    Tick first_tick = 0;
    Tick last_tick = 0;
    double ticks_per_second = 0;
    DeviceChoice device_choice = DeviceChoice::automatic;
    bool can_undo = false;
    bool can_redo = false;
    bool has_unsaved_changes = false;

    /// Returns the position of `target_tick` on the timeline, from 0 to 1.
    float get_timeline_fraction(Tick target_tick) const {
        return static_cast<float>(target_tick - first_tick) / std::max<Tick>(1, last_tick - first_tick);
    }
};

/// Holds the settings that the window sends every frame. Only the latest value takes effect.
struct Controls {
    ViewRequest view_request;
    Camera recording_camera;
    std::optional<Vec2> pointer_position;
    bool is_paused = true; ///< The simulation starts paused, so that the window misses no tick.
    double speed = 1;

    bool operator==(const Controls&) const = default;
};

/// Builds the snapshots and frames of one consumer of `workspace`: the window or a recording.
class SnapshotBuilder {
public:
    SnapshotBuilder(Workspace& workspace, RendererType renderer_type)
        : workspace_(workspace), renderer_type_(renderer_type) {}

    Frame build_frame(ViewRequest request) {
        const Scene& scene = workspace_.get_simulation().get_scene();
        // The requested view may belong to an engine that is no longer active.
        if (!std::ranges::contains(scene.engine->views, request.view)) {
            request.view = scene.get_view_name(renderer_type_);
        }
        return frame_builder_.build_frame(workspace_.get_simulation(), request);
    }

    /// Also adds the current stats to the timeline. The caller sets `completed_command_count` and `ticks_per_second`.
    Snapshot build_snapshot(const ViewRequest& request, std::optional<Vec2> pointer_position) {
        const Simulation& simulation = workspace_.get_simulation();
        const Scene& scene = simulation.get_scene();
        const Engine& engine = simulation.get_engine();
        Timeline& timeline = workspace_.get_timeline();
        const Stats stats = engine.get_stats();
        timeline.record_stats(stats);
        return {.frame = build_frame(request),
                .world_generation = workspace_.get_world_generation(),
                .engine = scene.engine,
                .scene_name = scene.name,
                .hint = scene.hint,
                .scene_view = scene.get_view_name(renderer_type_),
                .scene_camera = scene.camera,
                .tools = simulation.get_tools(),
                .parameters = simulation.get_displayed_parameters(),
                .stat_names = engine.get_stat_names(),
                .stats = stats,
                .stat_history = timeline.get_stat_history(),
                .device_description = simulation.get_device().get_description(),
                .free_bytes = simulation.get_device().get_free_bytes(),
                .readout = pointer_position ? engine.inspect_point(*pointer_position).text : "",
                .tick = simulation.get_tick(),
                .pending_tick_count = timeline.get_pending_tick_count(),
                .first_tick = timeline.get_first_tick(),
                .last_tick = timeline.get_last_tick(),
                .device_choice = workspace_.get_device_choice(),
                .can_undo = timeline.can_undo(),
                .can_redo = timeline.can_redo(),
                .has_unsaved_changes = workspace_.has_unsaved_changes()};
    }

private:
    Workspace& workspace_;
    RendererType renderer_type_;
    FrameBuilder frame_builder_;
};

} // namespace motes
