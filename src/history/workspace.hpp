#pragma once

#include "history/timeline.hpp"
#include "storage/autosave_store.hpp"

#include <map>
#include <string>

namespace motes {

/// Owns the worlds that a window has open, one per engine. A failed operation leaves them unchanged.
class Workspace {
public:
    Workspace(const EngineList& engines, DeviceSelector device_selector, Scene initial_scene,
              std::size_t history_bytes = KeyframeCache::get_default_memory_budget());

    const Simulation& get_simulation() const { return get_timeline().get_simulation(); }
    const Timeline& get_timeline() const { return active_world_->timeline; }
    Timeline& get_timeline() { return active_world_->timeline; }
    const KeyframeCache& get_keyframe_cache() const { return *keyframe_cache_; }
    DeviceChoice get_device_choice() const { return device_selector_->get_choice(); }

    /// Returns a counter that changes whenever a different scene becomes active, but not on a reset.
    int get_world_generation() const { return world_generation_; }

    void open_scene(Scene scene);

    /// Opens a scene, a save or a board, or applies an image to the active world. A non-empty `name` overrides the
    /// scene name derived from `argument`.
    void open_file(const std::string& argument, const std::string& name = {});

    /// Activates the existing world of `engine`, or loads its default scene.
    void switch_engine(const std::string& engine);

    /// Restarts the scene, or returns to the opened save, with the user's current parameter values.
    void reset_world();

    /// Records the part of `action` that changes the physics, and applies the rest outside the timeline.
    void apply_action(Action action, std::uint64_t gesture_id = no_gesture);
    void advance_ticks(Tick tick_count) { get_timeline().advance_ticks(tick_count); }
    void undo();
    void redo();

    void set_device_choice(DeviceChoice choice);

    /// Recovers from a DeviceError: every world on the GPU resumes on the CPU from its last keyframe.
    void move_to_cpu();

    bool has_unsaved_changes() const;
    std::vector<UnsavedWorld> take_unsaved_worlds();

    /// Returns and clears the pending warning for the user, or "" if there is none.
    std::string take_warning();

private:
    struct World {
        Timeline timeline;
        int autosave_id;
    };

    void record_action(const Action& action, std::uint64_t gesture_id);

    /// Autosaves `world` first, if it has unsaved changes.
    void replace_scene(World& world, Scene scene, bool should_keep_display_options);

    /// Runs `change`. If that replaces the start scene of `world`, updates its autosave ID and the world generation.
    void track_world_change(World& world, const std::function<void()>& change);

    /// Queues `world` for autosave if it has unsaved changes.
    void queue_autosave(World& world);

    const EngineList* engines_;
    std::unique_ptr<DeviceSelector> device_selector_;
    std::unique_ptr<KeyframeCache> keyframe_cache_;
    std::map<std::string, World> worlds_;
    World* active_world_ = nullptr;
    std::vector<UnsavedWorld> unsaved_worlds_;
    std::string warning_;
    int world_generation_ = 0;
    int last_autosave_id_ = 0;
};

} // namespace motes
