#include "base/error.hpp"
#include "base/format.hpp"
#include "graphics/codecs/decoders.hpp"

#include <cstdio>
#include <jpeglib.h>
// jerror.h needs the configuration that jpeglib.h includes.
#include <jerror.h>

namespace motes {
namespace {

/// Encoders write about ten. Each scan costs a pass over the image, however few bytes it has.
constexpr int max_scan_count = 500;

constexpr int exif_marker = JPEG_APP0 + 1;

[[noreturn]] void throw_error(j_common_ptr decoder) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    decoder->err->format_message(decoder, message.data());
    throw InputError("the JPEG is damaged or not supported: " + escape_control_characters(message.data()));
}

/// Throws for the warnings that mean lost or wrong pixels.
void handle_message(j_common_ptr decoder, int level) {
    constexpr std::array harmless_codes{JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
    const int code = decoder->err->msg_code;
    // Missing pixels raise a warning of their own, but a missing progressive scan does not.
    const bool lacks_only_end_marker =
        code == JWRN_JPEG_EOF && reinterpret_cast<j_decompress_ptr>(decoder)->progressive_mode == FALSE;
    if (level < 0 && !std::ranges::contains(harmless_codes, code) && !lacks_only_end_marker) {
        throw_error(decoder);
    }
}

void check_scan_count(j_common_ptr decoder) {
    if (reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number > max_scan_count) {
        throw InputError(format_text("the JPEG has more than the limit of {} scans", max_scan_count));
    }
}

void convert_cmyk_to_rgba(std::span<std::uint8_t> samples, bool is_inverted) {
    const auto get_lightness = [&](std::size_t index) { return is_inverted ? samples[index] : 255 - samples[index]; };
    for (std::size_t pixel = 0; pixel < samples.size(); pixel += 4) {
        for (std::size_t index = pixel; index < pixel + 3; ++index) {
            samples[index] = static_cast<std::uint8_t>((get_lightness(index) * get_lightness(pixel + 3) + 127) / 255);
        }
        samples[pixel + 3] = 255;
    }
}

} // namespace

DecodedFile decode_jpeg(std::string_view file) {
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{.progress_monitor = check_scan_count};
    jpeg_decompress_struct decoder{.err = jpeg_std_error(&errors)};
    errors.error_exit = throw_error;
    errors.emit_message = handle_message;
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&decoder, jpeg_destroy_decompress);
    jpeg_create_decompress(&decoder);
    decoder.progress = &progress;
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&decoder, exif_marker, 0xffff);
    jpeg_read_header(&decoder, TRUE);

    DecodedFile result{
        DecodedImage({static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)}, 8)};
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker != nullptr && result.exif.empty();
         marker = marker->next) {
        const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
        result.exif = data.starts_with(exif_header) ? data : "";
    }
    const bool is_cmyk = decoder.out_color_space == JCS_CMYK;
    decoder.out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&decoder);
    while (decoder.output_scanline < decoder.output_height) {
        JSAMPROW row = result.image.get_row(static_cast<int>(decoder.output_scanline));
        jpeg_read_scanlines(&decoder, &row, 1);
    }
    if (is_cmyk) {
        convert_cmyk_to_rgba(result.image.samples, decoder.saw_Adobe_marker == TRUE);
    }
    return result;
}

} // namespace motes
