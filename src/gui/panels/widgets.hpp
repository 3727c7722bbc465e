#pragma once

#include "gui/theme.hpp"
#include "gui/thread/snapshot_builder.hpp"

namespace motes::widgets {

/// Returns a description of the effect of `input_text`, which is displayed before the value is applied.
using ValuePreview = std::function<std::string(const std::string& input_text)>;

/// The horizontal offset of a control from the start of its label.
inline constexpr float label_width_em = 5.8F;

/// Returns `label` if it is not empty, and otherwise `name` as a title: "blur_rate" becomes "Blur rate".
std::string format_title(const std::string& name, const std::string& label = {});

/// Returns the index of `name` in `names`, or 0 if it is absent.
inline std::size_t find_index(const NameList& names, const std::string& name) {
    return (std::ranges::find(names, name) - names.begin()) % names.size();
}

inline void toggle_flag(bool& flag) {
    flag = !flag;
}

/// Adds the rectangle of the previous item to the StateReport, if that is enabled.
void record_widget(std::string_view name);

/// Begins a window that the user cannot move or resize.
void begin_fixed_window(const char* name, ImVec2 top_left, ImVec2 bottom_right, ImGuiWindowFlags flags);

/// Draws an integer text field. Returns the value when an edit ends with a valid number.
std::optional<double> edit_integer(const char* id, double number, const ValuePreview& preview = {});

void draw_text(const std::string& text);
void draw_dim_text(const std::string& text);

/// Draws `label` verbatim over the previous item, at `offset` from its top left corner and clipped to it.
void draw_item_label(const std::string& label, ImVec2 offset);

/// Attaches a tooltip to the previous item.
void draw_tooltip(const std::string& help, char shortcut = 0);

std::string format_stat(double value);

void draw_heading(const char* title);

/// Draws a collapsible heading. Returns whether the section is expanded.
bool draw_section_header(const char* title);

/// Returns the width of one of `column_count` equal items in a row.
float get_column_width(int column_count);

/// Continues the current row, unless the item at `index` starts a new row of `column_count` items.
void place_in_grid(std::size_t index, int column_count);

bool draw_button(const std::string& label, float width, bool is_selected = false, ImVec4 highlight = selection_color);

struct Button {
    const char* label;
    std::function<void()> on_click;
    const char* help = "";
    char shortcut = 0;
    bool is_selected = false;
    ImVec4 highlight = selection_color;
};

/// Draws `buttons` with equal widths, and then calls the handler of the one that was clicked.
void draw_button_row(std::initializer_list<Button> buttons);

/// Plots the stat at `stat_index` over the whole timeline, scaled to the box from `top_left` to `bottom_right`.
void draw_plot(const Snapshot& snapshot, std::size_t stat_index, ImVec2 top_left, ImVec2 bottom_right, ImU32 color);

/// Draws a button with a color swatch. `label` is displayed verbatim, even if it contains "##".
bool draw_swatch_button(const std::string& label, Rgb color, float width, bool is_selected);

/// Starts a row with `label`. The next control fills the remaining width.
void draw_row_label(const std::string& label);

/// Draws a drop-down that displays `caption`. While it is open, `draw_options` calls `draw_option` for each option.
void draw_drop_down(const std::string& name, const std::string& caption, const std::function<void()>& draw_options);
bool draw_option(const std::string& label, bool is_selected, const std::string& help = {});

/// Returns whether the user selected an option, even if `selected` is unchanged. `edit_choice` also draws a row label.
bool draw_choice_drop_down(const std::string& name, const NameList& options, std::string& selected,
                           const ValuePreview& preview = {});
bool edit_choice(const std::string& label, const NameList& options, std::string& selected,
                 const ValuePreview& preview = {});

/// Draws the control for the type of `setting`. Returns whether `value` changed; a new value is always valid.
bool edit_setting(const Setting& setting, Value& value, const ValuePreview& preview = {});
bool edit_number(const Setting& setting, double& number, const ValuePreview& preview = {});

/// Edits a comma-separated name list. `pending_text` holds the input until the edit ends. Throws InputError if the
/// input is invalid.
bool edit_names(const Setting& setting, Value& names, std::string& pending_text, const ValuePreview& preview);

} // namespace motes::widgets
