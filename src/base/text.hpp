#pragma once

#include "base/format.hpp"

#include <ctime>
#include <span>
#include <string>
#include <string_view>

namespace motes {

/// Returns the shortest text that parses back to `number`. Unlike `format_text("{}")`, it uses an exponent only
/// below 1e-4 and from 1e16, so that counts in CSV and scene files are written in full.
std::string format_number(double number);

/// Formats `time` in the local time zone with the `std::strftime` pattern `pattern`.
std::string format_local_time(const char* pattern, std::time_t time);

/// Removes leading and trailing whitespace.
std::string_view trim_whitespace(std::string_view text);

/// Compares a name that a user typed with a known one, ignoring ASCII letter case and surrounding whitespace.
bool is_same_name(std::string_view typed_name, std::string_view known_name);

bool is_valid_utf8(std::string_view text);

std::string join_text(std::span<const std::string> parts, std::string_view separator);

} // namespace motes
