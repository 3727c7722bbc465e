#pragma once

#include "history/keyframe_cache.hpp"
#include "history/stat_history.hpp"
#include "simulation/device_selector.hpp"

#include <optional>

namespace motes {

/// Consecutive actions with the same gesture ID are undone together. Actions with this ID are undone individually.
inline constexpr std::uint64_t no_gesture = 0;

/// Owns one engine's simulation and its branching history. A branch is a start scene and a sequence of user actions.
/// Replay is deterministic, so any position is reached by restoring a keyframe and advancing. An operation that throws
/// InputError leaves the timeline unchanged.
///
/// A save with a usable past opens as the branch that it was saved from, at the saved tick. The start scene is then the
/// world's origin.
class Timeline {
public:
    /// `device_selector` and `keyframe_cache` must outlive the timeline.
    Timeline(Scene scene, DeviceSelector& device_selector, KeyframeCache& keyframe_cache);

    const Simulation& get_simulation() const { return *simulation_; }
    const Scene& get_start_scene() const { return *current_position_.start_scene; }
    Tick get_first_tick() const { return get_start_scene().get_first_tick(); }
    Tick get_last_tick() const { return current_position_.max_reached_tick; }

    /// Returns the number of ticks that the caller must advance to complete a seek, an undo or a device change.
    Tick get_pending_tick_count() const { return current_position_.tick - simulation_->get_tick(); }

    /// Replaces the world with `scene`. The replacement can be undone.
    void replace_scene(Scene scene, bool should_keep_display_options);

    /// Changes rendering on every tick. The change cannot be undone, and does not create a branch.
    void change_display(const ValueMap& options, const std::vector<Action>& actions);

    /// Returns whether the current branch has user actions after the current tick, which `apply_action` would drop.
    bool has_later_edits() const { return count_actions_until(current_position_.tick) < current_branch_.size(); }

    void record_stats(Stats stats) {
        current_position_.stat_history->add_sample(simulation_->get_tick(), std::move(stats));
    }
    const StatHistory& get_stat_history() const { return *current_position_.stat_history; }

    /// Returns the scene or save that was opened, with the user's parameter changes up to the current tick.
    Scene get_reset_scene() const;

    /// Applies and records `action`, creating a branch if the current tick is not the last. No ticks may be pending.
    void apply_action(Action action, std::uint64_t gesture_id);
    void advance_ticks(Tick tick_count);

    void seek_to_tick(Tick tick);

    /// Returns to the last position at which no ticks were pending.
    void cancel_seek();

    bool can_undo() const { return !undo_stack_.empty(); }
    bool can_redo() const { return !redo_stack_.empty(); }
    void undo() { move_between_stacks(undo_stack_, redo_stack_); }
    void redo() { move_between_stacks(redo_stack_, undo_stack_); }

    /// Moves the simulation to the device that DeviceSelector now selects. Unless `is_device_usable`, the old device is
    /// not read, and the simulation resumes from an existing keyframe.
    void change_device(bool is_device_usable);

    /// Returns a scene that starts from the current state, with the actions on later ticks and its past.
    Scene capture_snapshot_scene();

    /// Returns a scene that replays the current branch from its start to the current tick.
    Scene get_replay_scene() const;

    /// Returns a scene that replays the current branch from the latest keyframe at or before `tick`.
    Scene get_replay_scene_from(Tick tick) const;

    /// Returns whether the user has edited this world since it was opened, and it has changed since `mark_saved`.
    bool has_unsaved_changes() const {
        return current_position_.leaf_index != no_action && !action_nodes_[current_position_.leaf_index].is_from_save &&
               saved_position_ != current_position_;
    }
    void mark_saved() { saved_position_ = current_position_; }

private:
    static constexpr int no_action = -1;

    struct ActionNode {
        Action action;
        int parent_index;
        bool is_from_save = false;
    };

    struct HistoryPosition {
        std::shared_ptr<const Scene> opened_scene;
        std::shared_ptr<const Scene> start_scene; ///< This equals `opened_scene`, unless that has a usable past.

        /// The state of an opened save with a past. It is outside the keyframe cache, so it is never evicted.
        std::shared_ptr<const Keyframe> saved_keyframe;

        int leaf_index = no_action; ///< This is the branch's last action, which may be after `tick`.
        Tick tick = 0;
        Tick max_reached_tick = 0;

        // These are shared, so that moving to another position in the same world or branch preserves them.
        std::shared_ptr<ValueMap> display_options = std::make_shared<ValueMap>();
        std::shared_ptr<std::vector<Action>> display_actions = std::make_shared<std::vector<Action>>();
        std::shared_ptr<StatHistory> stat_history = std::make_shared<StatHistory>();

        bool operator==(const HistoryPosition&) const = default;
    };

    void open_scene(Scene scene, const std::shared_ptr<ValueMap>& display_options);

    /// Adds the edits of the save `scene`, which has a usable past, as a branch. Returns the position of its state.
    HistoryPosition add_saved_branch(const Scene& scene);

    void move_between_stacks(std::vector<HistoryPosition>& source, std::vector<HistoryPosition>& destination);
    void move_to_position(const HistoryPosition& position, bool should_rebuild = false);
    void push_undo_position(const HistoryPosition& position);

    std::vector<int> collect_branch(int leaf_index) const;
    std::vector<Action> collect_actions(const Scene& start_scene, std::span<const int> branch) const;

    /// Returns the number of user actions on the current branch at or before `tick`.
    std::size_t count_actions_until(Tick tick) const;
    bool is_on_branch(const Keyframe& keyframe, const Scene& start_scene, std::span<const int> branch) const;

    /// `branch` is the branch of `position`.
    const Keyframe* find_keyframe(Tick tick, const HistoryPosition& position, std::span<const int> branch) const;
    Checkpoint capture_keyframe(bool is_undo_anchor);
    bool is_keyframe_due(bool is_seeking) const;
    DisplayState get_display_state() const {
        return {*current_position_.display_options, *current_position_.display_actions};
    }

    void reserve_keyframe_capacity();

    /// Moves the states that `previous_scene` was opened with to disk, where they remain available for undo.
    void spill_to_disk(const Scene& previous_scene) const;

    /// Captures a keyframe if returning to the current tick would otherwise need a long replay. Failures are ignored.
    void try_capture_keyframe(bool is_undo_anchor);

    DeviceSelector& device_selector_;
    KeyframeCache& keyframe_cache_;
    std::unique_ptr<Simulation> simulation_;
    std::vector<ActionNode> action_nodes_;
    std::vector<int> current_branch_; ///< This lists the node indices of the current branch, root first.
    HistoryPosition current_position_;
    HistoryPosition last_settled_position_; ///< No ticks were pending at this position.
    std::optional<HistoryPosition> saved_position_;
    std::vector<HistoryPosition> undo_stack_;
    std::vector<HistoryPosition> redo_stack_;
    std::uint64_t gesture_id_ = no_gesture;
    double replay_seconds_ = 0; ///< This is the compute time since the previous keyframe.
    double capture_seconds_ = 0;
    double last_capture_seconds_ = 0;
    Tick replay_ticks_ = 0;
    double tick_seconds_ = 0;
    std::size_t state_bytes_ = 0;
    std::size_t stored_bytes_ = 0; ///< This is the stored size of the last keyframe.
};

} // namespace motes
