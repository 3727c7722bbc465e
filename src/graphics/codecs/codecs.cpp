#include "base/error.hpp"
#include "base/format.hpp"
#include "graphics/codecs/decoders.hpp"

#include <cstring>
#include <libexif/exif-data.h>

namespace motes {
namespace {

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view format;
};

constexpr std::array<Signature, 12> signatures{{{0, "\x89PNG", "PNG"},
                                                {0, "\xff\xd8", "JPEG"},
                                                {8, "WEBP", "WebP"},
                                                {0, "GIF8", "GIF"},
                                                {0, "BM", "BMP"},
                                                {0, "II*", "TIFF"},
                                                {0, {"MM\0*", 4}, "TIFF"},
                                                {4, "ftypavi", "AVIF"},
                                                {4, "ftyphei", "HEIC"},
                                                {4, "ftypmif", "HEIC"},
                                                {0, "\xff\x0a", "JPEG XL"},
                                                {0, "<svg", "SVG"}}};

DecodedFile decode_file(std::string_view file, DecodeMode mode) {
    const auto* signature = std::ranges::find_if(signatures, [&](const Signature& candidate) {
        return file.size() > candidate.offset && file.substr(candidate.offset).starts_with(candidate.bytes);
    });
    if (signature == signatures.end()) {
        throw InputError("unrecognized image format; expected PNG, JPEG or WebP");
    }
    if (signature->format == "PNG") {
        return decode_png(file, mode);
    }
    if (signature->format == "JPEG") {
        return decode_jpeg(file);
    }
    if (signature->format == "WebP") {
        return decode_webp(file);
    }
    throw InputError(format_text("{} images are not supported; convert it to PNG, JPEG or WebP", signature->format));
}

/// Returns the EXIF orientation, from 1 to 8. 1 is upright.
int read_orientation(std::string exif) {
    exif.insert(0, exif.starts_with(exif_header) ? "" : exif_header);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()), exif_data_unref);
    const ExifEntry* entry =
        data == nullptr ? nullptr : exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
        return 1;
    }
    const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

DecodedImage apply_orientation(DecodedImage stored, int orientation) {
    if (orientation == 1) {
        return stored;
    }
    const auto [width, height] = stored.size;
    const bool is_transposed = orientation >= 5;
    const bool flips_x = std::ranges::contains(std::array{2, 3, 7, 8}, orientation);
    const bool flips_y = std::ranges::contains(std::array{3, 4, 6, 7}, orientation);
    DecodedImage upright(is_transposed ? Size{height, width} : stored.size, stored.bit_depth);
    const std::size_t pixel_bytes = stored.get_pixel_bytes();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const int column = flips_x ? width - 1 - x : x;
            const int row = flips_y ? height - 1 - y : y;
            std::memcpy(upright.get_row(is_transposed ? column : row) + pixel_bytes * (is_transposed ? row : column),
                        stored.get_row(y) + pixel_bytes * x, pixel_bytes);
        }
    }
    return upright;
}

} // namespace

std::shared_ptr<const DecodedImage> decode_image(std::string_view file, DecodeMode mode) {
    auto [image, exif] = decode_file(file, mode);
    const int orientation = mode == DecodeMode::standard && !exif.empty() ? read_orientation(std::move(exif)) : 1;
    return std::make_shared<const DecodedImage>(apply_orientation(std::move(image), orientation));
}

} // namespace motes
