#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace motes {

/// Returns a remedy if the 1-based line `line_number` of `toml` has a common typing mistake, and otherwise "".
std::string suggest_syntax_fix(std::string_view toml, std::size_t line_number);

} // namespace motes
