#pragma once

#include "gui/job_queue.hpp"
#include "gui/thread/simulation_thread.hpp"
#include "gui/window.hpp"

namespace motes {

inline Path get_autosaves_directory() {
    return get_xdg_directory(XdgDirectory::state) / "autosaves";
}

/// The GUI thread's proxy for the simulation: it posts the user's commands, and holds the latest snapshot.
class SimulationClient {
public:
    SimulationClient(Workspace workspace, RendererType renderer_type, NotificationQueue& notifications,
                     std::function<Controls()> get_controls)
        : notifications_(notifications), get_controls_(std::move(get_controls)),
          thread_(std::move(workspace), renderer_type, {Window::wake_event_loop, [&](const std::string& text) {
                                                            notifications.post_notification({text, true});
                                                        }}) {}

    SimulationThread& get_thread() { return thread_; }
    const Snapshot& get_snapshot() const { return snapshot_; }
    bool has_snapshot() const { return snapshot_.engine != nullptr; }

    /// Returns whether any posted command is missing from the snapshot.
    bool has_pending_commands() const { return snapshot_.completed_command_count < thread_.get_posted_command_count(); }

    /// Returns the name of the engine that the controls belong to. During a switch, that is already the next engine.
    const std::string& get_controlled_engine() const { return controlled_engine_; }
    bool is_switching_engine() const { return snapshot_.completed_command_count < last_switch_command_; }

    /// Runs the callbacks of finished queries. If there is a new snapshot, takes it and returns the previous one.
    std::optional<Snapshot> receive_snapshot() {
        for (; !callbacks_.empty() && is_ready(callbacks_.front()); callbacks_.pop_front()) {
            notifications_.run_and_report_errors([&] { callbacks_.front().get()(); });
        }
        std::optional<Snapshot> snapshot = thread_.take_snapshot();
        if (snapshot) {
            if (snapshot->world_generation == snapshot_.world_generation &&
                snapshot->completed_command_count < thread_.get_posted_command_count()) {
                snapshot->parameters = snapshot_.parameters; // Otherwise a slider reverts until its command has run.
            }
            std::swap(snapshot_, *snapshot);
            controlled_engine_ = is_switching_engine() ? controlled_engine_ : snapshot_.engine->name;
        }
        return snapshot;
    }

    /// The controls take effect before any command that is posted later.
    void send_controls() { thread_.set_controls(get_controls_()); }

    /// Runs `query` on the simulation thread, and then `on_result` with its result on the GUI thread.
    void query_engine(const auto& query, const auto& on_result) {
        callbacks_.push_back(thread_.submit_command([=](Workspace& workspace) -> std::function<void()> {
            return [on_result, result = query(workspace.get_simulation().get_engine())] { on_result(result); };
        }));
    }

    /// Starts an undo group: all actions until the next call are undone together.
    void begin_gesture() { ++gesture_id_; }
    void hold_action(const std::optional<Action>& action) { thread_.set_repeating_action(action, gesture_id_); }
    void reset_scene() { thread_.post_command(&Workspace::reset_world); }
    void undo() { thread_.post_command(&Workspace::undo, SimulationThread::CommandTiming::during_seek); }
    void redo() { thread_.post_command(&Workspace::redo, SimulationThread::CommandTiming::during_seek); }

    void apply_action(const Action& action) {
        notifications_.is_hint_visible = notifications_.is_hint_visible && action.tool.empty();
        thread_.post_command([action, id = gesture_id_](Workspace& workspace) { workspace.apply_action(action, id); });
    }

    void set_parameter(const std::string& name, const Value& value) {
        snapshot_.parameters[name] = value;
        apply_action({.values = {{name, value}}});
    }

    void open_scene(const std::string& scene) {
        const bool is_autosave = Path(scene).parent_path() == std::filesystem::absolute(get_autosaves_directory());
        const std::string name = is_autosave ? AutosaveStore::parse_scene_name(scene) : "";
        thread_.post_command([scene, name](Workspace& workspace) { workspace.open_file(scene, name); });
    }

    void switch_engine(const std::string& engine) {
        controlled_engine_ = engine;
        last_switch_command_ = thread_.get_posted_command_count() + 1;
        send_controls();
        thread_.post_command([engine](Workspace& workspace) { workspace.switch_engine(engine); });
    }

private:
    NotificationQueue& notifications_;
    std::function<Controls()> get_controls_;
    Snapshot snapshot_;
    std::list<std::future<std::function<void()>>> callbacks_;
    std::string controlled_engine_;
    std::uint64_t last_switch_command_ = 0;
    std::uint64_t gesture_id_ = no_gesture + 1;
    SimulationThread thread_;
};

} // namespace motes
