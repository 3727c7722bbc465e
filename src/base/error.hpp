#pragma once

#include "base/text.hpp"

#include <algorithm>
#include <exception>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace motes {

/// Invalid user input, which gives exit status 2. The message is one line.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Returns a one-line, user-facing message for any exception.
std::string get_error_message(const std::exception& error);

/// Escapes control characters as `\xNN`, so that user input fits in a one-line message.
std::string escape_control_characters(std::string_view text);

/// Escapes `text`, truncates it if it is long, and encloses it in single quotes.
std::string quote_text(std::string_view text);

/// Returns the known name that `name` is probably a misspelling of, if any is close enough.
std::optional<std::string> suggest_name(std::string_view name, const std::vector<std::string>& known_names);

/// Returns an error such as "unknown tool 'bust'; did you mean 'burst'?".
InputError make_unknown_name_error(std::string_view category, std::string_view name,
                                   const std::vector<std::string>& known_names);

/// Calls `function`, and prefixes the message of any InputError with "`context`: ".
template <class Function> auto with_error_context(std::string_view context, Function&& function) {
    try {
        return function();
    } catch (const InputError& error) {
        throw InputError(escape_control_characters(context) + ": " + error.what());
    }
}

template <class Named> std::vector<std::string> get_names(const std::vector<Named>& items) {
    return {std::from_range, items | std::views::transform([](const Named& item) { return std::string(item.name); })};
}

/// Returns the item called `name`. If there is none, throws an InputError that mentions `category`.
template <class Named>
const Named& find_by_name(const std::vector<Named>& items, std::string_view category, std::string_view name) {
    for (const Named& item : items) {
        if (item.name == name) {
            return item;
        }
    }
    throw make_unknown_name_error(category, name, get_names(items));
}

/// Returns an iterator to the item that a user means by `typed_name`: an exact match, or else one by `is_same_name`.
template <class Items, class GetName = std::identity>
auto find_typed_name(Items& items, std::string_view typed_name, GetName get_name = {}) {
    const auto exact_match = std::ranges::find(items, typed_name, get_name);
    const auto is_match = [&](std::string_view name) { return is_same_name(typed_name, name); };
    return exact_match != items.end() ? exact_match : std::ranges::find_if(items, is_match, get_name);
}

/// Like `find_by_name`, for a name that a user typed. Callers must use the result's `name` afterward.
template <class Named>
const Named& resolve_name(const std::vector<Named>& items, std::string_view category, std::string_view typed_name) {
    const auto match = find_typed_name(items, typed_name, &Named::name);
    if (match == items.end()) {
        throw make_unknown_name_error(category, typed_name, get_names(items));
    }
    return *match;
}

} // namespace motes
