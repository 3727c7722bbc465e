#pragma once

#include "gui/panels/panels.hpp"

namespace motes {

/// Owns and connects the components that hold the window's state. Only the event loop and the shortcut table take the
/// whole Session. Declaration order matters: each member uses the preceding members until it is destroyed.
struct Session {
    Session(const EngineList& engines, Workspace workspace, RendererType renderer_type, const Path& capture_directory)
        : client(std::move(workspace), renderer_type, notifications, [this] { return get_controls(); }),
          captures(capture_directory, client, viewport, jobs, preferences),
          documents(engines, client, playback, viewport, jobs, notifications) {}

    Controls get_controls() {
        // The simulation stays paused during an engine switch, so that neither world runs with the other's controls.
        return {.view_request = {viewport.view, viewport.camera, viewport.area.size, 0, viewport.preview},
                .recording_camera = client.has_snapshot() ? captures.get_view_request().camera : Camera(),
                .pointer_position = viewport.pointer_position,
                .is_paused = playback.get_state().is_paused || client.is_switching_engine(),
                .speed = playback.get_state().speed};
    }

    /// Updates the components after `snapshot` has replaced `previous`.
    void handle_snapshot(const Snapshot& previous) {
        playback.clear_completed_seek();
        if (snapshot.world_generation == previous.world_generation) {
            // The timeline plots any stat that an edit has just added.
            for (const std::string& name : snapshot.stat_names) {
                panels.plotted_stat = std::ranges::contains(previous.stat_names, name) ? panels.plotted_stat : name;
            }
            return;
        }
        viewport.view = snapshot.scene_view;
        viewport.camera = snapshot.scene_camera;
        toolbox.palette_group = snapshot.tools.front().group;
        if (client.get_controlled_engine() == snapshot.engine->name) {
            toolbox.select_tool(toolbox.get_selected_tool());
        }
        panels.plotted_stat.clear();
        playback.marked_range.reset();
        notifications.is_hint_visible = true;
    }

    NotificationQueue notifications;
    Preferences preferences{notifications};
    SimulationClient client;
    const Snapshot& snapshot = client.get_snapshot();
    Viewport viewport{snapshot.frame.geometry};
    Playback playback{client};
    Toolbox toolbox{client};
    PanelState panels;
    JobQueue jobs{notifications};
    CaptureManager captures;
    TextTransfer text_transfer{client, viewport, captures, notifications};
    DocumentManager documents;
};

} // namespace motes
