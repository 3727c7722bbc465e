#include "schema/action.hpp"

#include "base/error.hpp"
#include "schema/shapes.hpp"

#include <algorithm>

namespace motes {

Rgb parse_hex_color(const std::string& text) {
    const auto parse_channel = [&](std::size_t offset) {
        return static_cast<float>(std::stoi(text.substr(offset, 2), nullptr, 16)) / 255;
    };
    return {parse_channel(1), parse_channel(3), parse_channel(5)};
}

void Tool::validate_required_arguments(const ValueMap& values) const {
    for (const Setting& setting : settings) {
        if (setting.is_required && !values.contains(setting.name)) {
            throw InputError("tool " + quote_text(name) + " needs " + setting.name);
        }
    }
    if (takes_shape()) {
        validate_shape(values);
    }
}

std::size_t estimate_action_memory(const Action& action, const std::vector<Tool>& tools) {
    const Tool& tool = find_by_name(tools, "tool", action.tool);
    return tool.estimate_memory == nullptr ? 0 : tool.estimate_memory(action.values);
}

SettingList Tool::get_all_settings() const {
    SettingList result = settings;
    if (takes_shape()) {
        result.append_range(get_shape_settings());
        if (!supports_fill) {
            std::erase(std::ranges::find(result, "shape", &Setting::name)->choices, "fill");
        }
    }
    return result;
}

} // namespace motes
