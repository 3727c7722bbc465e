#include "gui/document_manager.hpp"

#include "base/format.hpp"
#include "graphics/codecs/codecs.hpp"
#include "storage/csv.hpp"

#include <cctype>

namespace motes {
namespace {

// Autosave intervals: after a user command, and while the simulation only advances.
constexpr double edit_autosave_seconds = 3;
constexpr double idle_autosave_seconds = 30;

/// The interval is extended so that autosaving uses at most this fraction of one core.
constexpr double max_autosave_cpu_fraction = 0.04;

/// GTK matches patterns case-sensitively, and cameras write "IMG.JPG".
std::string make_glob(std::string_view extension) {
    std::string upper_case(extension);
    std::ranges::transform(upper_case, upper_case.begin(),
                           [](unsigned char character) { return std::toupper(character); });
    return format_text("*{} *{}", extension, upper_case);
}

} // namespace

DocumentManager::~DocumentManager() {
    if (!is_finished_) {
        notifications_.run_and_report_errors([&] { write_final_autosave(); });
    }
}

void DocumentManager::write_final_autosave() {
    is_finished_ = true;
    autosave_task_ = {};
    autosaves_.write_worlds(request_unsaved_worlds().get());
}

void DocumentManager::poll_dialog_and_autosave() {
    if (dialog_ && dialog_->is_closed()) {
        if (const Path path = std::exchange(dialog_, nullptr)->take_result(); !path.empty()) {
            directory_ = path.parent_path();
            on_path_selected_(path);
        }
    }
    if (is_ready(autosave_task_)) {
        last_autosave_seconds_ = autosave_task_.get();
    }
    const bool has_edits =
        saved_command_count_ != client_.get_thread().get_posted_command_count() || autosaves_.has_failed_writes();
    const double interval_seconds = std::max(has_edits ? edit_autosave_seconds : idle_autosave_seconds,
                                             last_autosave_seconds_ / max_autosave_cpu_fraction);
    if (needs_autosave() && !autosave_task_.valid() && get_elapsed_seconds(last_autosave_time_) > interval_seconds) {
        last_autosave_time_ = Clock::now();
        autosave_task_ =
            std::async(std::launch::async, [this, worlds = request_unsaved_worlds(), start_time = Clock::now()] {
                notifications_.run_and_report_errors([&] { autosaves_.write_worlds(worlds.get()); });
                return get_elapsed_seconds(start_time);
            });
        saved_command_count_ = client_.get_thread().get_posted_command_count();
    }
}

void DocumentManager::show_open_dialog() {
    std::string patterns = make_glob(save_extension) + " " + make_glob(".toml");
    for (const std::string_view extension : image_extensions) {
        patterns += " " + make_glob(extension);
    }
    for (const EngineDescriptor& engine : engines_) {
        patterns += engine.text_format ? " " + make_glob(engine.text_format->extension) : "";
    }
    if (!dialog_) {
        dialog_ = std::make_unique<FileDialog>(
            FileDialog::Request{"Open a save, scene, board or picture", directory_ / "", patterns});
        on_path_selected_ = [this](const Path& path) { client_.open_scene(path); };
    }
}

void DocumentManager::save_to_gallery() {
    create_directory_tree(get_saves_directory());
    const std::string file_name = append_timestamp(client_.get_snapshot().scene_name).append(save_extension);
    write_world(get_saves_directory() / file_name, OverwritePolicy::keep_existing);
}

void DocumentManager::resolve_recovery(bool should_restore) {
    for (const Path& path : should_restore ? recoverable_saves_ : std::vector<Path>()) {
        playback_.pause_engines(engines_);
        client_.open_scene(path);
    }
    recoverable_saves_.clear();
    autosaves_.dismiss_recovery();
}

void DocumentManager::show_save_dialog(const std::string& title, std::string_view extension, WriteFunction write) {
    if (dialog_) {
        return;
    }
    create_directory_tree(directory_);
    const Path initial_path = (directory_ / client_.get_snapshot().scene_name).concat(extension);
    dialog_ = std::make_unique<FileDialog>(FileDialog::Request{title, initial_path, make_glob(extension), true});
    // The dialog confirms overwriting only for the exact path that it returns, not for one with an added extension.
    on_path_selected_ = [=, this](const Path& path) {
        get_extension(path) == extension ? (this->*write)(path, OverwritePolicy::replace)
                                         : (this->*write)(Path(path).concat(extension), OverwritePolicy::keep_existing);
    };
}

void DocumentManager::write_world(const Path& path, OverwritePolicy policy) {
    const auto scene =
        request_scene_with_view([](Workspace& workspace) { return workspace.get_timeline().capture_snapshot_scene(); });
    jobs_.start_job([=](JobQueue::Progress&) {
        AtomicFile file(path);
        write_save(scene.get(), file);
        return file.commit(policy);
    });
}

void DocumentManager::write_scene(const Path& path, OverwritePolicy policy) {
    const auto scene =
        request_scene_with_view([](Workspace& workspace) { return workspace.get_timeline().get_replay_scene(); });
    jobs_.start_job([=, &engines = engines_](JobQueue::Progress&) {
        return motes::export_scene(scene.get(), path, engines, policy);
    });
}

void DocumentManager::write_stats(const Path& path, OverwritePolicy policy) {
    const RangeReplay replay(client_.get_thread(), playback_.get_export_range());
    jobs_.start_job([=](JobQueue::Progress& progress) {
        AtomicFile file(path);
        const auto write_row = [&](Tick tick, const Stats& stats) { file.write(format_csv_row(tick, stats)); };
        Simulation simulation = replay.create_simulation(progress);
        file.write(format_csv_header(simulation.get_engine().get_stat_names()));
        write_row(simulation.get_tick(), simulation.get_engine().get_stats());
        return replay.create_batch_runner(simulation, progress, write_row).run_to_end() ? file.commit(policy) : Path();
    });
}

std::shared_future<Scene> DocumentManager::request_scene_with_view(Scene (*get_scene)(Workspace&)) {
    const bool is_default_view = viewport_.view == client_.get_snapshot().scene_view;
    return client_.get_thread().submit_command([=, request = viewport_.get_request()](Workspace& workspace) {
        Scene scene = get_scene(workspace);
        scene.camera = request.camera;
        if (!is_default_view) {
            scene.select_view(request.view);
        }
        return scene;
    });
}

std::shared_future<std::vector<UnsavedWorld>> DocumentManager::request_unsaved_worlds() {
    return client_.get_thread().submit_command(&Workspace::take_unsaved_worlds,
                                               SimulationThread::CommandTiming::during_seek);
}

} // namespace motes
