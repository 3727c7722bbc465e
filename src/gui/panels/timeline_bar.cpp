#include "gui/panels/panels.hpp"
#include "gui/panels/widgets.hpp"

namespace motes {
namespace {

using namespace widgets;

constexpr float export_button_em = 6.2F;
constexpr float mark_button_em = 1.5F;

bool draw_bar_button(const char* label, bool is_enabled, const char* help, float width = 0) {
    ImGui::BeginDisabled(!is_enabled);
    const bool is_pressed = draw_button(label, width);
    ImGui::EndDisabled();
    draw_tooltip(help);
    ImGui::SameLine();
    return is_pressed;
}

void draw_track(const Snapshot& snapshot, Playback& playback, std::size_t stat_index, float width) {
    ImGui::InvisibleButton("track", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    record_widget("track");
    const ImVec2 top_left = ImGui::GetItemRectMin();
    const ImVec2 bottom_right = ImGui::GetItemRectMax();
    const auto tick_to_x = [&](Tick tick) {
        return std::lerp(top_left.x, bottom_right.x, snapshot.get_timeline_fraction(tick));
    };
    const auto x_to_tick = [&](double x) -> Tick {
        const double fraction = std::clamp((x - top_left.x) / (bottom_right.x - top_left.x), 0.0, 1.0);
        return snapshot.first_tick + std::llround(fraction * (snapshot.last_tick - snapshot.first_tick));
    };
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && io.KeyShift) {
        const auto [from, to] = std::minmax({x_to_tick(io.MouseClickedPos[0].x), x_to_tick(io.MousePos.x)});
        playback.marked_range = from < to ? std::optional(TickRange{from, to}) : std::nullopt;
    } else if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0)) {
        playback.seek_to_tick(x_to_tick(io.MousePos.x));
    }
    draw_tooltip("Drag to rewind. Act in the past, and the world takes a new course.\nShift+drag marks a range.\n"
                 "Choose the curve under Stats.");

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    const float playhead_x = tick_to_x(playback.get_displayed_tick());
    draw_list.AddRectFilled(top_left, bottom_right, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
    draw_list.AddRectFilled(top_left, {playhead_x, bottom_right.y},
                            ImGui::GetColorU32({selection_color.x, selection_color.y, selection_color.z, 0.6F}),
                            rounding);
    draw_plot(snapshot, stat_index, {top_left.x, top_left.y + 2}, {bottom_right.x, bottom_right.y - 2},
              IM_COL32(255, 255, 255, 150));
    if (playback.marked_range) {
        const auto [from, to] = playback.get_export_range();
        draw_list.AddRect({tick_to_x(from) - 1, top_left.y - 2}, {tick_to_x(to) + 1, bottom_right.y + 2},
                          ImGui::GetColorU32(accent_color), 0, ImDrawFlags_None, em_to_pixels(0.13F));
    }
    const std::string label =
        format_title(snapshot.stat_names[stat_index]) + " " + format_stat(snapshot.stats[stat_index]);
    const float label_right = top_left.x + ImGui::CalcTextSize(label.c_str()).x + em_to_pixels(0.8F);
    draw_list.AddRectFilled(top_left, {std::min(label_right, bottom_right.x), bottom_right.y},
                            IM_COL32(24, 22, 40, 215), rounding);
    draw_item_label(label, {em_to_pixels(0.4F), 0});
    draw_list.AddLine({playhead_x, top_left.y - 3}, {playhead_x, bottom_right.y + 3}, IM_COL32_WHITE,
                      em_to_pixels(0.15F));
    ImGui::SameLine();
}

} // namespace

void draw_timeline(SimulationClient& client, Playback& playback, const std::string& plotted_stat) {
    const Snapshot& snapshot = client.get_snapshot();
    const bool is_wide = ImGui::GetWindowWidth() > em_to_pixels(34);
    if (is_wide && draw_bar_button("Undo", snapshot.can_undo, "Key: Ctrl+Z")) {
        client.undo();
    }
    if (is_wide && draw_bar_button("Redo", snapshot.can_redo, "Key: Ctrl+Y")) {
        client.redo();
    }
    if (draw_bar_button("◀", playback.get_displayed_tick() > snapshot.first_tick, "One tick back.\nKey: ,")) {
        playback.step_back();
    }
    if (is_wide) {
        ImGui::SetNextItemWidth(em_to_pixels(4.6F));
        if (const std::optional<double> tick = edit_integer("##tick", playback.get_displayed_tick())) {
            playback.seek_to_tick(static_cast<Tick>(std::clamp<double>(*tick, 0, snapshot.last_tick)));
        }
        record_widget("Tick");
        draw_tooltip("The tick. Type another to go there.");
        ImGui::SameLine();
    }
    const float export_width =
        em_to_pixels(export_button_em + 2 * mark_button_em) + 3 * ImGui::GetStyle().ItemSpacing.x;
    draw_track(snapshot, playback, find_index(snapshot.stat_names, plotted_stat),
               ImGui::GetContentRegionAvail().x - export_width);
}

void draw_export_controls(const Snapshot& snapshot, Playback& playback, CaptureManager& captures, JobQueue& jobs) {
    const TickRange range = playback.get_export_range();
    const Tick current_tick = playback.get_displayed_tick();
    if (draw_bar_button("[", true, "Starts the marked range here.", em_to_pixels(mark_button_em))) {
        playback.marked_range = {current_tick, range.to > current_tick && playback.marked_range ? range.to : max_tick};
    }
    if (draw_bar_button("]", true, "Ends the marked range here.", em_to_pixels(mark_button_em))) {
        playback.marked_range = {range.from < current_tick ? range.from : snapshot.first_tick, current_tick};
    }
    const float width = em_to_pixels(export_button_em);
    if (snapshot.pending_tick_count > 0) {
        if (draw_bar_button("Cancel###export", true, "Gives up this seek.\nKey: Escape", width)) {
            playback.cancel_seek();
        }
    } else if (JobQueue::Progress* progress = jobs.get_progress()) {
        const std::string label = format_text("Cancel {:.0f}%###export", 100 * progress->fraction);
        progress->is_canceled = draw_bar_button(label.c_str(), true, "Gives up the export.", width);
    } else if (draw_bar_button("Export video###export", range.from < range.to,
                               "The marked range, or else all of it, in this view and speed and with the recording "
                               "options.\nF8 exports the last ten seconds.",
                               width)) {
        captures.export_video(range, playback.get_target_tick_rate());
    }
}

} // namespace motes
