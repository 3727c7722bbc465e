#pragma once

#include "base/text.hpp"
#include "kernels/math/shape.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace motes {

struct DecodedImage;

using NameList = std::vector<std::string>;
using Value = std::variant<bool, double, std::string, Vec2, NameList, std::shared_ptr<const DecodedImage>>;
using ValueMap = std::map<std::string, Value, std::less<>>;

/// Describes one parameter, tool argument or material key. The panel, the command line, scene files and `motes params`
/// all use this description.
struct Setting {
    enum class Type : std::uint8_t { toggle, integer, number, choice, point, color, text, name_list, image };

    std::string name;
    Type type = Type::number;
    Value default_value = 0.0;
    double min = 0;
    double max = 0;
    std::vector<std::string> choices;
    std::string unit;
    std::string help;
    std::string label;                  ///< Replaces `name` in the panel, if not empty.
    char shortcut = 0;                  ///< The key that flips a toggle.
    bool is_logarithmic = false;        ///< The slider has a logarithmic scale.
    bool requires_rebuild = false;      ///< A change rebuilds the world, so the panel waits for the edit to end.
    bool resets_state = false;          ///< The rebuilt world keeps none of the old state.
    bool is_display = false;            ///< The parameter affects only images, and stays outside the timeline.
    bool is_appearance = false;         ///< The material key is inherited even with `inherit = false`.
    bool is_material_reference = false; ///< The material key holds a material name, or a list of them.
    bool is_required = false;           ///< A scene must specify this tool argument.
    bool is_palette = false;            ///< The panel shows all choices at once.

    /// For a name list: the parameter whose entries the panel offers as choices.
    std::string choices_parameter;

    /// Throws InputError for a value that has the right type but invalid contents. May be null.
    void (*validator)(const Value& value) = nullptr;

    /// Rewrites a value from a save of format `save_version`, so that it keeps the meaning that it had then.
    void (*migrate_value)(Value& value, std::uint32_t save_version) = nullptr;

    /// Replaces a choice typed in another letter case with its canonical spelling.
    void normalize_value(Value& value) const;

    /// Throws an InputError that lists the allowed values if `value` is invalid.
    void validate_value(const Value& value) const;

    /// Parses and validates the text after `--set KEY=`.
    Value parse_value(std::string_view text) const;

    /// Returns, for example, "a number from 0 to 1".
    std::string describe_allowed_values() const;
};

using SettingList = std::vector<Setting>;

/// Returns nothing unless all of `text` is one number.
std::optional<double> parse_number(std::string_view text);

/// Formats `value` as a user would type it.
std::string format_value(const Value& value);

ValueMap get_default_values(const SettingList& settings);

/// Returns the union of both maps, in which `overrides` takes precedence.
ValueMap merge_values(const ValueMap& base, ValueMap overrides);

template <class T> T get_value_or(const ValueMap& values, std::string_view key, const T& fallback) {
    const auto match = values.find(key);
    return match == values.end() ? fallback : std::get<T>(match->second);
}

} // namespace motes
