#include "graphics/decoded_image.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "schema/shapes.hpp"

#include <array>
#include <cstring>
#include <span>

namespace motes {

DecodedImage::DecodedImage(Size dimensions, int bits_per_sample) : size(dimensions), bit_depth(bits_per_sample) {
    if (1.0 * size.width * size.height > max_image_pixel_count) {
        throw InputError(format_text("image size {} x {} exceeds the limit of {} pixels; scale the image down",
                                     size.width, size.height, max_image_pixel_count));
    }
    samples.resize(get_pixel_bytes() * size.width * size.height);
}

DecodedImage::DecodedImage(const Image& image) : DecodedImage(image.size, 8) {
    std::memcpy(samples.data(), image.pixels.data(), samples.size());
}

Image DecodedImage::to_image() const {
    Image image(size);
    const std::span bytes = std::as_writable_bytes(std::span(image.pixels));
    const std::size_t sample_bytes = get_pixel_bytes() / 4;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = std::byte{samples[(index + 1) * sample_bytes - 1]};
    }
    return image;
}

Rgba DecodedImage::get_color(int x, int y) const {
    const std::uint8_t* pixel = get_row(y) + get_pixel_bytes() * x;
    if (bit_depth == 8) {
        return {Rgb(pixel[0], pixel[1], pixel[2]) * (1 / 255.0F), static_cast<float>(pixel[3]) / 255};
    }
    std::array<std::uint16_t, 4> components{};
    std::memcpy(components.data(), pixel, sizeof components);
    return Rgba(components[0], components[1], components[2], components[3]) / 65535.0F;
}

SettingList ImagePlacement::get_settings() {
    return {{.name = "file",
             .type = Setting::Type::image,
             .default_value = "",
             .help = "Its path, from the scene's folder.",
             .is_required = true},
            make_point_setting("from", "Where its top left corner goes. With no corners, it is as large as fits."),
            make_point_setting("to", "Where its bottom right corner goes.")};
}

ImagePlacement::ImagePlacement(const ValueMap& arguments, const Rect& world)
    : image_(std::get<std::shared_ptr<const DecodedImage>>(arguments.at("file"))),
      box_{get_value_or(arguments, "from", world.min), get_value_or(arguments, "to", world.max)} {
    if (!arguments.contains("from") && !arguments.contains("to")) {
        const Vec2 size = image_->size.to_vec2();
        const Vec2 half_size = size * std::min(world.get_size().x / size.x, world.get_size().y / size.y) / 2.0;
        box_ = {world.get_center() - half_size, world.get_center() + half_size};
    }
}

Rgba ImagePlacement::sample_color(Vec2 point) const {
    const Vec2 uv = (point - box_.min) / box_.get_size();
    if (!Rect{Vec2(0.0), Vec2(1.0)}.contains(uv)) {
        return Rgba(0.0F);
    }
    const Vec2 size = image_->size.to_vec2();
    const glm::ivec2 pixel(glm::min(uv * size, size - 1.0));
    return image_->get_color(pixel.x, pixel.y);
}

} // namespace motes
