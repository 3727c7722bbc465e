#include "scene/toml_depth.hpp"

#include <algorithm>

namespace motes {
namespace {

/// Returns the index of the last character of the string literal that starts at `start`.
std::size_t find_string_end(std::string_view toml, std::size_t start) {
    const char quote = toml[start];
    const std::string_view triple_quote = quote == '"' ? R"(""")" : "'''";
    const std::string_view delimiter =
        toml.substr(start).starts_with(triple_quote) ? triple_quote : triple_quote.substr(0, 1);
    std::size_t index = start + delimiter.size();
    while (index < toml.size() && !toml.substr(index).starts_with(delimiter)) {
        index += quote == '"' && toml[index] == '\\' ? 2 : 1;
    }
    // The contents of a multi-line string may end in quote characters.
    return delimiter == triple_quote ? std::min(toml.find_first_not_of(quote, index), toml.size()) - 1 : index;
}

} // namespace

std::optional<std::size_t> find_deep_key(std::string_view toml) {
    int segment_count = 1;
    for (std::size_t index = 0; index < toml.size(); ++index) {
        const char character = toml[index];
        if (character == '"' || character == '\'') {
            index = find_string_end(toml, index);
        } else if (character == '#') {
            index = std::min(toml.find('\n', index), toml.size()) - 1;
        } else if (character == '\n' || character == ',' || character == '=') {
            segment_count = 1;
        } else if (character == '.' && ++segment_count > max_toml_depth) {
            return std::ranges::count(toml.substr(0, index), '\n') + 1;
        }
    }
    return std::nullopt;
}

} // namespace motes
