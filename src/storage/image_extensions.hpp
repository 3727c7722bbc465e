#pragma once

#include "graphics/codecs/codecs.hpp"

#include <algorithm>

namespace motes {

/// Returns whether the lower-case `extension` belongs to an image format, including one that cannot be decoded.
inline bool is_image_extension(std::string_view extension) {
    constexpr std::array<std::string_view, 9> unsupported_extensions{".gif",  ".bmp",  ".tif", ".tiff", ".avif",
                                                                     ".heic", ".heif", ".jxl", ".svg"};
    return std::ranges::contains(image_extensions, extension) ||
           std::ranges::contains(unsupported_extensions, extension);
}

} // namespace motes
