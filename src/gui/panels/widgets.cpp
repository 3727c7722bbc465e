#include "gui/panels/widgets.hpp"

#include <SDL_keyboard.h>
#include <array>
#include <bit>
#include <cctype>
#include <ranges>

namespace motes::widgets {
namespace {

/// Draws a tooltip anchored to the previous item, independent of the mouse position.
void draw_item_tooltip(const std::string& text) {
    ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x + em_to_pixels(1),
                             std::min(ImGui::GetItemRectMin().y, ImGui::GetIO().DisplaySize.y - em_to_pixels(8))});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em_to_pixels(20));
    draw_text(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

/// Escapes `text` for use as an ImGui label, because ImGui hides everything from "##" on.
std::string escape_label(std::string_view text) {
    std::string label;
    for (const char character : text) {
        label += character == '#' && label.ends_with('#') ? "\u200b" : ""; // U+200B is a zero-width space.
        label += character;
    }
    return label;
}

bool draw_number_slider(const Setting& setting, double& number) {
    // ImGui derives the scale of a logarithmic slider from its format, so the format must not depend on the value.
    const char* format = setting.type == Setting::Type::integer ? "%.0f" : "%.4g";
    return ImGui::SliderScalar("##value", ImGuiDataType_Double, &number, &setting.min, &setting.max, format,
                               setting.is_logarithmic ? ImGuiSliderFlags_Logarithmic : ImGuiSliderFlags_None);
}

bool draw_option_palette(const NameList& options, std::string& selected) {
    constexpr int column_count = 9;
    const float width = get_column_width(column_count);
    const std::string previous = selected;
    ImGui::BeginGroup();
    ImGui::SetWindowFontScale(1.3F);
    for (const auto& [index, option] : std::views::enumerate(options)) {
        place_in_grid(index, column_count);
        selected = draw_button(option, width, option == previous) ? option : selected;
    }
    ImGui::SetWindowFontScale(1);
    ImGui::EndGroup();
    return selected != previous;
}

std::string format_number_help(const Setting& setting) {
    return format_text("{}\nFrom {} to {}{}{}.{}", setting.help, format_value(setting.min), format_value(setting.max),
                       setting.unit.empty() ? "" : " ", setting.unit,
                       setting.requires_rebuild ? "" : " Ctrl+click to type.");
}

} // namespace

std::string format_title(const std::string& name, const std::string& label) {
    if (!label.empty() || name.empty()) {
        return label;
    }
    std::string title = name;
    std::ranges::replace(title, '_', ' ');
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    return title;
}

void record_widget(std::string_view name) {
    if (auto* lines = static_cast<std::string*>(ImGui::GetIO().UserData); lines != nullptr && ImGui::IsItemVisible()) {
        const auto [min, max] = std::pair(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
        *lines += format_text("{}\t{} {} {} {}\n", name, min.x, min.y, max.x, max.y);
    }
}

void begin_fixed_window(const char* name, ImVec2 top_left, ImVec2 bottom_right, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(top_left);
    ImGui::SetNextWindowSize({bottom_right.x - top_left.x, bottom_right.y - top_left.y});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | flags);
}

// ImGui's own integer fields drop the "e" of "1e3".
std::optional<double> edit_integer(const char* id, double number, const ValuePreview& preview) {
    std::array<char, 32> text{};
    format_text("{:.0f}", number).copy(text.data(), text.size() - 1);
    const bool is_edited = ImGui::InputText(id, text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll);

    // `text` holds the input only on frames with an edit, so the parsed double is stored as two int halves.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const std::array keys{ImGui::GetID("pending low"), ImGui::GetID("pending high")};
    if (is_edited || ImGui::IsItemActivated()) {
        const auto halves =
            std::bit_cast<std::array<int, 2>>(std::round(parse_number(trim_whitespace(text.data())).value_or(NAN)));
        storage.SetInt(keys[0], halves[0]);
        storage.SetInt(keys[1], halves[1]);
    }
    const auto pending_value = std::bit_cast<double>(std::array{storage.GetInt(keys[0]), storage.GetInt(keys[1])});
    if (ImGui::IsItemActive() && (preview || !std::isfinite(pending_value))) {
        draw_item_tooltip(std::isfinite(pending_value) ? preview(format_value(pending_value))
                                                       : "Type a whole number, such as 1000 or 1e3.");
    }
    return ImGui::IsItemDeactivatedAfterEdit() && std::isfinite(pending_value) ? std::optional(pending_value)
                                                                               : std::nullopt;
}

