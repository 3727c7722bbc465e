#pragma once

#include "kernels/math/pixel.hpp"
#include "schema/setting.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace motes {

using Tick = std::int64_t;

/// Every change to a world other than a tick is an action: a drag, a slider edit or an entry in a scene file.
struct Action {
    Tick tick = 0;
    std::string tool; ///< Empty if the action sets parameters.
    ValueMap values;  ///< The tool's arguments, or the parameters to set.

    bool operator==(const Action&) const = default;
};

/// Parses `text`, which must already be validated as "#rrggbb".
Rgb parse_hex_color(const std::string& text);

struct Tool {
    /// Determines how the window converts mouse input to actions.
    enum class Gesture : std::uint8_t {
        click,  ///< Applies a shape where the button is released.
        aim,    ///< Applies a shape where the drag starts; the drag sets `angle`.
        paint,  ///< Applies shapes along the drag.
        steer,  ///< Like `paint`, but has no brush: only the position is used.
        drag,   ///< Gets its arguments from `make_drag_arguments`. The engine previews it.
        button, ///< Takes no position, and appears as a button in the panel.
        none,   ///< Is available only to scenes and the clipboard.
    };

    std::string name;
    std::string label; ///< Replaces `name` in the panel, if not empty.
    std::string help;
    Gesture gesture = Gesture::paint;
    SettingList settings;      ///< The tool-specific arguments, excluding those of the shape.
    std::string drag_tool;     ///< The aiming tool that a click tool becomes when dragged.
    double default_radius = 0; ///< The initial brush radius in the window.
    Rgb color{1.0F};
    std::string group; ///< The palette group. Grouped tools share one brush; ungrouped tools are always visible.
    bool supports_fill = false; ///< The tool accepts the shape "fill", which the engine must resolve.
    bool runs_on_load = false;  ///< The button is triggered automatically after a scene's initial actions.
    char shortcut = 0;

    ValueMap (*make_drag_arguments)(Vec2 from, Vec2 to) = nullptr;

    /// Returns the bytes that an action adds to the world. Null if the tool allocates nothing.
    std::size_t (*estimate_memory)(const ValueMap& arguments) = nullptr;

    bool has_brush() const { return gesture < Gesture::steer; }
    bool takes_shape() const { return gesture <= Gesture::steer; }
    bool is_selectable() const { return gesture < Gesture::button; }

    /// Throws InputError if `values`, each already validated, lacks a required argument.
    void validate_required_arguments(const ValueMap& values) const;

    /// Returns `settings`, followed by the shape settings if the tool takes a shape.
    SettingList get_all_settings() const;
};

/// Returns an upper bound on the bytes that `action` adds to the world.
std::size_t estimate_action_memory(const Action& action, const std::vector<Tool>& tools);

/// A material definition, from a scene or from the engine's bundled table.
struct Material {
    std::string name;
    ValueMap values;
    std::vector<ValueMap> reactions;

    bool operator==(const Material&) const = default;
};

} // namespace motes
