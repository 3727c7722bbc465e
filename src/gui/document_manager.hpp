#pragma once

#include "gui/file_dialog.hpp"
#include "gui/playback.hpp"
#include "gui/viewport.hpp"
#include "storage/save_file.hpp"

namespace motes {

/// Opens, saves and exports worlds, and autosaves them.
class DocumentManager {
public:
    static Path get_saves_directory() { return get_xdg_directory(XdgDirectory::data) / "saves"; }

    DocumentManager(const EngineList& engines, SimulationClient& client, Playback& playback, const Viewport& viewport,
                    JobQueue& jobs, NotificationQueue& notifications)
        : engines_(engines), client_(client), playback_(playback), viewport_(viewport), jobs_(jobs),
          notifications_(notifications) {}

    /// Calls `write_final_autosave` if it has not been called yet.
    ~DocumentManager();

    /// Autosaves every modified world and blocks until done. Throws if a write fails.
    void write_final_autosave();

    /// Handles the result of a closed dialog, and starts an autosave if one is due.
    void poll_dialog_and_autosave();

    /// Returns whether `poll_dialog_and_autosave` must be called even if no event arrives.
    bool has_pending_work() const { return dialog_ || autosave_task_.valid() || needs_autosave(); }

    void show_open_dialog();
    void save_to_gallery();
    void save_as() { show_save_dialog("Save the world", save_extension, &DocumentManager::write_world); }
    void export_scene() { show_save_dialog("Export as a scene", ".toml", &DocumentManager::write_scene); }
    void export_stats() { show_save_dialog("Export the stats", ".csv", &DocumentManager::write_stats); }

    /// Returns the autosaves of earlier runs. `resolve_recovery` clears the list.
    const std::vector<Path>& get_recoverable_saves() const { return recoverable_saves_; }
    void resolve_recovery(bool should_restore);

private:
    using WriteFunction = void (DocumentManager::*)(const Path&, OverwritePolicy);

    void show_save_dialog(const std::string& title, std::string_view extension, WriteFunction write);
    void write_world(const Path& path, OverwritePolicy policy);
    void write_scene(const Path& path, OverwritePolicy policy);
    void write_stats(const Path& path, OverwritePolicy policy);

    /// Calls `get_scene` on the simulation thread, and applies the window's current camera and view to the result.
    std::shared_future<Scene> request_scene_with_view(Scene (*get_scene)(Workspace&));
    std::shared_future<std::vector<UnsavedWorld>> request_unsaved_worlds();
    bool needs_autosave() const { return client_.get_snapshot().has_unsaved_changes || autosaves_.has_failed_writes(); }

    const EngineList& engines_;
    SimulationClient& client_;
    Playback& playback_;
    const Viewport& viewport_;
    JobQueue& jobs_;
    NotificationQueue& notifications_;
    Path directory_ = get_saves_directory(); ///< The directory of the last selected file.
    std::unique_ptr<FileDialog> dialog_;
    std::function<void(const Path&)> on_path_selected_;
    AutosaveStore autosaves_{get_autosaves_directory()};
    std::vector<Path> recoverable_saves_ = autosaves_.list_recoverable_saves();
    std::future<double> autosave_task_;
    Clock::time_point last_autosave_time_ = Clock::now();
    double last_autosave_seconds_ = 0;
    std::uint64_t saved_command_count_ = 0;
    bool is_finished_ = false;
};

} // namespace motes
