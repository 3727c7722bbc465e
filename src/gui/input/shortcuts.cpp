#include "gui/input/shortcuts.hpp"

#include "gui/panels/widgets.hpp"

namespace motes {
namespace {

using namespace widgets;

void adjust_brush_radius(Toolbox& toolbox, double sign) {
    double& radius = toolbox.get_brush(toolbox.get_selected_tool()).radius;
    radius = std::clamp(radius + sign * std::max(1.0, std::round(radius / 5)), 0.0, Brush::max_radius);
}

void adjust_text_size(Preferences& preferences, double delta_percent) {
    const Setting& setting = find_by_name(Preferences::get_settings(), "option", "text_size");
    const double current_percent = std::get<double>(preferences.get_value(setting.name));
    preferences.set_value(setting.name, std::clamp(current_percent + delta_percent, setting.min, setting.max));
}

void select_next_view(const NameList& views, std::string& view) {
    view = views[(std::ranges::find(views, view) - views.begin() + 1) % views.size()];
}

void handle_engine_key(SDL_Keycode key, SimulationClient& client, Toolbox& toolbox) {
    const Snapshot& snapshot = client.get_snapshot();
    for (const Setting& parameter : snapshot.engine->parameters) {
        if (parameter.shortcut == key) {
            client.set_parameter(parameter.name, !std::get<bool>(snapshot.parameters.at(parameter.name)));
        }
    }
    SDL_Keycode digit = SDLK_1;
    for (const Tool& tool : snapshot.tools) {
        if (tool.gesture == Tool::Gesture::button && tool.shortcut == key) {
            client.apply_action({.tool = tool.name});
        } else if (tool.is_selectable() && digit++ == key && key <= SDLK_9) {
            toolbox.select_tool(tool);
        }
    }
}

} // namespace

ShortcutTable::ShortcutTable(Session& session, Window& window) : session_(session) {
    Playback& playback = session.playback;
    shortcuts_ = {
        {SDLK_SPACE, "Pause or play", [&] { toggle_flag(playback.get_state().is_paused); }},
        {SDLK_PERIOD, "One tick", [&] { playback.step_forward(); }, true},
        {SDLK_r, "Reset the scene", [&] { session.client.reset_scene(); }},
        {SDLK_COMMA, "One tick back", [&] { playback.step_back(); }, true},
        {SDLK_z, "Undo", [&] { session.client.undo(); }, true, true},
        {SDLK_y, "Redo", [&] { session.client.redo(); }, true, true},
        {SDLK_g, "The gallery", [&] { toggle_flag(session.panels.is_gallery_open); }},
        {SDLK_o, "Open a file", [&] { session.documents.show_open_dialog(); }, false, true},
        {SDLK_s, "Save to the gallery", [&] { session.documents.save_to_gallery(); }, false, true},
        {SDLK_e, "Export as a scene", [&] { session.documents.export_scene(); }, false, true},
        {SDLK_c, "Copy a board as text", [&] { session.text_transfer.copy_selection(false); }, false, true},
        {SDLK_x, "Cut", [&] { session.text_transfer.copy_selection(true); }, false, true},
        {SDLK_v, "Paste a board at the pointer", [&] { session.text_transfer.paste_clipboard(); }, false, true},
        {SDLK_MINUS, "Slower", [&] { playback.scale_speed(0.5); }},
        {SDLK_EQUALS, "Faster", [&] { playback.scale_speed(2); }},
        {SDLK_LEFTBRACKET, "Smaller brush", [&] { adjust_brush_radius(session.toolbox, -1); }, true},
        {SDLK_RIGHTBRACKET, "Larger brush", [&] { adjust_brush_radius(session.toolbox, 1); }, true},
        {SDLK_i, "Pick the material under the pointer",
         [&] { session.toolbox.pick_tool(session.viewport.pointer_position); }},
        {SDLK_v, "Next view", [&] { select_next_view(session.snapshot.engine->views, session.viewport.view); }},
        {SDLK_HOME, "Show the whole world", [&] { session.viewport.camera = {}; }},
        {SDLK_MINUS, "Smaller text", [&] { adjust_text_size(session.preferences, -10); }, false, true},
        {SDLK_EQUALS, "Larger text", [&] { adjust_text_size(session.preferences, 10); }, false, true},
        {SDLK_F1, "This help", [&] { toggle_flag(session.panels.is_help_visible); }},
        {SDLK_F2, "Hide or show the panel", [&] { toggle_flag(session.panels.is_panel_visible); }},
        {SDLK_F8, "Make a video of the last ten seconds",
         [&] { session.captures.export_video(playback.get_recent_range(10), playback.get_target_tick_rate()); }},
        {SDLK_F9, "Start or stop a video", [&] { session.captures.toggle_recording(); }},
        {SDLK_F11, "Full screen", [&] { window.toggle_full_screen(); }},
        {SDLK_F12, "Save a picture", [&] { session.captures.save_screenshot(); }},
        {SDLK_ESCAPE, "Close help and messages; cancel a seek", [&] {
             session.panels.is_help_visible = session.panels.is_gallery_open = false;
             playback.cancel_seek();
             session.notifications.dismiss_all();
         }}};
}

void ShortcutTable::handle_key(const KeyPress& press) {
    if (!session_.documents.get_recoverable_saves().empty()) {
        if (press.key == SDLK_RETURN || press.key == SDLK_ESCAPE) {
            session_.documents.resolve_recovery(press.key == SDLK_RETURN);
        }
        return;
    }
    if (press.key == SDLK_ESCAPE && Window::close_popups()) {
        return;
    }
    const SDL_Keycode key = press.has_control && press.has_shift && press.key == SDLK_z ? SDLK_y : press.key;
    for (const Shortcut& shortcut : shortcuts_) {
        if (shortcut.key == key && shortcut.needs_control == press.has_control &&
            (!press.is_repeat || shortcut.allows_repeat)) {
            shortcut.handler();
        }
    }
    if (!press.is_repeat && !press.has_control) {
        handle_engine_key(key, session_.client, session_.toolbox);
    }
}

HelpRows ShortcutTable::list_controls() const {
    HelpRows rows{{"Click, drag", "Use the tool"},
                  {"Right-drag", session_.viewport.geometry.get_ground_height ? "Orbit; with Shift, pan" : "Pan"},
                  {"Wheel", "Zoom about the pointer"},
                  {"Drop a file", "Open a save, scene, board or picture"},
                  {"1 to 9", "Choose a tool"}};
    for (const Setting& parameter : session_.snapshot.engine->parameters) {
        if (parameter.shortcut != 0) {
            rows.emplace_back(SDL_GetKeyName(parameter.shortcut),
                              format_title(parameter.name, parameter.label) + " on or off");
        }
    }
    for (const Tool& tool : session_.snapshot.tools) {
        if (tool.shortcut != 0) {
            rows.emplace_back(SDL_GetKeyName(tool.shortcut), format_title(tool.name, tool.label));
        }
    }
    for (const Shortcut& shortcut : shortcuts_) {
        rows.emplace_back(std::string(shortcut.needs_control ? "Ctrl+" : "") + SDL_GetKeyName(shortcut.key),
                          shortcut.help);
    }
    return rows;
}

} // namespace motes
