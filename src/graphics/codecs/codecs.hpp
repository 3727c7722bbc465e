#pragma once

#include "graphics/decoded_image.hpp"

#include <array>
#include <string_view>

namespace motes {

inline constexpr std::array<std::string_view, 6> image_extensions{".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp"};

enum class DecodeMode : std::uint8_t {
    standard,
    save_format_2, ///< Decodes as saves before format 3 expect: 8 bits, no orientation and no checksums.
};

/// Decodes a PNG, JPEG or WebP file. Throws InputError for a damaged file or another format.
std::shared_ptr<const DecodedImage> decode_image(std::string_view file, DecodeMode mode = DecodeMode::standard);

/// Returns a PNG file that has only the pixels.
std::string encode_png(const DecodedImage& image);

} // namespace motes
