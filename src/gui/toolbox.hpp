#pragma once

#include "base/error.hpp"
#include "gui/simulation_client.hpp"

namespace motes {

/// The shape that a paint tool creates from a drag.
enum class Stroke : std::uint8_t { freehand, line, box, ellipse, fill };

/// The user's settings for one tool.
struct Brush {
    static constexpr double max_radius = 256;

    double radius = 0;
    ValueMap values;
};

/// Holds the selected tool of each engine, and the brush of each tool.
class Toolbox {
public:
    explicit Toolbox(SimulationClient& client) : client_(client) {}

    /// Returns the first tool if none is called `name`.
    const Tool& get_tool(const std::string& name) const {
        const auto it = std::ranges::find(snapshot_.tools, name, &Tool::name);
        return it == snapshot_.tools.end() ? snapshot_.tools.front() : *it;
    }

    const Tool& get_selected_tool() { return get_tool(selected_tools_[client_.get_controlled_engine()]); }

    void select_tool(const Tool& tool) {
        selected_tools_[client_.get_controlled_engine()] = tool.name;
        palette_group = tool.group.empty() ? palette_group : tool.group;
        is_picking = false;
    }

    /// Selects the tool for the material at `point`, in world coordinates.
    void pick_tool(std::optional<Vec2> point) {
        if (point) {
            client_.query_engine([point](const Engine& engine) { return engine.inspect_point(*point).tool; },
                                 [this](const std::string& name) {
                                     if (!name.empty()) {
                                         select_tool(get_tool(name));
                                     }
                                 });
        }
    }

    Brush& get_brush(const Tool& tool) {
        const std::string key = snapshot_.engine->name + "/" + (tool.group.empty() ? tool.name : "");
        Brush& brush = brushes_.try_emplace(key, tool.default_radius).first->second;
        for (const auto& [name, value] : std::exchange(brush.values, get_default_values(tool.settings))) {
            if (brush.values.contains(name) && is_value_available(find_by_name(tool.settings, "key", name), value)) {
                brush.values[name] = value;
            }
        }
        return brush;
    }

    /// Returns `stroke` if `tool` supports it, and otherwise Stroke::freehand.
    Stroke get_stroke(const Tool& tool) const {
        const bool is_supported =
            tool.gesture == Tool::Gesture::paint && (stroke != Stroke::fill || tool.supports_fill);
        return is_supported ? stroke : Stroke::freehand;
    }

    Stroke stroke = Stroke::freehand;
    bool is_picking = false; ///< If true, the next click selects the material under the cursor as the tool.
    std::string palette_group;
    std::array<char, 48> search_text{};

private:
    /// A stored brush value can become invalid, because another scene may have other materials and parameters.
    bool is_value_available(const Setting& setting, const Value& value) const {
        if (!setting.choices_parameter.empty()) {
            const auto& choices = std::get<NameList>(snapshot_.parameters.at(setting.choices_parameter));
            return std::ranges::all_of(std::get<NameList>(value),
                                       [&](const std::string& name) { return std::ranges::contains(choices, name); });
        }
        return setting.choices.empty() || std::ranges::contains(setting.choices, std::get<std::string>(value));
    }

    SimulationClient& client_;
    const Snapshot& snapshot_ = client_.get_snapshot();
    std::map<std::string, std::string> selected_tools_;
    std::map<std::string, Brush> brushes_;
};

} // namespace motes
