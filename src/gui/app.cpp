#include "gui/app.hpp"

#include "gui/display_connection.hpp"
#include "gui/input/mouse_controller.hpp"
#include "gui/input/shortcuts.hpp"
#include "gui/panels/gallery.hpp"
#include "gui/state_report.hpp"
#include "render/renderer.hpp"
#include "scene/scene_catalog.hpp"

namespace motes {
namespace {

/// Number of frames drawn after any event, because ImGui needs several frames to converge on a layout.
constexpr int layout_frame_count = 3;

/// Poll interval without events, when only a text cursor, an expiring notification or a job can change the window.
constexpr int idle_timeout_milliseconds = 250;

/// Minimum frame durations. Software rendering takes CPU time from the simulation, so its frame rate is lower.
constexpr double software_frame_seconds = 1.0 / 30;
constexpr double hardware_frame_seconds = 1.0 / 240;

class App {
public:
    App(const EngineList& engines, Workspace workspace, const WindowOutputPaths& output_paths)
        : engines_(engines), session_(engines, std::move(workspace), renderer_type_, output_paths.capture_directory) {
        if (!output_paths.frame_log.empty()) {
            // Append mode never overwrites data, and the log can be read while the window is open.
            frame_log_.open(output_paths.frame_log, std::ios::app);
            if (!frame_log_) {
                throw InputError("--frame-log: cannot write " +
                                 escape_control_characters(output_paths.frame_log.string()));
            }
        }
    }

    void run_event_loop() {
        try {
            process_events();
        } catch (const DisplayLost&) {
            session_.notifications.post_notification({"the connection to the display was lost", true});
            session_.notifications.run_and_report_errors([&] { finish_work(); });
            std::_Exit(EXIT_FAILURE); // The destructors would use the display.
        }
        finish_work();
    }

private:
    /// Stops any recording, writes the autosaves and waits for all jobs. Throws if an autosave cannot be written.
    void finish_work() {
        session_.captures.stop_video();
        try {
            session_.documents.write_final_autosave();
        } catch (const std::exception&) {
            session_.jobs.wait_for_all();
            throw;
        }
        session_.jobs.wait_for_all();
    }

    void process_events() {
        while (wait_for_events()) {
            const Clock::time_point start_time = Clock::now();
            session_.captures.stop_failed_recording();
            session_.jobs.remove_finished_jobs();
            session_.notifications.run_and_report_errors([&] { session_.documents.poll_dialog_and_autosave(); });
            if (pending_frame_count_ > 0) {
                draw_frame();
                const bool is_software = renderer_type_ == RendererType::software;
                std::this_thread::sleep_until(
                    start_time + to_duration(is_software ? software_frame_seconds : hardware_frame_seconds));
            }
        }
        window_.hide(); // Pending videos and autosaves may delay the exit.
    }

    /// Returns false when the window is closed.
    bool wait_for_events() {
        SDL_Event event;
        const bool is_animating = ImGui::GetIO().WantTextInput || session_.jobs.is_busy() || panels_.is_gallery_open ||
                                  !session_.notifications.get_active().empty();
        const bool should_poll = is_animating || session_.documents.has_pending_work();
        const auto wait_for_event = [&] {
            return should_poll ? SDL_WaitEventTimeout(&event, idle_timeout_milliseconds) : SDL_WaitEvent(&event);
        };
        for (int has_event = pending_frame_count_ > 0 ? SDL_PollEvent(&event) : wait_for_event(); has_event != 0;
             has_event = SDL_PollEvent(&event)) {
            if (event.type == SDL_QUIT) {
                return false;
            }
            pending_frame_count_ = layout_frame_count;
            Window::forward_to_imgui(event);
            state_report_.count_barrier(event);
            session_.notifications.run_and_report_errors([&] { handle_event(event); });
            if (needs_own_frame(event)) {
                break;
            }
        }
        pending_frame_count_ = is_animating ? std::max(pending_frame_count_, 1) : pending_frame_count_;
        return true;
    }

    /// ImGui samples input once per frame, so it would miss a press and release within one frame. Also, whether a click
    /// has focused a text field is known only after a frame.
    bool needs_own_frame(const SDL_Event& event) const {
        const bool is_button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        const bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        return is_button || (is_key && is_typing_ && event.key.repeat == 0);
    }