std::string format_stat(double value) {
    return std::abs(value) >= 1000 && std::abs(value) < 1e12 ? format_text("{:.0f}", value)
                                                             : format_text("{:.4g}", value);
}

void draw_text(const std::string& text) {
    ImGui::TextUnformatted(text.c_str());
}

void draw_dim_text(const std::string& text) {
    ImGui::TextDisabled("%s", text.c_str());
}

void draw_tooltip(const std::string& help, char shortcut) {
    if (help.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) {
        return;
    }
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em_to_pixels(24));
    draw_text(help);
    if (shortcut != 0) {
        draw_dim_text(std::string("Key: ") + SDL_GetKeyName(shortcut));
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void draw_item_label(const std::string& label, ImVec2 offset) {
    const ImVec2 top_left = ImGui::GetItemRectMin();
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.PushClipRect(top_left, ImGui::GetItemRectMax(), true);
    draw_list.AddText({top_left.x + offset.x, top_left.y + offset.y + ImGui::GetStyle().FramePadding.y},
                      ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
    draw_list.PopClipRect();
}

void draw_heading(const char* title) {
    ImGui::Dummy({0, em_to_pixels(0.15F)});
    ImGui::TextColored(accent_color, "%s", title);
}

bool draw_section_header(const char* title) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(title);
    const bool is_open = storage.GetBool(id, true);
    ImGui::Dummy({0, em_to_pixels(0.15F)});
    ImGui::PushStyleColor(ImGuiCol_Text, accent_color);
    if (ImGui::Selectable(format_text("{0} {1}###{0}", title, is_open ? "▾" : "▸").c_str())) {
        storage.SetBool(id, !is_open);
    }
    ImGui::PopStyleColor();
    return is_open;
}

float get_column_width(int column_count) {
    const auto item_count = static_cast<float>(column_count);
    return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (item_count - 1)) /
                      item_count);
}

void place_in_grid(std::size_t index, int column_count) {
    if (index % column_count != 0) {
        ImGui::SameLine();
    }
}

bool draw_button(const std::string& label, float width, bool is_selected, ImVec4 highlight) {
    for (const ImGuiCol color_id : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
        ImGui::PushStyleColor(color_id, is_selected ? highlight : ImGui::GetStyleColorVec4(color_id));
    }
    const bool is_pressed = ImGui::Button(label.c_str(), {width, 0});
    ImGui::PopStyleColor(2);
    record_widget(label);
    return is_pressed;
}

void draw_button_row(std::initializer_list<Button> buttons) {
    const float width = get_column_width(std::ssize(buttons));
    std::function<void()> on_click = [] {};
    for (const auto& [index, button] : std::views::enumerate(buttons)) {
        place_in_grid(index, std::ssize(buttons));
        on_click = draw_button(button.label, width, button.is_selected, button.highlight) ? button.on_click : on_click;
        draw_tooltip(button.help, button.shortcut);
    }
    on_click();
}

bool draw_swatch_button(const std::string& label, Rgb color, float width, bool is_selected) {
    const bool is_pressed = draw_button("##swatch", width, is_selected);
    record_widget(label);
    const ImVec2 top_left = ImGui::GetItemRectMin();
    const ImVec2 swatch_center{top_left.x + em_to_pixels(0.7F), top_left.y + ImGui::GetFrameHeight() / 2};
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddCircleFilled(swatch_center, em_to_pixels(0.33F), ImGui::GetColorU32({color.x, color.y, color.z, 1}));
    draw_list.AddCircle(swatch_center, em_to_pixels(0.33F), IM_COL32(255, 255, 255, 70));
    draw_item_label(label, {em_to_pixels(1.3F), 0});
    return is_pressed;
}

void draw_plot(const Snapshot& snapshot, std::size_t stat_index, ImVec2 top_left, ImVec2 bottom_right, ImU32 color) {
    const auto samples =
        std::views::take_while(snapshot.stat_history.get_samples(),
                               [&](const StatHistory::Sample& sample) { return sample.tick <= snapshot.last_tick; });
    double min_value = std::numeric_limits<double>::infinity();
    double max_value = -min_value;
    for (const auto& [tick, stats] : samples) {
        min_value = std::min(min_value, (*stats)[stat_index]);
        max_value = std::max(max_value, (*stats)[stat_index]);
    }
    // The lower bounds keep a series flat if it varies only by rounding error.
    const double value_range = std::max({max_value - min_value, 1e-3 * std::abs(max_value), 1e-30});
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    float previous_x = top_left.x - 2;
    for (const auto& [tick, stats] : samples) {
        if (const float x = std::lerp(top_left.x, bottom_right.x, snapshot.get_timeline_fraction(tick));
            x >= previous_x + 2) {
            previous_x = x;
            const double height = 0.5 + ((*stats)[stat_index] - (min_value + max_value) / 2) / value_range;
            draw_list.PathLineTo({x, std::lerp(bottom_right.y, top_left.y, static_cast<float>(height))});
        }
    }
    draw_list.PathStroke(color, ImDrawFlags_None, em_to_pixels(0.08F));
}

