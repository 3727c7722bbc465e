#pragma once

#include <format>
#include <string>

namespace motes {

std::string vformat_text(std::string_view format, std::format_args arguments);

/// Equals std::format, which instantiates every formatter in each file that calls it, at about 4 s of compile time.
template <class... Arguments>
std::string format_text(std::format_string<const Arguments&...> format, const Arguments&... arguments) {
    return vformat_text(format.get(), std::make_format_args(arguments...));
}

} // namespace motes