    void handle_event(const SDL_Event& event) {
        // A dropped file needs no snapshot, so it is opened even during startup. The receiver owns the string.
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
            const std::unique_ptr<char, void (*)(void*)> text(event.drop.file, SDL_free);
            if (event.type == SDL_DROPFILE) {
                session_.client.open_scene(text.get());
            }
        }
        if (!session_.client.has_snapshot()) {
            return;
        }
        switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_TEXTINPUT:
            if (const std::optional<KeyPress> key = is_typing_ ? std::nullopt : keyboard_.translate_event(event)) {
                if (!mouse_.is_dragging()) {
                    session_.client.begin_gesture();
                }
                shortcuts_.handle_key(*key);
            }
            break;
        case SDL_MOUSEMOTION:
            is_mouse_in_window_ = true;
            mouse_.set_position(area_.from_points({event.motion.x, event.motion.y}));
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP: handle_button(event.button); break;
        case SDL_MOUSEWHEEL:
            if (is_mouse_over_view()) {
                mouse_.zoom_camera(event.wheel.preciseY);
            }
            break;
        case SDL_WINDOWEVENT:
            is_mouse_in_window_ = is_mouse_in_window_ && event.window.event != SDL_WINDOWEVENT_LEAVE;
            break;
        default: break;
        }
    }

    void handle_button(const SDL_MouseButtonEvent& button) {
        mouse_.set_position(area_.from_points({button.x, button.y}));
        const bool is_pressed = button.state == SDL_PRESSED;
        if (is_pressed && button.button == SDL_BUTTON_LEFT) {
            session_.client.begin_gesture();
        }
        if (button.button != SDL_BUTTON_LEFT) {
            const bool should_pan = button.button == SDL_BUTTON_MIDDLE || (SDL_GetModState() & KMOD_SHIFT) != 0;
            const auto move = should_pan ? &ViewTransform::pan_camera : &ViewTransform::rotate_camera;
            mouse_.set_camera_move(is_pressed && is_mouse_over_view() ? move : nullptr);
        } else if (!is_pressed) {
            mouse_.end_drag();
        } else if (panels_.is_help_visible) {
            panels_.is_help_visible = false;
        } else if (is_mouse_over_view()) {
            mouse_.begin_drag();
        }
    }

    bool is_mouse_over_view() const { return area_.contains(mouse_.get_position()) && !is_view_covered_; }

    bool receive_snapshot() {
        const std::optional<Snapshot> previous = session_.client.receive_snapshot();
        if (previous) {
            session_.handle_snapshot(*previous);
            if (previous->world_generation != snapshot_.world_generation) {
                mouse_.cancel_drag();
            }
        }
        return previous.has_value();
    }

    void draw_frame() {
        --pending_frame_count_;
        const bool has_new_frame = receive_snapshot();
        window_.begin_frame(session_.preferences.get_text_scale());
        update_layout();
        const bool is_pointing =
            mouse_.is_dragging() || (is_mouse_in_window_ && is_mouse_over_view() && !ImGui::IsAnyItemActive());
        if (session_.client.has_snapshot()) {
            draw_controls(is_pointing);
            draw_view(has_new_frame);
            window_.set_title(format_text("{}{}{} - Motes", snapshot_.scene_name,
                                          session_.playback.get_state().is_paused ? ", paused" : "",
                                          session_.captures.is_recording() ? ", recording" : ""));
            session_.viewport.pointer_position =
                is_pointing ? std::optional(mouse_.get_world_position()) : std::nullopt;
            session_.viewport.preview = mouse_.get_preview_action();
        }
        session_.client.send_controls();
        window_.end_frame();
        state_report_.write_report(session_.client, session_.playback, area_);
        if (has_new_frame && frame_log_.is_open()) {
            frame_log_ << format_text("{:.4f},{},{}\n", get_elapsed_seconds({}), snapshot_.tick,
                                      snapshot_.completed_command_count)
                       << std::flush;
        }
    }

    void update_layout() {
        const Size window_size = window_.get_size();
        area_.pixels_per_point = window_.get_pixels_per_point();
        // The extents of the panel and the timeline bar, in points.
        panel_width_ = panels_.is_panel_visible ? std::round(em_to_pixels(20.5F)) : 0;
        timeline_height_ = panels_.is_panel_visible ? std::round(em_to_pixels(2.65F)) : 0;
        area_.left = static_cast<int>(panel_width_ * area_.pixels_per_point);
        view_bottom_pixels_ = static_cast<int>(timeline_height_ * area_.pixels_per_point);
        area_.size = {std::max(1, window_size.width - area_.left),
                      std::max(1, window_size.height - view_bottom_pixels_)};
    }

