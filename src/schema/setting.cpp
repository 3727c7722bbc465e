#include "schema/setting.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

namespace motes {
namespace {

bool is_hex_color(std::string_view text) {
    return text.size() == 7 && text[0] == '#' &&
           text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
}

bool is_valid_value(const Setting& setting, const Value& value) {
    // The comparisons are false for NaN.
    const auto is_in_range = [&](double number) { return number >= setting.min && number <= setting.max; };
    const auto* number = std::get_if<double>(&value);
    const auto* text = std::get_if<std::string>(&value);
    const auto* point = std::get_if<Vec2>(&value);
    switch (setting.type) {
    case Setting::Type::toggle: return std::holds_alternative<bool>(value);
    case Setting::Type::integer: return number != nullptr && is_in_range(*number) && *number == std::floor(*number);
    case Setting::Type::number: return number != nullptr && is_in_range(*number);
    case Setting::Type::choice: return text != nullptr && std::ranges::contains(setting.choices, *text);
    case Setting::Type::point: return point != nullptr && is_in_range(point->x) && is_in_range(point->y);
    case Setting::Type::color: return text != nullptr && is_hex_color(*text);
    case Setting::Type::text: return text != nullptr;
    case Setting::Type::name_list: return std::holds_alternative<NameList>(value);
    case Setting::Type::image: return std::holds_alternative<std::shared_ptr<const DecodedImage>>(value);
    }
    return false;
}

/// Removes the quotes or brackets that a value copied from a scene file includes.
std::string_view strip_delimiters(std::string_view text, char open, char close) {
    return text.size() >= 2 && text.front() == open && text.back() == close ? text.substr(1, text.size() - 2) : text;
}

NameList parse_name_list(std::string_view list) {
    NameList names;
    for (const auto part : std::views::split(strip_delimiters(list, '[', ']'), ',')) {
        if (const auto name = trim_whitespace(strip_delimiters(trim_whitespace({part.begin(), part.end()}), '"', '"'));
            !name.empty()) {
            names.emplace_back(name);
        }
    }
    return names;
}

Value parse_unvalidated_value(std::string_view text, Setting::Type type) {
    if (type == Setting::Type::toggle && (is_same_name(text, "true") || is_same_name(text, "false"))) {
        return is_same_name(text, "true");
    }
    if (type == Setting::Type::name_list) {
        return parse_name_list(text);
    }
    if (const auto number = parse_number(text);
        number && (type == Setting::Type::integer || type == Setting::Type::number)) {
        return *number;
    }
    return std::string(strip_delimiters(text, '"', '"'));
}

} // namespace

void Setting::normalize_value(Value& value) const {
    if (auto* text = std::get_if<std::string>(&value)) {
        const auto choice = find_typed_name(choices, *text);
        *text = choice == choices.end() ? *text : *choice;
    }
}

void Setting::validate_value(const Value& value) const {
    const auto* text = std::get_if<std::string>(&value);
    const auto* names = std::get_if<NameList>(&value);
    if (is_valid_value(*this, value)) {
        if (validator != nullptr) {
            validator(value);
        }
        if ((text != nullptr && !is_valid_utf8(*text)) ||
            (names != nullptr && !std::ranges::all_of(*names, is_valid_utf8))) {
            throw InputError(name + " is not valid UTF-8; convert it to that encoding");
        }
        return;
    }
    if (type == Type::choice && text != nullptr) {
        const std::optional<std::string> suggestion = suggest_name(*text, choices);
        throw InputError(format_text("unknown {} {}; {} must be {}", name, quote_text(*text),
                                     suggestion ? "did you mean " + quote_text(*suggestion) + "? It" : "it",
                                     describe_allowed_values()));
    }
    const bool has_decimal_comma = text != nullptr && type == Type::number && text->contains(',');
    throw InputError(format_text("{} must be {}, not {}{}", name, describe_allowed_values(),
                                 text != nullptr ? "the text " + quote_text(*text) : format_value(value),
                                 has_decimal_comma ? "; write a decimal point, not a comma" : ""));
}

Value Setting::parse_value(std::string_view text) const {
    Value value = parse_unvalidated_value(trim_whitespace(text), type);
    normalize_value(value);
    validate_value(value);
    return value;
}

std::string Setting::describe_allowed_values() const {
    const std::string range = format_text("from {} to {}", format_value(min), format_value(max));
    switch (type) {
    case Type::toggle: return "true or false";
    case Type::integer: return "a whole number " + range;
    case Type::number: return "a number " + range;
    case Type::choice: return format_text("one of {}", join_text(choices, ", "));
    case Type::point: return "[x, y], each " + range;
    case Type::color: return "a colour such as \"#ff8800\"";
    case Type::name_list: return "a name in quotes or a number, or a list of them";
    case Type::image: return "the name of a PNG, JPEG or WebP file, in quotes";
    case Type::text: break;
    }
    return "text in quotes";
}

std::optional<double> parse_number(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string format_value(const Value& value) {
    struct Formatter {
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(double number) const { return format_text("{:.14g}", number); }
        std::string operator()(const std::string& text) const { return text; }
        std::string operator()(const NameList& names) const { return join_text(names, ", "); }
        std::string operator()(Vec2 point) const {
            return format_text("[{}, {}]", format_number(point.x), format_number(point.y));
        }
        std::string operator()(const std::shared_ptr<const DecodedImage>& /*image*/) const { return "a picture"; }
    };
    return std::visit(Formatter{}, value);
}

ValueMap get_default_values(const SettingList& settings) {
    ValueMap values;
    for (const Setting& setting : settings) {
        values[setting.name] = setting.default_value;
    }
    return values;
}

ValueMap merge_values(const ValueMap& base, ValueMap overrides) {
    overrides.insert(base.begin(), base.end());
    return overrides;
}

} // namespace motes
