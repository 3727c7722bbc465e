#include "gui/panels/panels.hpp"
#include "gui/panels/widgets.hpp"

namespace motes {
namespace {

using namespace widgets;

/// If there are more stats than this, stats with the value 0 are hidden.
constexpr std::size_t max_stat_count = 12;

void draw_labeled_value(const std::string& name, const std::string& value_text) {
    draw_dim_text(name);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(value_text.c_str()).x);
    draw_text(value_text);
}

std::string format_memory_estimate(const Snapshot& snapshot, const Setting& parameter, const std::string& input_text) {
    try {
        const ValueMap values =
            merge_values(snapshot.parameters, {{parameter.name, parameter.parse_value(input_text)}});
        return format_text("Needs {} of memory; {} is free.",
                           format_byte_count(snapshot.engine->estimate_memory(values)),
                           format_byte_count(snapshot.free_bytes));
    } catch (const InputError& error) {
        return format_title(error.what());
    }
}

} // namespace

void draw_scene_selectors(SimulationClient& client, const EngineList& engines, const std::vector<Scene>& scenes,
                          std::string& view) {
    const Snapshot& snapshot = client.get_snapshot();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em_to_pixels(0.22F), ImGui::GetStyle().FramePadding.y});
    for (const EngineDescriptor& engine : engines) {
        if (draw_button(format_title(engine.name), 0, &engine == snapshot.engine)) {
            client.switch_engine(engine.name);
        }
        ImGui::SameLine();
    }
    ImGui::PopStyleVar();
    ImGui::NewLine();

    draw_row_label("Scene");
    draw_drop_down("Scene", snapshot.scene_name, [&] {
        for (const Scene& scene : scenes) {
            if (scene.engine == snapshot.engine &&
                draw_option(scene.name, scene.name == snapshot.scene_name, scene.about)) {
                client.open_scene(scene.name);
            }
        }
    });
    edit_choice("View", snapshot.engine->views, view);
}

void draw_playback_controls(SimulationClient& client, Playback& playback) {
    bool& is_paused = playback.get_state().is_paused;
    draw_button_row(
        {{is_paused ? "▶ Play###run" : "Pause###run", [&] { toggle_flag(is_paused); }, "Key: Space", 0, is_paused},
         {"Step", [&] { playback.step_forward(); }, "One tick.", '.'},
         {"Reset", [&] { client.reset_scene(); }, "Starts the scene again, with the parameters as they are.", 'r'}});
    edit_number({.name = "speed",
                 .min = Playback::min_speed,
                 .max = Playback::max_speed,
                 .unit = "times",
                 .help = "How fast time runs, in videos too.",
                 .is_logarithmic = true},
                playback.get_state().speed);
}

void draw_capture_controls(CaptureManager& captures, Preferences& preferences, bool& is_options_open) {
    const bool is_recording = captures.is_recording();
    draw_button_row(
        {{is_recording ? "■ Stop###record" : "● Record###record", [&] { captures.toggle_recording(); },
          "A video of the view, without the panel.\nKey: F9", 0, is_recording, alert_color},
         {"Picture", [&] { captures.save_screenshot(); }, "A PNG of the view, without the panel.\nKey: F12"},
         {is_options_open ? "Options ▴###options" : "Options ▾###options", [&] { toggle_flag(is_options_open); }}});
    ImGui::BeginDisabled(is_recording);
    ImGui::PushID("options");
    for (const Setting& setting : Preferences::get_settings()) {
        const bool is_side = setting.name == "width" || setting.name == "height";
        const bool is_visible = is_options_open && (!is_side || preferences.get_capture_size().name == "custom");
        if (Value value = preferences.get_value(setting.name); is_visible && edit_setting(setting, value)) {
            preferences.set_value(setting.name, value);
        }
    }
    ImGui::PopID();
    ImGui::EndDisabled();
}