    void draw_panels() {
        constexpr ImGuiWindowFlags flags =
            ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus;
        const ImVec2 display_size = ImGui::GetIO().DisplaySize;
        SimulationClient& client = session_.client;
        const auto report_errors = std::bind_front(&NotificationQueue::run_and_report_errors, &session_.notifications);
        widgets::begin_fixed_window("panel", {0, 0}, {panel_width_, display_size.y}, flags);
        ImGui::BeginChild("controls", {0, -em_to_pixels(3.3F)});
        draw_scene_selectors(client, engines_, scenes_, session_.viewport.view);
        draw_playback_controls(client, session_.playback);
        report_errors(
            [&] { draw_capture_controls(session_.captures, session_.preferences, panels_.is_capture_options_open); });
        report_errors([&] { draw_file_buttons(session_.documents, panels_.is_gallery_open); });
        if (widgets::draw_section_header("Tools")) {
            draw_tool_selectors(client, session_.toolbox);
            report_errors([&] { draw_text_buttons(snapshot_, session_.text_transfer); });
            draw_brush_settings(snapshot_, session_.toolbox);
        }
        if (widgets::draw_section_header("Parameters")) {
            draw_parameters(client, session_.notifications, panels_);
        }
        if (widgets::draw_section_header("Stats")) {
            draw_stats(snapshot_, panels_.plotted_stat);
        }
        ImGui::EndChild();
        draw_device_status(client);
        ImGui::End();

        widgets::begin_fixed_window("timeline", {panel_width_, display_size.y - timeline_height_}, display_size,
                                    flags | ImGuiWindowFlags_NoScrollWithMouse);
        draw_timeline(client, session_.playback, panels_.plotted_stat);
        report_errors([&] { draw_export_controls(snapshot_, session_.playback, session_.captures, session_.jobs); });
        ImGui::End();
    }

    void draw_controls(bool is_pointing) {
        if (panels_.is_panel_visible) {
            draw_panels();
        }
        gallery_.draw_items(area_, session_.client, panels_.is_gallery_open);
        draw_recovery_dialog(session_.documents);
        is_view_covered_ = panels_.is_gallery_open || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
        is_typing_ = ImGui::IsAnyItemActive();

        ImDrawList& draw_list = *ImGui::GetBackgroundDrawList();
        draw_list.PushClipRect(area_.to_points(Vec2(0.0)), area_.to_points(area_.size.to_vec2()));
        if (session_.captures.is_recording() || panels_.is_capture_options_open) {
            draw_capture_outline(session_.viewport, session_.captures);
        }
        draw_status(area_, snapshot_, session_.captures, session_.jobs, session_.playback.get_state().is_paused);
        draw_messages(area_, snapshot_, session_.notifications);
        if (panels_.is_help_visible) {
            draw_help(area_, shortcuts_.list_controls());
        }
        if (is_pointing) {
            mouse_.draw_outline();
        }
        draw_list.PopClipRect();
    }

    void draw_view(bool has_new_frame) {
        const ViewRequest request{.camera = session_.viewport.camera, .size = area_.size};
        if (has_new_frame || request != drawn_request_) {
            renderer_.draw_frame(snapshot_.frame, request.camera, request.size);
            drawn_request_ = request;
        }
        renderer_.blit_to_window(area_.left, view_bottom_pixels_);
    }

    const EngineList& engines_;
    std::vector<Scene> scenes_ = load_bundled_scenes(engines_);
    Window window_;
    StateReport state_report_;
    RendererType renderer_type_ = get_renderer_type();
    Renderer renderer_;
    Session session_;
    const Snapshot& snapshot_ = session_.snapshot;
    PanelState& panels_ = session_.panels;
    ViewArea& area_ = session_.viewport.area;
    MouseController mouse_{session_.client, session_.toolbox, session_.viewport};
    Keyboard keyboard_;
    ShortcutTable shortcuts_{session_, window_};
    Gallery gallery_{engines_, scenes_};
    std::ofstream frame_log_;
    float panel_width_ = 0;
    float timeline_height_ = 0;
    int view_bottom_pixels_ = 0; ///< The height of the timeline bar below the view.
    ViewRequest drawn_request_;
    int pending_frame_count_ = layout_frame_count;
    bool is_mouse_in_window_ = false;
    bool is_view_covered_ = false; ///< True while a popup or the gallery is open.
    bool is_typing_ = false;
};

} // namespace

void run_window(const EngineList& engines, Workspace workspace, const WindowOutputPaths& output_paths) {
    App(engines, std::move(workspace), output_paths).run_event_loop();
}

} // namespace motes
