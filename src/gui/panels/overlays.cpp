#include "gui/panels/panels.hpp"
#include "gui/panels/widgets.hpp"

namespace motes {
namespace {

/// Draws an overlay at `anchor`, in normalized view coordinates: (0, 0) is top left and (1, 1) is bottom right.
void draw_overlay_box(const char* id, const ViewArea& area, ImVec2 anchor, const std::function<void()>& draw_contents) {
    const ImVec2 position = area.to_points(area.size.to_vec2() * Vec2(anchor.x, anchor.y));
    const float margin = em_to_pixels(0.7F);
    ImGui::SetNextWindowPos({position.x + margin * (1 - 2 * anchor.x), position.y + margin * (1 - 2 * anchor.y)},
                            ImGuiCond_Always, anchor);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos(static_cast<float>(area.size.width / area.pixels_per_point) - em_to_pixels(3));
    draw_contents();
    ImGui::PopTextWrapPos();
    ImGui::End();
}

} // namespace

void draw_capture_outline(const Viewport& viewport, const CaptureManager& captures) {
    const ViewRequest capture = captures.get_view_request();
    // The capture and the view have the same center, and differ only in scale.
    const Vec2 half_size = capture.size.to_vec2() / 2.0 * viewport.get_transform().get_scale() /
                           ViewTransform(viewport.geometry, capture.camera, capture.size).get_scale();
    const Vec2 center = viewport.area.size.to_vec2() / 2.0;
    ImGui::GetBackgroundDrawList()->AddRect(viewport.area.to_points(center - half_size),
                                            viewport.area.to_points(center + half_size),
                                            ImGui::GetColorU32(captures.is_recording() ? alert_color : accent_color), 0,
                                            ImDrawFlags_None, em_to_pixels(0.15F));
}

void draw_status(const ViewArea& area, const Snapshot& snapshot, const CaptureManager& captures, JobQueue& jobs,
                 bool is_paused) {
    if (!captures.is_recording() && !jobs.is_busy() && !is_paused && snapshot.pending_tick_count == 0) {
        return;
    }
    draw_overlay_box("state", area, {1, 0}, [&] {
        if (captures.is_recording()) {
            const auto seconds = static_cast<int>(captures.get_recorded_seconds());
            ImGui::TextColored({1, 0.3F, 0.35F, 1}, "● Recording %d:%02d", seconds / 60, seconds % 60);
            widgets::draw_dim_text("F9 stops");
        }
        if (jobs.is_busy()) {
            const JobQueue::Progress* progress = jobs.get_progress();
            widgets::draw_text(progress == nullptr ? "Saving…"
                                                   : format_text("Exporting: {:.0f}%", 100 * progress->fraction));
        }
        if (snapshot.pending_tick_count > 0) {
            widgets::draw_text(format_text("Replaying: {} ticks to go. Escape cancels", snapshot.pending_tick_count));
        } else if (is_paused) {
            widgets::draw_text("Paused");
        }
    });
}

void draw_messages(const ViewArea& area, const Snapshot& snapshot, NotificationQueue& notifications) {
    if (const std::vector<Notification> active = notifications.get_active(); !active.empty()) {
        draw_overlay_box("messages", area, {0.5F, 1}, [&] {
            for (const Notification& notification : active) {
                ImGui::TextColored(notification.is_error ? ImVec4(1, 0.5F, 0.5F, 1) : ImVec4(0.6F, 0.95F, 0.7F, 1),
                                   "%s", notification.text.c_str());
            }
        });
    } else if (notifications.is_hint_visible) {
        const std::string hint = snapshot.hint + (snapshot.hint.empty() ? "" : "  ") + "F9 records. F1 shows all keys.";
        draw_overlay_box("messages", area, {0.5F, 1}, [&] { widgets::draw_text(hint); });
    }
    if (!snapshot.readout.empty()) {
        draw_overlay_box("readout", area, {0, 0}, [&] { widgets::draw_text(snapshot.readout); });
    }
}

// Splits `rows` into as many columns as the view height requires. In a narrow window, the help also covers the panel.
void draw_help(const ViewArea& area, const HelpRows& rows) {
    const auto max_row_count = static_cast<std::size_t>(std::max(
        1.0, (area.size.height / area.pixels_per_point - em_to_pixels(2)) / ImGui::GetTextLineHeightWithSpacing()));
    const std::size_t row_count = (rows.size() - 1) / ((rows.size() - 1) / max_row_count + 1) + 1;
    const ViewArea full_width_area{0, {area.left + area.size.width, area.size.height}, area.pixels_per_point};
    const bool is_narrow = area.size.width < em_to_pixels(56) * area.pixels_per_point;
    draw_overlay_box("help", is_narrow ? full_width_area : area, {0.5F, 0.5F}, [&] {
        ImGui::PushTextWrapPos(-1);
        for (const auto column_rows : std::views::chunk(rows, row_count)) {
            for (const bool is_key_column : {true, false}) {
                ImGui::BeginGroup();
                for (const auto& [key, description] : column_rows) {
                    is_key_column ? ImGui::TextColored(accent_color, "%s", key.c_str())
                                  : widgets::draw_text(description);
                }
                ImGui::EndGroup();
                ImGui::SameLine(0, em_to_pixels(0.8F));
            }
        }
        ImGui::PopTextWrapPos();
    });
}

} // namespace motes
