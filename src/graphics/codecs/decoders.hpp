#pragma once

// Each decoder throws InputError for a damaged file. Those that use error callbacks throw from inside them, which
// the libraries allow as they do longjmp.

#include "graphics/codecs/codecs.hpp"

namespace motes {

struct DecodedFile {
    DecodedImage image; ///< As stored, before any orientation is applied.
    std::string exif;   ///< Empty if the file has none.
};

DecodedFile decode_png(std::string_view file, DecodeMode mode);
DecodedFile decode_jpeg(std::string_view file);
DecodedFile decode_webp(std::string_view file);

inline constexpr std::string_view exif_header{"Exif\0\0", 6};

} // namespace motes
