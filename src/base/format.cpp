#include "base/format.hpp"

namespace motes {

std::string vformat_text(std::string_view format, std::format_args arguments) {
    return std::vformat(format, arguments);
}

} // namespace motes
