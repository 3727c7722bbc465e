#include "base/error.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <utility>

namespace motes {
namespace {

constexpr std::size_t max_quote_length = 80;

/// With more known names than this, an error without a suggestion does not list them.
constexpr std::size_t max_listed_names = 16;

/// Counts insertions, deletions, substitutions and transpositions, ignoring letter case.
std::size_t compute_edit_distance(std::string_view typed, std::string_view known) {
    typed = typed.substr(0, max_quote_length);
    const auto is_match = [&](std::size_t row, std::size_t column) {
        return is_same_name(typed.substr(row - 1, 1), known.substr(column - 1, 1));
    };
    std::vector costs(typed.size() + 1, std::vector<std::size_t>(known.size() + 1));
    std::ranges::iota(costs[0], 0);
    for (std::size_t row = 1; row <= typed.size(); ++row) {
        costs[row][0] = row;
        for (std::size_t column = 1; column <= known.size(); ++column) {
            std::size_t& cost = costs[row][column];
            cost = std::min({costs[row - 1][column] + 1, costs[row][column - 1] + 1,
                             costs[row - 1][column - 1] + (is_match(row, column) ? 0 : 1)});
            if (row > 1 && column > 1 && is_match(row, column - 1) && is_match(row - 1, column)) {
                cost = std::min(cost, costs[row - 2][column - 2] + 1);
            }
        }
    }
    return costs.back().back();
}

} // namespace

std::string get_error_message(const std::exception& error) {
    const bool is_out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    return is_out_of_memory ? "out of memory; choose a smaller world or image"
                            : escape_control_characters(error.what());
}

std::string escape_control_characters(std::string_view text) {
    std::string result;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        result += byte < 0x20 || byte == 0x7f ? format_text("\\x{:02x}", byte) : std::string(1, character);
    }
    return result;
}

std::string quote_text(std::string_view text) {
    std::size_t end = std::min(text.size(), max_quote_length);
    while (end < text.size() && end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) {
        --end; // The cut must not split a UTF-8 sequence.
    }
    return format_text("'{}{}'", escape_control_characters(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::optional<std::string> suggest_name(std::string_view name, const std::vector<std::string>& known_names) {
    // A truncated name is closer than its length suggests.
    const auto get_distance = [&](const std::string& other) {
        return name.size() >= 4 && other.starts_with(name) ? 1 : compute_edit_distance(name, other);
    };
    const std::size_t length = name.size() - std::min(name.find_first_not_of('-'), name.size());
    const auto closest = std::ranges::min_element(known_names, {}, get_distance);
    if (closest == known_names.end() || get_distance(*closest) > (length + 1) / 3) {
        return std::nullopt;
    }
    return *closest;
}

InputError make_unknown_name_error(std::string_view category, std::string_view name,
                                   const std::vector<std::string>& known_names) {
    std::string message = format_text("unknown {} {}", category, quote_text(name));
    if (const std::optional<std::string> suggestion = suggest_name(name, known_names)) {
        message += format_text("; did you mean {}?", quote_text(*suggestion));
    } else if (!known_names.empty() && known_names.size() <= max_listed_names) {
        message += "; expected one of " + escape_control_characters(join_text(known_names, ", "));
    }
    return InputError{message};
}

} // namespace motes
