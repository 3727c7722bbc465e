#pragma once

// Each function takes only the components that it uses. A function whose command throws leaves ImGui's stacks balanced.

#include "gui/document_manager.hpp"
#include "gui/text_transfer.hpp"
#include "gui/toolbox.hpp"

namespace motes {

/// The state that only affects what the panels display.
struct PanelState {
    std::string plotted_stat; ///< The stat plotted on the timeline. An empty name selects the first stat.
    std::map<std::string, std::string> pending_text; ///< Uncommitted text input, by parameter name.
    bool is_help_visible = false;
    bool is_panel_visible = true;
    bool is_capture_options_open = false;
    bool is_gallery_open = false;
};

/// Pairs of a key or gesture and its description.
using HelpRows = std::vector<std::pair<std::string, std::string>>;

// The sections of the control panel, from top to bottom.
void draw_scene_selectors(SimulationClient& client, const EngineList& engines, const std::vector<Scene>& scenes,
                          std::string& view);
void draw_playback_controls(SimulationClient& client, Playback& playback);
void draw_capture_controls(CaptureManager& captures, Preferences& preferences, bool& is_options_open);
void draw_file_buttons(DocumentManager& documents, bool& is_gallery_open);
void draw_tool_selectors(SimulationClient& client, Toolbox& toolbox);
void draw_text_buttons(const Snapshot& snapshot, TextTransfer& text_transfer);
void draw_brush_settings(const Snapshot& snapshot, Toolbox& toolbox);
void draw_parameters(SimulationClient& client, NotificationQueue& notifications, PanelState& state);
void draw_stats(const Snapshot& snapshot, std::string& plotted_stat);
void draw_device_status(SimulationClient& client);

// The parts of the timeline bar, from left to right.
void draw_timeline(SimulationClient& client, Playback& playback, const std::string& plotted_stat);
void draw_export_controls(const Snapshot& snapshot, Playback& playback, CaptureManager& captures, JobQueue& jobs);

// Overlays on the view. They take no mouse input and do not appear in captures.
void draw_capture_outline(const Viewport& viewport, const CaptureManager& captures);
void draw_status(const ViewArea& area, const Snapshot& snapshot, const CaptureManager& captures, JobQueue& jobs,
                 bool is_paused);
void draw_messages(const ViewArea& area, const Snapshot& snapshot, NotificationQueue& notifications);
void draw_help(const ViewArea& area, const HelpRows& rows);

} // namespace motes
