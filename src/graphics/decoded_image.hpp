#pragma once

#include "graphics/frame.hpp"

#include <memory>
#include <string>

namespace motes {

inline constexpr std::size_t max_image_file_bytes = std::size_t{256} << 20U;
inline constexpr int max_image_pixel_count = 1 << 27;

/// A decoded image, upright and without the metadata of its file.
struct DecodedImage {
    Size size;
    int bit_depth = 8;                 ///< 8 or 16.
    std::vector<std::uint8_t> samples; ///< RGBA, top row first, in the host's byte order.

    DecodedImage() = default;

    /// Allocates `samples`. Throws InputError if `dimensions` exceeds `max_image_pixel_count`.
    DecodedImage(Size dimensions, int bits_per_sample);
    explicit DecodedImage(const Image& image);

    std::size_t get_pixel_bytes() const { return static_cast<std::size_t>(bit_depth) / 2; }
    std::uint8_t* get_row(int y) { return samples.data() + get_pixel_bytes() * size.width * y; }
    const std::uint8_t* get_row(int y) const { return samples.data() + get_pixel_bytes() * size.width * y; }

    /// Returns components from 0 to 1.
    Rgba get_color(int x, int y) const;

    /// Keeps the high 8 bits of each sample.
    Image to_image() const;

    bool operator==(const DecodedImage&) const = default;
};

/// Maps the image of a `picture` action to its `from`-`to` box or, by default, to the largest box that fits the world.
class ImagePlacement {
public:
    /// Returns the arguments of every engine's `picture` tool.
    static SettingList get_settings();

    ImagePlacement(const ValueMap& arguments, const Rect& world);

    /// Returns the nearest pixel, or transparent black outside the image.
    Rgba sample_color(Vec2 point) const;

private:
    std::shared_ptr<const DecodedImage> image_;
    Rect box_;
};

} // namespace motes
