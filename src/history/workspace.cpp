#include "history/workspace.hpp"

#include "base/error.hpp"
#include "storage/image_extensions.hpp"
#include "storage/scene_loader.hpp"

#include <algorithm>
#include <utility>

namespace motes {

Workspace::Workspace(const EngineList& engines, DeviceSelector device_selector, Scene initial_scene,
                     std::size_t history_bytes)
    : engines_(&engines), device_selector_(std::make_unique<DeviceSelector>(std::move(device_selector))),
      keyframe_cache_(std::make_unique<KeyframeCache>(history_bytes)) {
    open_scene(std::move(initial_scene));
}

void Workspace::open_scene(Scene scene) {
    const std::string engine = scene.engine->name;
    if (const auto it = worlds_.find(engine); it != worlds_.end()) {
        replace_scene(it->second, std::move(scene), false);
    } else {
        worlds_.emplace(engine, World{{std::move(scene), *device_selector_, *keyframe_cache_}, ++last_autosave_id_});
    }
    active_world_ = &worlds_.at(engine);
    ++world_generation_;
}

void Workspace::open_file(const std::string& argument, const std::string& name) {
    // Unsupported image formats also go to the decoder, whose error message names the format.
    if (!is_image_extension(get_extension(argument))) {
        Scene scene = load_scene(argument, *engines_);
        scene.name = name.empty() ? scene.name : name;
        open_scene(std::move(scene));
    } else if (!std::ranges::contains(get_simulation().get_tools(), "picture", &Tool::name)) {
        throw InputError("engine " + quote_text(get_simulation().get_scene().engine->name) +
                         " does not accept images; select another engine first");
    } else {
        const std::string file = read_file(argument, max_image_file_bytes);
        apply_action({.tool = "picture",
                      .values = {{"file", with_error_context(argument, [&] { return decode_image(file); })}}});
    }
}

void Workspace::switch_engine(const std::string& engine) {
    if (const auto it = worlds_.find(engine); it == worlds_.end()) {
        open_scene(load_scene(engine, *engines_));
    } else if (active_world_ != &it->second) {
        active_world_ = &it->second;
        ++world_generation_;
    }
}

void Workspace::reset_world() {
    replace_scene(*active_world_, get_timeline().get_reset_scene(), true);
}

void Workspace::apply_action(Action action, std::uint64_t gesture_id) {
    const EngineDescriptor& engine = *get_simulation().get_scene().engine;
    validate_action(action, engine, get_simulation().get_tools());
    if (!action.tool.empty()) {
        const Edit edit = get_simulation().get_engine().resolve_edit(action);
        if (edit.recorded_action) {
            record_action(*edit.recorded_action, gesture_id);
        }
        if (!edit.display_actions.empty()) {
            get_timeline().change_display({}, edit.display_actions);
        }
        return;
    }
    const ValueMap display_options = extract_display_options(action.values, engine);
    const auto resets_state = [&](const Setting& param) {
        return param.resets_state && action.values.contains(param.name);
    };
    if (std::ranges::any_of(engine.parameters, resets_state)) {
        // The change is applied as a reset, so that the scene's own actions also run in the new world.
        Scene scene = get_timeline().get_reset_scene();
        scene.set_parameters(action.values);
        replace_scene(*active_world_, std::move(scene), true);
        ++world_generation_;
    } else if (!action.values.empty()) {
        record_action(action, gesture_id);
    }
    if (!display_options.empty()) {
        get_timeline().change_display(display_options, {});
    }
}

void Workspace::record_action(const Action& action, std::uint64_t gesture_id) {
    const bool creates_branch = get_timeline().has_later_edits();
    if (creates_branch) {
        queue_autosave(*active_world_);
    }
    get_timeline().apply_action(action, gesture_id);
    if (creates_branch) {
        active_world_->autosave_id = ++last_autosave_id_; // The old branch keeps its autosave.
        warning_ = "This edit starts a new branch without your later edits. Ctrl+Z returns to them";
    }
}

std::string Workspace::take_warning() {
    const std::string device_warning = device_selector_->take_warning();
    return device_warning.empty() ? std::exchange(warning_, {}) : device_warning;
}

void Workspace::undo() {
    track_world_change(*active_world_, [&] { get_timeline().undo(); });
}

void Workspace::redo() {
    track_world_change(*active_world_, [&] { get_timeline().redo(); });
}

void Workspace::set_device_choice(DeviceChoice choice) {
    const DeviceChoice previous_choice = device_selector_->get_choice();
    device_selector_->set_choice(choice);
    try {
        get_timeline().change_device(true);
    } catch (const InputError&) {
        device_selector_->set_choice(previous_choice);
        throw;
    }
}

void Workspace::move_to_cpu() {
    device_selector_->disable_gpu();
    for (auto& [engine, world] : worlds_) {
        if (!world.timeline.get_simulation().get_device().is_cpu()) {
            world.timeline.change_device(false);
        }
    }
}

bool Workspace::has_unsaved_changes() const {
    return !unsaved_worlds_.empty() ||
           std::ranges::any_of(worlds_, [](const auto& entry) { return entry.second.timeline.has_unsaved_changes(); });
}

std::vector<UnsavedWorld> Workspace::take_unsaved_worlds() {
    for (auto& [engine, world] : worlds_) {
        queue_autosave(world);
    }
    return std::exchange(unsaved_worlds_, {});
}

void Workspace::replace_scene(World& world, Scene scene, bool should_keep_display_options) {
    queue_autosave(world);
    track_world_change(world, [&] { world.timeline.replace_scene(std::move(scene), should_keep_display_options); });
}

void Workspace::track_world_change(World& world, const std::function<void()>& change) {
    const Scene* previous_scene = &world.timeline.get_start_scene();
    const std::string previous_name = previous_scene->name;
    change();
    if (&world.timeline.get_start_scene() != previous_scene) {
        world.autosave_id = ++last_autosave_id_;
        world_generation_ += world.timeline.get_start_scene().name == previous_name ? 0 : 1;
    }
}

void Workspace::queue_autosave(World& world) {
    if (world.timeline.has_unsaved_changes()) {
        unsaved_worlds_.push_back({world.autosave_id, world.timeline.capture_snapshot_scene()});
        world.timeline.mark_saved();
    }
}

} // namespace motes
