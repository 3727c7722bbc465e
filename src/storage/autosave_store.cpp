#include "storage/autosave_store.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "storage/save_file.hpp"

#include <algorithm>
#include <fcntl.h>
#include <random>
#include <set>
#include <sstream>
#include <sys/file.h>
#include <system_error>
#include <unistd.h>

namespace motes {
namespace {

namespace fs = std::filesystem;

std::vector<Path> list_files_by_age(const Path& directory) {
    std::multimap<fs::file_time_type, Path, std::greater<>> paths_by_time;
    std::error_code error; // Another instance may be removing files, and the directory may not exist.
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
        paths_by_time.emplace(entry.last_write_time(error), entry.path());
    }
    std::vector<Path> paths;
    for (const auto& [time, path] : paths_by_time) {
        paths.push_back(path);
    }
    return paths;
}

/// This suffix ends the stem of a file that is being written. A scene name that ends in it gets a trailing underscore.
constexpr std::string_view partial_suffix = ".part";

bool is_partial(const Path& path) {
    return path.stem().extension() == partial_suffix;
}

// Returns field `index` of a file name of the form INSTANCE_ENGINE_ID_SCENE.motes or INSTANCE.lock.
std::string get_name_field(const Path& path, int index) {
    std::istringstream name(path.stem().string());
    std::string field;
    while (std::getline(name, field, '_') && index-- > 0) {
    }
    return field;
}

bool is_instance_running(const Path& lock_path) {
    const int descriptor = open(lock_path.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_locked = descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) != 0;
    close(descriptor);
    return is_locked;
}

} // namespace

std::vector<Path> list_save_files(const Path& directory) {
    std::vector<Path> paths = list_files_by_age(directory);
    std::erase_if(paths, [](const Path& path) { return get_extension(path) != save_extension || is_partial(path); });
    return paths;
}

std::string AutosaveStore::parse_scene_name(const Path& path) {
    std::string name = path.stem();
    for (int index = 0; index < 3; ++index) {
        name.erase(0, name.find('_') + 1);
    }
    return name.ends_with(std::string(partial_suffix) + "_") ? name.substr(0, name.size() - 1) : name;
}

AutosaveStore::~AutosaveStore() {
    close(lock_descriptor_);
}

void AutosaveStore::write_worlds(const std::vector<UnsavedWorld>& worlds) {
    for (const UnsavedWorld& world : worlds) {
        unwritten_worlds_[world.autosave_id] = world.scene;
    }
    std::string error_message;
    std::erase_if(unwritten_worlds_, [&](const auto& world) {
        try {
            write_world(world.first, world.second);
            return true;
        } catch (const std::exception& error) {
            error_message = get_error_message(error);
            return false;
        }
    });
    has_failed_writes_ = !unwritten_worlds_.empty();
    prune_old_saves();
    if (has_failed_writes_) {
        throw std::runtime_error("the autosave failed: " + error_message);
    }
}

void AutosaveStore::write_world(int autosave_id, const Scene& scene) {
    create_directory_tree(directory_);
    if (lock_descriptor_ < 0) {
        acquire_instance_lock();
    }
    std::string stem = format_text("{}_{}_{}_{:.40}", instance_id_, scene.engine->name, autosave_id, scene.name);
    stem += stem.ends_with(partial_suffix) ? "_" : "";
    AtomicFile file(directory_ / (stem + std::string(save_extension)));
    write_save(scene, file);
    file.commit(OverwritePolicy::replace);
}

std::vector<Path> AutosaveStore::list_recoverable_saves() const {
    const std::vector<std::string> exited_instances = list_exited_instances();
    std::set<std::string> engines;
    std::vector<Path> recoverable_saves;
    for (const Path& save : list_save_files(directory_)) {
        if (std::ranges::contains(exited_instances, get_name_field(save, 0)) &&
            engines.insert(get_name_field(save, 1)).second) {
            recoverable_saves.insert(recoverable_saves.begin(), save);
        }
    }
    return recoverable_saves;
}

void AutosaveStore::dismiss_recovery() const {
    std::error_code ignored;
    for (const std::string& instance_id : list_exited_instances()) {
        fs::remove(directory_ / (instance_id + ".lock"), ignored);
    }
}

void AutosaveStore::acquire_instance_lock() {
    instance_id_ = format_text("{:08x}", std::random_device()());
    const Path lock_path = directory_ / (instance_id_ + ".lock");
    lock_descriptor_ = open(lock_path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (lock_descriptor_ < 0 || flock(lock_descriptor_, LOCK_EX) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + lock_path.string());
    }
}

std::vector<std::string> AutosaveStore::list_exited_instances() const {
    std::vector<std::string> instance_ids;
    for (const Path& path : list_files_by_age(directory_)) {
        if (path.extension() == ".lock" && !is_instance_running(path)) {
            instance_ids.push_back(path.stem());
        }
    }
    return instance_ids;
}

// The two totals are separate, so that this instance's files cannot evict another instance's. The newest save of each
// engine is never removed.
void AutosaveStore::prune_old_saves() const {
    std::set<std::pair<bool, std::string>> seen_engines;
    std::uintmax_t own_bytes = 0;
    std::uintmax_t earlier_bytes = 0;
    for (const Path& path : list_files_by_age(directory_)) {
        const std::string instance_id = get_name_field(path, 0);
        const bool is_own = instance_id == instance_id_;
        if (path.extension() != save_extension ||
            (!is_own && is_instance_running(directory_ / (instance_id + ".lock")))) {
            continue;
        }
        std::error_code error;
        const std::uintmax_t file_bytes = fs::file_size(path, error);
        const bool is_expired = is_own || fs::file_time_type::clock::now() - fs::last_write_time(path, error) > min_age;
        if (error) {
            continue;
        }
        if (is_partial(path)) {
            fs::remove(path, error);
            continue;
        }
        const std::uintmax_t total_bytes = (is_own ? own_bytes : earlier_bytes) += file_bytes;
        const bool is_newest = seen_engines.emplace(is_own, get_name_field(path, 1)).second;
        if (!is_newest && is_expired && total_bytes > max_bytes_) {
            fs::remove(path, error);
        }
    }
}

} // namespace motes
