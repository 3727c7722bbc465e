#include "graphics/stencil.hpp"

#include "device/buffer.hpp"
#include "graphics/decoded_image.hpp"
#include "kernels/math/perspective_camera.hpp"

#include <algorithm>
#include <utility>

namespace motes {

Tool make_picture_tool() {
    return {.name = "picture",
            .help = "Paints each cell with the material whose colour is nearest to a picture's. Black is empty.",
            .gesture = Tool::Gesture::none,
            .settings = ImagePlacement::get_settings()};
}

void paint_image(Stream& stream, const Action& action, CellRect world, const std::vector<Rgb>& colors,
                 const std::function<void(std::size_t color_index, const Shape& cells)>& paint_cells) {
    constexpr std::int16_t no_color = -1;
    const ImagePlacement placement(action.values, Rect::from_cells(world));
    std::vector<std::int16_t> color_indices(static_cast<std::size_t>(world.width()) * world.height());
    stream.get_cpu_config().parallel_for(world.height(), [&](int y) {
        Rgba previous_color(0.0F);
        std::int16_t nearest_index = no_color;
        for (int x = 0; x < world.width(); ++x) {
            if (const Rgba color = placement.sample_color({x, y}); color != std::exchange(previous_color, color)) {
                const auto get_squared_distance = [&](const Rgb& other) {
                    return dot(other - Rgb(color), other - Rgb(color));
                };
                nearest_index = color.w < 0.5F
                                    ? no_color
                                    : static_cast<std::int16_t>(
                                          std::ranges::min_element(colors, {}, get_squared_distance) - colors.begin());
            }
            color_indices[static_cast<std::size_t>(y) * world.width() + x] = nearest_index;
        }
    });
    std::vector<bool> is_used(colors.size() + 1);
    for (const std::int16_t color_index : color_indices) {
        is_used[color_index + 1] = true;
    }
    const Buffer<std::int16_t> stencil(stream, std::span<const std::int16_t>(color_indices));
    for (std::size_t color_index = 0; color_index < colors.size(); ++color_index) {
        if (is_used[color_index + 1]) {
            paint_cells(color_index, {.kind = Shape::Kind::box,
                                      .to = {world.width() - 1, world.height() - 1},
                                      .stencil = stencil.data(),
                                      .stencil_value = static_cast<int>(color_index)});
        }
    }
}

} // namespace motes
