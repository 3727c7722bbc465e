#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ranges>
#include <utf8cpp/utf8.h>

namespace motes {

std::string format_number(double number) {
    const bool is_fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
    std::array<char, 32> text{};
    const std::chars_format notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    return {text.data(), std::to_chars(text.begin(), text.end(), number, notation).ptr};
}

// std::chrono::current_zone ignores the TZ variable, and throws on a system without a time zone database.
std::string format_local_time(const char* pattern, std::time_t time) {
    std::tm fields{};
    localtime_r(&time, &fields);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), pattern, &fields)};
}

std::string_view trim_whitespace(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

bool is_same_name(std::string_view typed_name, std::string_view known_name) {
    const auto to_lower = [](unsigned char character) { return std::tolower(character); };
    return std::ranges::equal(trim_whitespace(typed_name), trim_whitespace(known_name), {}, to_lower, to_lower);
}

bool is_valid_utf8(std::string_view text) {
    return utf8::is_valid(text.begin(), text.end());
}

std::string join_text(std::span<const std::string> parts, std::string_view separator) {
    return parts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

} // namespace motes
