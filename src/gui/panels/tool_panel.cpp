#include "gui/panels/panels.hpp"
#include "gui/panels/widgets.hpp"

#include <cctype>

namespace motes {
namespace {

using namespace widgets;

constexpr int tools_per_row = 3;

bool contains_ignoring_case(std::string_view text, std::string_view query) {
    const auto to_lower = [](unsigned char character) { return std::tolower(character); };
    return !std::ranges::search(text, query, {}, to_lower, to_lower).empty();
}

void draw_palette(SimulationClient& client, Toolbox& toolbox, const std::function<bool(const Tool&)>& should_include) {
    const float width = get_column_width(tools_per_row);
    int button_count = 0;
    for (const Tool& tool : client.get_snapshot().tools) {
        if (tool.gesture == Tool::Gesture::none || !should_include(tool)) {
            continue;
        }
        place_in_grid(button_count++, tools_per_row);
        ImGui::PushID(tool.name.c_str());
        const std::string title = format_title(tool.name, tool.label);
        const bool is_selected = &tool == &toolbox.get_selected_tool() && !toolbox.is_picking;
        if (tool.is_selectable() ? draw_swatch_button(title, tool.color, width, is_selected)
                                 : draw_button(title, width)) {
            tool.is_selectable() ? toolbox.select_tool(tool) : client.apply_action({.tool = tool.name});
        }
        draw_tooltip(tool.help.empty() ? title : title + ". " + tool.help, tool.shortcut);
        ImGui::PopID();
    }
    if (button_count == 0) {
        draw_dim_text("Nothing matches.");
    }
}

/// Draws the tools of the selected group or, during a search, the matching tools of all groups.
void draw_palette_groups(SimulationClient& client, Toolbox& toolbox, const NameList& groups) {
    const float width = get_column_width(tools_per_row);
    ImGui::SetNextItemWidth(width);
    if (draw_choice_drop_down("Group", groups, toolbox.palette_group)) {
        toolbox.search_text = {};
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##search", "Search", toolbox.search_text.data(), toolbox.search_text.size(),
                             ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    if (draw_button("Pick", width, toolbox.is_picking)) {
        toolbox.is_picking = !toolbox.is_picking;
    }
    draw_tooltip("The eyedropper: click a material in the world to paint with it.", 'i');

    const std::string_view query = toolbox.search_text.data();
    draw_palette(client, toolbox, [&, group = toolbox.palette_group](const Tool& tool) {
        return !tool.group.empty() &&
               (query.empty() ? tool.group == group
                              : contains_ignoring_case(tool.name, query) || contains_ignoring_case(tool.help, query));
    });
}

void draw_tool_menu(const std::vector<Tool>& tools, Toolbox& toolbox) {
    const Tool& selected = toolbox.get_selected_tool();
    draw_row_label("Tool");
    draw_drop_down("Tool", format_title(selected.name, selected.label), [&] {
        for (const Tool& tool : tools) {
            if (tool.is_selectable() &&
                draw_option(format_title(tool.name, tool.label), &tool == &selected, tool.help)) {
                toolbox.select_tool(tool);
            }
        }
    });
    draw_tooltip(selected.help);
}

void draw_name_selector(const Setting& setting, NameList options, NameList& selected) {
    if (options.size() < 2) {
        return;
    }
    options.insert(options.begin(), "all");
    if (std::string name = selected.empty() ? "all" : selected.front();
        edit_choice(format_title(setting.name), options, name)) {
        selected = name == "all" ? NameList() : NameList{name};
    }
    draw_tooltip(setting.help);
}

} // namespace

void draw_tool_selectors(SimulationClient& client, Toolbox& toolbox) {
    NameList groups;
    for (const Tool& tool : client.get_snapshot().tools) {
        if (!tool.group.empty() && !std::ranges::contains(groups, tool.group)) {
            groups.push_back(tool.group);
        }
    }
    if (!groups.empty()) {
        draw_palette_groups(client, toolbox, groups);
    }
    const bool has_menu = client.get_snapshot().engine->has_tool_menu;
    if (has_menu) {
        draw_tool_menu(client.get_snapshot().tools, toolbox);
    }
    draw_palette(client, toolbox,
                 [&](const Tool& tool) { return tool.group.empty() && !(has_menu && tool.is_selectable()); });
}

void draw_text_buttons(const Snapshot& snapshot, TextTransfer& text_transfer) {
    if (snapshot.engine->text_format) {
        draw_button_row(
            {{"Copy", [&] { text_transfer.copy_selection(false); },
              "The selection, or else everything, as plain text.\nKey: Ctrl+C"},
             {"Paste", [&] { text_transfer.paste_clipboard(); },
              "Plain text from the clipboard. The key pastes at the pointer.\nKey: Ctrl+V"},
             {"Save text", [&] { text_transfer.save_text(); }, "Everything, as a text file beside your pictures."}});
    }
}

void draw_brush_settings(const Snapshot& snapshot, Toolbox& toolbox) {
    const Tool& tool = toolbox.get_selected_tool();
    if (!tool.has_brush()) {
        return;
    }
    ImGui::PushID("brush");
    Brush& brush = toolbox.get_brush(tool);
    edit_number({.name = "brush",
                 .type = Setting::Type::integer,
                 .max = Brush::max_radius,
                 .help = "Its radius. Keys: [ and ]",
                 .is_logarithmic = true},
                brush.radius);
    NameList strokes{"freehand", "line", "box", "ellipse", "fill"};
    strokes.resize(strokes.size() - (tool.supports_fill ? 0 : 1));
    if (std::string stroke = strokes.at(std::to_underlying(toolbox.get_stroke(tool)));
        tool.gesture == Tool::Gesture::paint && edit_choice("Stroke", strokes, stroke)) {
        toolbox.stroke = static_cast<Stroke>(find_index(strokes, stroke));
    }
    for (const Setting& setting : tool.settings) {
        if (!setting.choices_parameter.empty()) {
            draw_name_selector(setting, std::get<NameList>(snapshot.parameters.at(setting.choices_parameter)),
                               std::get<NameList>(brush.values.at(setting.name)));
        } else if (tool.gesture != Tool::Gesture::aim || setting.name != "angle") {
            edit_setting(setting, brush.values.at(setting.name));
        }
    }
    ImGui::PopID();
}

} // namespace motes
