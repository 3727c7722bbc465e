#include "history/timeline.hpp"

#include "base/error.hpp"
#include "simulation/pacing.hpp"

#include <algorithm>
#include <utility>

namespace motes {
namespace {

/// Keyframes are at least this far apart in replay time. Their spacing bounds the duration of a seek.
constexpr double min_keyframe_seconds = 0.35;

/// The spacing increases so that capturing keyframes takes at most this fraction of the compute time.
constexpr double max_capture_fraction = 0.07;

/// A seek from the last tick first captures a keyframe, if capturing takes less time than this.
constexpr double max_capture_before_seek_seconds = 0.1;

/// No keyframe is captured to avoid a replay shorter than this.
constexpr double min_replay_seconds = 0.05;

/// A state smaller than this stays in memory.
constexpr std::size_t min_spill_bytes = std::size_t{1} << 18U;

/// Returns the states in the start checkpoints of `scene` and its past.
std::vector<StateSnapshot*> list_start_states(const Scene& scene) {
    std::vector<StateSnapshot*> states;
    for (const Scene* part : {&scene, scene.past.get()}) {
        if (part != nullptr && part->start_checkpoint) {
            states.push_back(part->start_checkpoint->state.get());
        }
    }
    return states;
}

} // namespace

Timeline::Timeline(Scene scene, DeviceSelector& device_selector, KeyframeCache& keyframe_cache)
    : device_selector_(device_selector), keyframe_cache_(keyframe_cache) {
    open_scene(std::move(scene), std::make_shared<ValueMap>());
    reserve_keyframe_capacity();
}

void Timeline::replace_scene(Scene scene, bool should_keep_display_options) {
    const HistoryPosition previous_position = current_position_;
    try_capture_keyframe(true);
    open_scene(std::move(scene),
               should_keep_display_options ? previous_position.display_options : std::make_shared<ValueMap>());
    push_undo_position(previous_position);
    spill_to_disk(*previous_position.opened_scene);
}

void Timeline::open_scene(Scene scene, const std::shared_ptr<ValueMap>& display_options) {
    if (scene.has_usable_past()) {
        const auto node_count = std::ssize(action_nodes_);
        try {
            HistoryPosition position = add_saved_branch(scene);
            position.display_options = display_options;
            move_to_position(position);
            return;
        } catch (const InputError&) {
            // The past may need more memory than the saved state does. Any other error occurs again below.
            action_nodes_.erase(action_nodes_.begin() + node_count, action_nodes_.end());
        }
    }
    scene.past.reset();
    scene.edit_counts.clear();
    const Tick tick = scene.get_first_tick();
    const auto start_scene = std::make_shared<const Scene>(std::move(scene));
    move_to_position({.opened_scene = start_scene,
                      .start_scene = start_scene,
                      .tick = tick,
                      .max_reached_tick = tick,
                      .display_options = display_options});
}

Timeline::HistoryPosition Timeline::add_saved_branch(const Scene& scene) {
    const auto start_scene = std::make_shared<Scene>(scene.merge_past());
    std::vector<Action> actions = std::exchange(start_scene->actions, {});
    std::map<Tick, std::size_t> edit_counts = std::exchange(start_scene->edit_counts, {});
    Keyframe keyframe{start_scene, no_action, *scene.start_checkpoint};
    keyframe.checkpoint.applied_action_count = scene.past->actions.size();
    HistoryPosition position{.opened_scene = std::make_shared<const Scene>(scene),
                             .start_scene = start_scene,
                             .tick = scene.get_first_tick(),
                             .max_reached_tick = scene.get_first_tick()};
    for (std::size_t index = 0; index < actions.size(); ++index) {
        const Tick tick = actions[index].tick;
        const std::size_t edit_count = edit_counts[tick];
        if (edit_count < actions.size() - index && actions[index + edit_count].tick == tick) {
            start_scene->actions.push_back(std::move(actions[index]));
            continue;
        }
        action_nodes_.push_back({std::move(actions[index]), position.leaf_index, true});
        position.leaf_index = static_cast<int>(action_nodes_.size()) - 1;
        position.max_reached_tick = std::max(position.max_reached_tick, tick);
        if (index < keyframe.checkpoint.applied_action_count) {
            keyframe.last_action_index = position.leaf_index;
        }
    }
    position.saved_keyframe = std::make_shared<const Keyframe>(std::move(keyframe));
    return position;
}

void Timeline::change_display(const ValueMap& options, const std::vector<Action>& actions) {
    *current_position_.display_options = merge_values(*current_position_.display_options, options);
    for (const Action& action : actions) {
        std::erase_if(*current_position_.display_actions,
                      [&](const Action& previous) { return previous.tool == action.tool; });
        current_position_.display_actions->push_back(action);
    }
    simulation_->set_display_state(get_display_state());
    saved_position_.reset();
}

Scene Timeline::get_reset_scene() const {
    ValueMap changes;
    for (const int node_index : std::span(current_branch_).first(count_actions_until(current_position_.tick))) {
        if (const ActionNode& node = action_nodes_[node_index]; node.action.tool.empty() && !node.is_from_save) {
            changes = merge_values(changes, node.action.values);
        }
    }
    Scene scene = *current_position_.opened_scene;
    scene.set_parameters(changes);
    return scene;
}

void Timeline::apply_action(Action action, std::uint64_t gesture_id) {
    const HistoryPosition previous_position = current_position_;
    const std::size_t retained_count = count_actions_until(current_position_.tick);
    if (retained_count < current_branch_.size()) {
        simulation_->replace_actions(
            collect_actions(get_start_scene(), std::span(current_branch_).first(retained_count)));
    }
    const auto record_action = [&] {
        action.tick = current_position_.tick;
        current_branch_.resize(retained_count);
        action_nodes_.push_back({action, retained_count == 0 ? no_action : current_branch_.back()});
        current_position_.leaf_index = current_branch_.emplace_back(static_cast<int>(action_nodes_.size()) - 1);
        current_position_.max_reached_tick = current_position_.tick;
        if (gesture_id == no_gesture || gesture_id != gesture_id_) {
            push_undo_position(previous_position);
            current_position_.stat_history = std::make_shared<StatHistory>(*previous_position.stat_history);
        }
        current_position_.stat_history->erase_samples_after(current_position_.tick);
        last_settled_position_ = current_position_;
        gesture_id_ = gesture_id;
    };
    const Clock::time_point start_time = Clock::now();
    try {
        simulation_->apply_action(action);
    } catch (const DeviceError&) {
        record_action(); // The action is replayed on the CPU with the rest of the branch.
        throw;
    } catch (const std::exception&) {
        simulation_->replace_actions(collect_actions(get_start_scene(), current_branch_));
        throw;
    }
    replay_seconds_ += get_elapsed_seconds(start_time);
    record_action();
}

void Timeline::advance_ticks(Tick tick_count) {
    const bool is_seeking = get_pending_tick_count() > 0;
    const Clock::time_point start_time = Clock::now();
    simulation_->advance_ticks(tick_count);
    replay_seconds_ += get_elapsed_seconds(start_time);
    replay_ticks_ += tick_count;
    tick_seconds_ = replay_ticks_ > 0 ? replay_seconds_ / static_cast<double>(replay_ticks_) : tick_seconds_;
    current_position_.tick = std::max(current_position_.tick, simulation_->get_tick());
    current_position_.max_reached_tick = std::max(current_position_.max_reached_tick, current_position_.tick);
    last_settled_position_ = get_pending_tick_count() == 0 ? current_position_ : last_settled_position_;
    if (is_keyframe_due(is_seeking)) {
        try_capture_keyframe(false);
    }
}

bool Timeline::is_keyframe_due(bool is_seeking) const {
    // The spacing exceeds `max_replay_seconds` only if one capture takes more than half as long.
    const double interval_seconds = std::clamp(capture_seconds_ / max_capture_fraction, min_keyframe_seconds,
                                               std::max(KeyframeCache::max_replay_seconds, 2 * capture_seconds_));
    const Tick interval_ticks =
        keyframe_cache_.get_min_interval_ticks(stored_bytes_, get_start_scene().engine->ticks_per_second);
    // A seek between two neighboring keyframes should not be delayed by capturing a third.
    const int factor = is_seeking ? 2 : 1;
    return replay_seconds_ > factor * interval_seconds && replay_ticks_ >= factor * interval_ticks &&
           keyframe_cache_.can_store(state_bytes_);
}

void Timeline::seek_to_tick(Tick tick) {
    HistoryPosition position = current_position_;
    position.tick = std::clamp(tick, get_first_tick(), get_last_tick());
    if (get_pending_tick_count() == 0 && current_position_.tick == get_last_tick() &&
        capture_seconds_ < max_capture_before_seek_seconds && keyframe_cache_.can_store(state_bytes_)) {
        try_capture_keyframe(false);
    }
    move_to_position(position);
}

void Timeline::cancel_seek() {
    // An undo or redo is not reverted: the simulation then stops at the tick that it has reached.
    const bool is_same_branch = last_settled_position_.start_scene == current_position_.start_scene &&
                                last_settled_position_.leaf_index == current_position_.leaf_index;
    seek_to_tick(is_same_branch && last_settled_position_.tick != current_position_.tick ? last_settled_position_.tick
                                                                                         : simulation_->get_tick());
}

void Timeline::change_device(bool is_device_usable) {
    if (is_device_usable) {
        try_capture_keyframe(false);
    }
    move_to_position(current_position_, true);
}

Scene Timeline::capture_snapshot_scene() {
    const auto capture_checkpoint = [&] {
        try {
            return capture_keyframe(false);
        } catch (const DeviceError&) {
            throw;
        } catch (const std::runtime_error&) {
            // The cache directory is full or read-only, which must not prevent saving to another disk.
            return simulation_->capture_checkpoint(get_available_memory_bytes() / 2);
        }
    };
    Scene scene = simulation_->get_scene().slice_from_checkpoint(capture_checkpoint());
    for (const int node_index : current_branch_) {
        ++scene.edit_counts[action_nodes_[node_index].action.tick];
    }
    if (const ValueMap& options = *current_position_.display_options; !options.empty()) {
        scene.past = std::make_shared<const Scene>(include_display_state(*scene.past, {options, {}}));
    }
    return include_display_state(std::move(scene), get_display_state());
}

Scene Timeline::get_replay_scene() const {
    Scene scene = get_start_scene();
    scene.actions = collect_actions(get_start_scene(),
                                    std::span(current_branch_).first(count_actions_until(current_position_.tick)));
    scene.ticks = current_position_.tick - get_first_tick();
    return include_display_state(std::move(scene), get_display_state());
}

Scene Timeline::get_replay_scene_from(Tick tick) const {
    const Keyframe* keyframe = find_keyframe(tick, current_position_, current_branch_);
    return include_display_state(keyframe == nullptr
                                     ? simulation_->get_scene()
                                     : simulation_->get_scene().slice_from_checkpoint(keyframe->checkpoint),
                                 get_display_state());
}

void Timeline::move_between_stacks(std::vector<HistoryPosition>& source, std::vector<HistoryPosition>& destination) {
    if (!source.empty()) {
        const HistoryPosition previous_position = current_position_;
        try_capture_keyframe(source.back().start_scene != current_position_.start_scene);
        move_to_position(source.back());
        source.pop_back();
        destination.push_back(previous_position);
    }
}

void Timeline::move_to_position(const HistoryPosition& position, bool should_rebuild) {
    std::vector<int> branch = collect_branch(position.leaf_index);
    const Keyframe* keyframe = find_keyframe(position.tick, position, branch);
    const bool is_same_world = !should_rebuild && position.start_scene == current_position_.start_scene;
    const bool is_same_branch = is_same_world && position.leaf_index == current_position_.leaf_index;
    const bool can_advance_in_place = is_same_branch && simulation_->get_tick() <= position.tick &&
                                      (keyframe == nullptr || keyframe->checkpoint.tick <= simulation_->get_tick());
    if (!can_advance_in_place) {
        if (is_same_world && keyframe != nullptr) {
            simulation_->restore_checkpoint(keyframe->checkpoint, collect_actions(*position.start_scene, branch));
        } else {
            Scene scene = *position.start_scene;
            scene.actions = collect_actions(scene, branch);
            const std::shared_ptr<Device> device = device_selector_.select_device(scene);
            simulation_ = std::make_unique<Simulation>(std::move(scene), device,
                                                       keyframe == nullptr ? nullptr : &keyframe->checkpoint);
            simulation_->set_display_state({*position.display_options, *position.display_actions});
            state_bytes_ = position.start_scene->engine->estimate_memory(simulation_->get_parameters());
            stored_bytes_ = 0;
            capture_seconds_ = last_capture_seconds_ = 0;
        }
        replay_seconds_ = 0;
        replay_ticks_ = 0;
    }
    current_branch_ = std::move(branch);
    current_position_ = position;
    last_settled_position_ = get_pending_tick_count() == 0 ? current_position_ : last_settled_position_;
    gesture_id_ = no_gesture;
}

void Timeline::push_undo_position(const HistoryPosition& position) {
    undo_stack_.push_back(position);
    redo_stack_.clear();
}

std::vector<int> Timeline::collect_branch(int leaf_index) const {
    std::vector<int> branch;
    for (int node_index = leaf_index; node_index != no_action; node_index = action_nodes_[node_index].parent_index) {
        branch.push_back(node_index);
    }
    std::ranges::reverse(branch);
    return branch;
}

// Within one tick, the scene's actions precede the user's.
std::vector<Action> Timeline::collect_actions(const Scene& start_scene, std::span<const int> branch) const {
    std::vector<Action> actions = start_scene.actions;
    for (const int node_index : branch) {
        actions.push_back(action_nodes_[node_index].action);
    }
    std::ranges::inplace_merge(actions, actions.begin() + std::ssize(start_scene.actions), {}, &Action::tick);
    return actions;
}

std::size_t Timeline::count_actions_until(Tick tick) const {
    return std::ranges::upper_bound(current_branch_, tick, {},
                                    [&](int node_index) { return action_nodes_[node_index].action.tick; }) -
           current_branch_.begin();
}

// A node's index is always greater than its parent's, so `branch` is sorted.
bool Timeline::is_on_branch(const Keyframe& keyframe, const Scene& start_scene, std::span<const int> branch) const {
    const auto next = std::ranges::upper_bound(branch, keyframe.last_action_index);
    return keyframe.start_scene.get() == &start_scene &&
           keyframe.last_action_index == (next == branch.begin() ? no_action : next[-1]) &&
           (next == branch.end() || action_nodes_[*next].action.tick >= keyframe.checkpoint.tick);
}

const Keyframe* Timeline::find_keyframe(Tick tick, const HistoryPosition& position, std::span<const int> branch) const {
    const auto is_usable = [&](const Keyframe& keyframe) {
        return keyframe.checkpoint.tick <= tick && is_on_branch(keyframe, *position.start_scene, branch);
    };
    const Keyframe* saved = position.saved_keyframe.get();
    return keyframe_cache_.find_latest(is_usable, saved != nullptr && is_usable(*saved) ? saved : nullptr);
}

Checkpoint Timeline::capture_keyframe(bool is_undo_anchor) {
    const Tick tick = simulation_->get_tick();
    const std::size_t applied_count = count_actions_until(tick);
    const int last_action_index = applied_count == 0 ? no_action : current_branch_[applied_count - 1];
    keyframe_cache_.finish_spilling();
    const Keyframe* existing = find_keyframe(tick, current_position_, current_branch_);
    replay_seconds_ = 0;
    replay_ticks_ = 0;
    if (existing != nullptr && existing->checkpoint.tick == tick && existing->last_action_index == last_action_index) {
        Checkpoint checkpoint = existing->checkpoint;
        keyframe_cache_.mark_undo_anchor(*existing, is_undo_anchor);
        return checkpoint;
    }
    const Clock::time_point start_time = Clock::now();
    const Checkpoint checkpoint =
        simulation_->capture_checkpoint(keyframe_cache_.get_keyframe_memory_limit(), keyframe_cache_.get_page_pool());
    // The minimum of the last two measurements is used, so that one outlier does not widen the keyframe spacing.
    const double elapsed_seconds = get_elapsed_seconds(start_time);
    capture_seconds_ = std::min(elapsed_seconds, std::exchange(last_capture_seconds_, elapsed_seconds));
    keyframe_cache_.add_keyframe({current_position_.start_scene, last_action_index, checkpoint, is_undo_anchor});
    state_bytes_ = checkpoint.state->get_total_bytes();
    stored_bytes_ = checkpoint.state->get_memory_bytes() + checkpoint.state->get_disk_bytes();
    reserve_keyframe_capacity();
    return checkpoint;
}

void Timeline::reserve_keyframe_capacity() {
    keyframe_cache_.reserve_capacity(
        {.is_on_branch =
             [&](const Keyframe& keyframe) { return is_on_branch(keyframe, get_start_scene(), current_branch_); },
         .tick = simulation_->get_tick(),
         .ticks_per_second = get_start_scene().engine->ticks_per_second,
         .state_bytes = state_bytes_,
         .stored_bytes = stored_bytes_,
         .tick_seconds = tick_seconds_});
}

void Timeline::spill_to_disk(const Scene& previous_scene) const {
    const std::vector<StateSnapshot*> current_states = list_start_states(*current_position_.opened_scene);
    try {
        for (StateSnapshot* state : list_start_states(previous_scene)) {
            if (!std::ranges::contains(current_states, state) && state->get_memory_bytes() > min_spill_bytes) {
                state->move_to_disk();
            }
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): if the disk is full, the state stays in memory.
    }
}

void Timeline::try_capture_keyframe(bool is_undo_anchor) {
    try {
        if (is_undo_anchor ? current_position_.leaf_index != no_action || simulation_->get_tick() > get_first_tick()
                           : replay_seconds_ > min_replay_seconds) {
            capture_keyframe(is_undo_anchor);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
        // If storage is full or the GPU has failed, returning to this tick replays from an earlier keyframe.
    }
}

} // namespace motes
