#include "gui/panels/gallery.hpp"

#include "gui/panels/widgets.hpp"

#include <bit>

namespace motes {
namespace {

using namespace widgets;

constexpr float min_item_width_em = 14;

std::string format_write_time(const Path& path) {
    std::error_code ignored;
    const auto write_time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(path, ignored));
    return format_local_time("%Y-%m-%d %H:%M", std::chrono::system_clock::to_time_t(write_time));
}

std::string format_autosave_title(const Path& path) {
    return escape_control_characters(AutosaveStore::parse_scene_name(path)) + ", " + format_write_time(path);
}

} // namespace

void Gallery::draw_items(const ViewArea& area, SimulationClient& client, bool& is_open) {
    if (!is_open) {
        sections_.clear();
        return;
    }
    if (sections_.empty()) {
        populate_sections();
    }
    ImGui::SetNextWindowBgAlpha(0.97F);
    begin_fixed_window("gallery", area.to_points(Vec2(0.0)), area.to_points(area.size.to_vec2()),
                       ImGuiWindowFlags_AlwaysVerticalScrollbar);
    const int column_count =
        std::max(1, static_cast<int>(ImGui::GetContentRegionAvail().x / em_to_pixels(min_item_width_em)));
    const float width = get_column_width(column_count);
    for (const GallerySection& section : sections_) {
        draw_heading(section.title.c_str());
        for (const auto& [index, item] : std::views::enumerate(section.items)) {
            place_in_grid(index, column_count);
            if (draw_item(item, width)) {
                client.open_scene(item.scene_argument);
                is_open = false;
            }
        }
    }
    ImGui::End();
}

void Gallery::populate_sections() {
    thumbnails_.clear_textures();
    sections_ = {{"Your saves"}, {"Autosaves"}};
    for (const Path& path : list_save_files(DocumentManager::get_saves_directory())) {
        sections_[0].items.push_back({std::filesystem::absolute(path), escape_control_characters(path.stem().string()),
                                      format_write_time(path)});
    }
    for (const Path& path : list_save_files(get_autosaves_directory())) {
        sections_[1].items.push_back(
            {std::filesystem::absolute(path), format_autosave_title(path), escape_control_characters(path.string())});
    }
    for (const Scene& scene : scenes_) {
        if (sections_.back().title != format_title(scene.engine->name)) {
            sections_.push_back({format_title(scene.engine->name)});
        }
        sections_.back().items.push_back({scene.name, scene.name, scene.about});
    }
    std::erase_if(sections_, [](const GallerySection& section) { return section.items.empty(); });
}

bool Gallery::draw_item(const Item& item, float width) {
    const float height = width * ThumbnailCache::size.height / ThumbnailCache::size.width;
    ImGui::PushID(&item);
    const bool is_pressed = ImGui::Button("##item", {width, height + ImGui::GetFrameHeight()});
    record_widget(item.title);
    draw_tooltip(item.title + "\n" + item.description);
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) {
        return is_pressed;
    }
    const ImVec2 top_left = ImGui::GetItemRectMin();
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (const unsigned texture = thumbnails_.request_texture(item.scene_argument); texture != 0) {
        // ImTextureID is a pointer in some versions of ImGui, and an integer in others.
        draw_list.AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{texture}), top_left,
                           {top_left.x + width, top_left.y + height});
    }
    draw_item_label(item.title, {ImGui::GetStyle().FramePadding.x, height});
    return is_pressed;
}

void draw_recovery_dialog(DocumentManager& documents) {
    if (!documents.get_recoverable_saves().empty() && !ImGui::IsPopupOpen("recovery")) {
        ImGui::OpenPopup("recovery");
    }
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal("recovery", nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize)) {
        return;
    }
    draw_heading("Pick up where you left off?");
    for (const Path& path : documents.get_recoverable_saves()) {
        draw_text(format_autosave_title(path));
    }
    draw_dim_text("Either way, autosaves stay in the gallery.");
    if (draw_button("Restore (Enter)", em_to_pixels(10), true)) {
        documents.resolve_recovery(true);
    }
    ImGui::SameLine();
    if (draw_button("Not now (Esc)", em_to_pixels(10))) {
        documents.resolve_recovery(false);
    }
    if (documents.get_recoverable_saves().empty()) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace motes
