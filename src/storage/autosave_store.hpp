#pragma once

#include "base/files.hpp"
#include "scene/scene.hpp"

#include <atomic>
#include <chrono>

namespace motes {

/// Holds a world that is pending autosave. Successive autosaves of one world have the same `autosave_id`.
struct UnsavedWorld {
    int autosave_id;
    Scene scene;
};

/// Returns the paths of the complete saves in `directory`, newest first.
std::vector<Path> list_save_files(const Path& directory);

/// Stores the autosaves of one running instance of the program. Each instance has a unique file name prefix, and a lock
/// file that it holds while it runs. The lock file remains until the user has been offered recovery of that instance's
/// saves.
class AutosaveStore {
public:
    /// This limit applies to one instance's autosaves, and separately to those of all earlier instances together.
    static constexpr std::uintmax_t default_max_bytes = std::uintmax_t{2} << 30U;

    /// An earlier instance's autosave is never removed before it reaches this age.
    static constexpr std::chrono::days min_age{90};

    /// Returns the scene name encoded in the file name of the autosave at `path`.
    static std::string parse_scene_name(const Path& path);

    explicit AutosaveStore(Path directory, std::uintmax_t max_bytes = default_max_bytes)
        : directory_(std::move(directory)), max_bytes_(max_bytes) {}
    AutosaveStore(const AutosaveStore&) = delete;
    AutosaveStore& operator=(const AutosaveStore&) = delete;
    ~AutosaveStore();

    /// Writes `worlds`, and retries those whose earlier write failed. Each write replaces the previous autosave with
    /// the same `autosave_id`. If any write fails, throws after attempting all, and retains the failed worlds for the
    /// next call.
    void write_worlds(const std::vector<UnsavedWorld>& worlds);

    /// This function is thread-safe.
    bool has_failed_writes() const { return has_failed_writes_; }

    /// Returns the newest save of each engine among those of exited instances, newest last.
    std::vector<Path> list_recoverable_saves() const;

    /// Removes the lock files of exited instances, so that their saves are not offered again. The saves remain.
    void dismiss_recovery() const;

private:
    void write_world(int autosave_id, const Scene& scene);
    void acquire_instance_lock();
    std::vector<std::string> list_exited_instances() const;
    void prune_old_saves() const;

    Path directory_;
    std::uintmax_t max_bytes_;
    std::map<int, Scene> unwritten_worlds_;
    std::atomic<bool> has_failed_writes_ = false;
    std::string instance_id_;
    int lock_descriptor_ = -1;
};

} // namespace motes