void draw_row_label(const std::string& label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    draw_text(label);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + em_to_pixels(label_width_em)));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

void draw_drop_down(const std::string& name, const std::string& caption, const std::function<void()>& draw_options) {
    if (ImGui::BeginCombo(("##" + name).c_str(), escape_label(caption).c_str())) {
        draw_options();
        ImGui::EndCombo();
    }
    record_widget(name);
}

bool draw_option(const std::string& label, bool is_selected, const std::string& help) {
    const bool is_pressed = ImGui::Selectable(escape_label(label).c_str(), is_selected);
    record_widget(label);
    draw_tooltip(help);
    return is_pressed;
}

bool draw_choice_drop_down(const std::string& name, const NameList& options, std::string& selected,
                           const ValuePreview& preview) {
    std::optional<std::string> choice;
    draw_drop_down(name, selected, [&] {
        for (const std::string& option : options) {
            choice = draw_option(option, option == selected) ? option : choice;
            if (preview && ImGui::IsItemHovered()) {
                draw_item_tooltip(preview(option));
            }
        }
    });
    selected = choice.value_or(selected);
    return choice.has_value();
}

bool edit_choice(const std::string& label, const NameList& options, std::string& selected,
                 const ValuePreview& preview) {
    ImGui::BeginGroup();
    draw_row_label(label);
    const bool has_selection = draw_choice_drop_down(label, options, selected, preview);
    ImGui::EndGroup();
    return has_selection;
}

bool edit_number(const Setting& setting, double& number, const ValuePreview& preview) {
    ImGui::PushID(setting.name.c_str());
    ImGui::BeginGroup();
    draw_row_label(format_title(setting.name, setting.label));
    double new_value = number;
    if (setting.requires_rebuild && setting.type == Setting::Type::integer) {
        new_value = edit_integer("##value", number, preview).value_or(NAN);
    } else if (!draw_number_slider(setting, new_value)) {
        new_value = NAN;
    }
    record_widget(setting.name);
    ImGui::EndGroup();
    draw_tooltip(format_number_help(setting));
    ImGui::PopID();

    new_value = std::clamp(setting.type == Setting::Type::integer ? std::round(new_value) : new_value, setting.min,
                           setting.max);
    if (std::isnan(new_value) || new_value == number) {
        return false;
    }
    number = new_value;
    return true;
}

bool edit_names(const Setting& setting, Value& names, std::string& pending_text, const ValuePreview& preview) {
    std::array<char, 1024> input_text{};
    format_value(names).copy(input_text.data(), input_text.size() - 1);
    ImGui::BeginGroup();
    draw_row_label(format_title(setting.name, setting.label));
    if (ImGui::InputTextWithHint(("##" + setting.name).c_str(), "none", input_text.data(), input_text.size()) ||
        ImGui::IsItemActivated()) {
        pending_text = input_text.data();
    }
    if (ImGui::IsItemActive()) {
        draw_item_tooltip(setting.help + "\n\n" + preview(pending_text));
    }
    record_widget(setting.name);
    const bool has_edit_ended = ImGui::IsItemDeactivatedAfterEdit();
    ImGui::EndGroup();
    draw_tooltip(setting.help);
    const Value previous = names;
    names = has_edit_ended ? setting.parse_value(pending_text) : names;
    return names != previous;
}

bool edit_setting(const Setting& setting, Value& value, const ValuePreview& preview) {
    if (auto* number = std::get_if<double>(&value)) {
        return edit_number(setting, *number, preview);
    }
    const std::string title = format_title(setting.name, setting.label);
    bool has_changed = false;
    if (auto* flag = std::get_if<bool>(&value)) {
        has_changed = ImGui::Checkbox(title.c_str(), flag);
        record_widget(setting.name);
    } else if (setting.is_palette) {
        has_changed = draw_option_palette(setting.choices, std::get<std::string>(value));
    } else if (setting.type == Setting::Type::choice) {
        has_changed = edit_choice(title, setting.choices, std::get<std::string>(value), preview);
    } else {
        return false;
    }
    draw_tooltip(setting.help, setting.shortcut);
    return has_changed;
}

} // namespace motes::widgets