void draw_file_buttons(DocumentManager& documents, bool& is_gallery_open) {
    draw_button_row({{"Gallery", [&] { toggle_flag(is_gallery_open); },
                      "Your saves, the autosaves and the bundled scenes.", 'g', is_gallery_open},
                     {"Open…", [&] { documents.show_open_dialog(); },
                      "A save, scene, board or picture. Files can also be dropped on the window.\nKey: Ctrl+O"},
                     {"Save ▾", [] { ImGui::OpenPopup("save"); }}});
    if (ImGui::BeginPopup("save")) {
        void (DocumentManager::*command)() = nullptr;
        const auto draw_menu_item = [&](const char* label, const char* key, decltype(command) method) {
            command = ImGui::MenuItem(label, key) ? method : command;
            record_widget(label);
        };
        draw_menu_item("Save to the gallery", "Ctrl+S", &DocumentManager::save_to_gallery);
        draw_menu_item("Save as…", nullptr, &DocumentManager::save_as);
        draw_menu_item("Export as a scene…", "Ctrl+E", &DocumentManager::export_scene);
        draw_menu_item("Export the stats as CSV…", nullptr, &DocumentManager::export_stats);
        ImGui::EndPopup();
        if (command != nullptr) {
            (documents.*command)();
        }
    }
}

void draw_parameters(SimulationClient& client, NotificationQueue& notifications, PanelState& state) {
    const Snapshot& snapshot = client.get_snapshot();
    for (const Setting& parameter : snapshot.engine->parameters) {
        const ValuePreview preview = std::bind_front(format_memory_estimate, std::cref(snapshot), std::cref(parameter));
        notifications.run_and_report_errors([&] {
            Value value = snapshot.parameters.at(parameter.name);
            if (parameter.type == Setting::Type::name_list
                    ? edit_names(parameter, value, state.pending_text[parameter.name], preview)
                    : edit_setting(parameter, value, parameter.requires_rebuild ? preview : nullptr)) {
                client.set_parameter(parameter.name, value);
            }
        });
    }
    if (std::ranges::any_of(snapshot.engine->parameters, &Setting::requires_rebuild)) {
        draw_labeled_value("Memory", format_byte_count(snapshot.engine->estimate_memory(snapshot.parameters)));
    }
}

void draw_stats(const Snapshot& snapshot, std::string& plotted_stat) {
    for (std::size_t index = 0; index < snapshot.stats.size(); ++index) {
        if (snapshot.stats[index] == 0 && snapshot.stats.size() > max_stat_count) {
            continue;
        }
        ImGui::PushID(static_cast<int>(index));
        const ImVec2 top_left = ImGui::GetCursorScreenPos();
        if (draw_option("", index == find_index(snapshot.stat_names, plotted_stat),
                        "Click to draw it on the timeline.")) {
            plotted_stat = snapshot.stat_names[index];
        }
        ImGui::PopID();
        if (ImGui::IsItemVisible()) {
            draw_plot(snapshot, index, {top_left.x + em_to_pixels(label_width_em), top_left.y},
                      {top_left.x + em_to_pixels(13), top_left.y + em_to_pixels(1)}, ImGui::GetColorU32(accent_color));
        }
        ImGui::SetCursorScreenPos(top_left);
        draw_labeled_value(format_title(snapshot.stat_names[index]), format_stat(snapshot.stats[index]));
    }
}

void draw_device_status(SimulationClient& client) {
    const Snapshot& snapshot = client.get_snapshot();
    ImGui::Separator();
    draw_labeled_value(format_text("Tick {}", snapshot.tick), format_text("{:.0f} ticks/s", snapshot.ticks_per_second));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    draw_drop_down("Device", snapshot.device_description, [&] {
        for (const DeviceChoice choice : {DeviceChoice::automatic, DeviceChoice::cpu, DeviceChoice::cuda}) {
            if (draw_option(device_choice_names[std::to_underlying(choice)], choice == snapshot.device_choice)) {
                client.get_thread().post_command(
                    [choice](Workspace& workspace) { workspace.set_device_choice(choice); });
            }
        }
    });
    draw_tooltip("Where the world runs. It goes on exactly, wherever that is.");
}

} // namespace motes
