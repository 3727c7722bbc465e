#include "base/error.hpp"
#include "graphics/codecs/decoders.hpp"

#include <bit>
#include <png.h>

namespace motes {
namespace {

static_assert(std::endian::native == std::endian::little, "png_set_swap converts PNG's big-endian samples");

/// Higher levels take several times as long on photos, and gain a few percent.
constexpr int compression_level = 3;

/// Owns libpng's two structures, and destroys them with `Destroy`.
template <void (*Destroy)(png_structpp, png_infopp)> struct PngContext {
    explicit PngContext(png_structp png_struct) : png(png_struct), info(png_create_info_struct(png_struct)) {
        if (info == nullptr) {
            Destroy(&png, nullptr);
            throw std::bad_alloc();
        }
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngContext(const PngContext&) = delete;
    PngContext& operator=(const PngContext&) = delete;
    ~PngContext() { Destroy(&png, &info); }

    png_structp png;
    png_infop info;
};

void destroy_reader(png_structpp png, png_infopp info) {
    png_destroy_read_struct(png, info, nullptr);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

[[noreturn]] void throw_read_error(png_structp /*png*/, png_const_charp message) {
    throw InputError("the PNG is damaged: " + escape_control_characters(message));
}

[[noreturn]] void throw_write_error(png_structp /*png*/, png_const_charp message) {
    throw std::runtime_error("cannot encode a PNG: " + escape_control_characters(message));
}

void read_bytes(png_structp png, png_bytep destination, std::size_t size) {
    auto& remaining = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (remaining.copy(reinterpret_cast<char*>(destination), size) < size) {
        png_error(png, "the file is truncated");
    }
    remaining.remove_prefix(size);
}

void append_bytes(png_structp png, png_bytep source, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(source), size);
}

} // namespace

DecodedFile decode_png(std::string_view file, DecodeMode mode) {
    const PngContext<destroy_reader> context(
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_read_error, ignore_warning));
    const auto& [png, info] = context;
    const bool is_standard = mode == DecodeMode::standard;
    const int crc_action = is_standard ? PNG_CRC_ERROR_QUIT : PNG_CRC_QUIET_USE;
    png_set_crc_action(png, crc_action, crc_action);
    png_set_option(png, PNG_IGNORE_ADLER32, is_standard ? PNG_OPTION_OFF : PNG_OPTION_ON);
    png_set_read_fn(png, &file, read_bytes);
    png_read_info(png, info);

    const Size size{static_cast<int>(png_get_image_width(png, info)),
                    static_cast<int>(png_get_image_height(png, info))};
    DecodedFile result{DecodedImage(size, is_standard && png_get_bit_depth(png, info) == 16 ? 16 : 8)};
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    result.image.bit_depth == 16 ? png_set_swap(png) : png_set_strip_16(png);
    const int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < pass_count; ++pass) {
        for (int y = 0; y < size.height; ++y) {
            png_read_row(png, result.image.get_row(y), nullptr);
        }
    }
    if (is_standard) {
        png_read_end(png, info);
    }
    png_uint_32 exif_size = 0;
    if (png_bytep exif = nullptr; png_get_eXIf_1(png, info, &exif_size, &exif) != 0) {
        result.exif.assign(exif, exif + exif_size);
    }
    return result;
}

std::string encode_png(const DecodedImage& image) {
    const PngContext<png_destroy_write_struct> context(
        png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_write_error, ignore_warning));
    const auto& [png, info] = context;
    std::string file;
    png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
    png_set_compression_level(png, compression_level);
    png_set_IHDR(png, info, image.size.width, image.size.height, image.bit_depth, PNG_COLOR_TYPE_RGB_ALPHA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (int y = 0; y < image.size.height; ++y) {
        png_write_row(png, image.get_row(y));
    }
    png_write_end(png, nullptr);
    return file;
}

} // namespace motes
