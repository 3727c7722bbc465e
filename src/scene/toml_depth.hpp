#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace motes {

inline constexpr int max_toml_depth = 32;

/// Returns the line number of the first key with more than `max_toml_depth` dotted segments. toml++ limits the nesting
/// of brackets, but recurses on dotted keys until the stack overflows.
std::optional<std::size_t> find_deep_key(std::string_view toml);

} // namespace motes
