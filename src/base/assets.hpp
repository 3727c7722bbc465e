#pragma once

#include <functional>
#include <map>
#include <string_view>

namespace motes {

/// Returns the embedded contents of assets/ and shaders/, keyed by repository path.
const std::map<std::string_view, std::string_view, std::less<>>& get_assets();

} // namespace motes
