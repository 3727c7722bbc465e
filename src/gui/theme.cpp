#include "gui/theme.hpp"

#include "base/assets.hpp"

#include <array>
#include <cmath>

namespace motes {
namespace {

constexpr float font_size = 15;

/// The ranges cover Latin, Greek and Cyrillic for user-defined names, punctuation, and the arrows and shapes on
/// buttons.
constexpr std::array<ImWchar, 11> glyph_ranges{0x20,   0x17f,  0x370,  0x4ff,  0x200b, 0x2027,
                                               0x2190, 0x21d3, 0x25a0, 0x25cf, 0};

void set_colors(ImGuiStyle& style) {
    const ImVec4 frame_color{0.14F, 0.145F, 0.20F, 1};
    const ImVec4 hover_color{0.23F, 0.22F, 0.34F, 1};
    const auto set_color = [&](ImVec4 color, std::initializer_list<ImGuiCol> color_ids) {
        for (const ImGuiCol color_id : color_ids) {
            style.Colors[color_id] = color;
        }
    };
    set_color({0.90F, 0.90F, 0.94F, 1}, {ImGuiCol_Text});
    set_color({0.56F, 0.57F, 0.67F, 1}, {ImGuiCol_TextDisabled});
    set_color({0.075F, 0.078F, 0.11F, 0.88F}, {ImGuiCol_WindowBg});
    set_color({0.11F, 0.11F, 0.16F, 1}, {ImGuiCol_PopupBg});
    set_color({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
    set_color({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
    set_color(frame_color, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
    set_color(hover_color, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                            ImGuiCol_HeaderHovered, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    set_color(selection_color, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    set_color({0.47F, 0.34F, 0.72F, 1}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    set_color(accent_color, {ImGuiCol_CheckMark});
}

} // namespace

void apply_theme(float scale, float density) {
    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {12, 9};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {5, 4};
    style.WindowBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 9;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = {1, 1};
    ImGui::GetStyle() = style;

    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    ImFontConfig config;
    config.SizePixels = std::round(font_size * scale * density);
    config.FontDataOwnedByAtlas = false;
    const std::string_view font = get_assets().at("DejaVuSans.ttf");
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), config.SizePixels,
                                   &config, glyph_ranges.data());
#if IMGUI_VERSION_NUM < 19200
    io.FontGlobalScale = 1 / density;
#else
    ImGui::GetStyle().FontSizeBase = config.SizePixels / density; // ImGui 1.92 and later apply the density.
#endif
}

} // namespace motes
