#include "engines/lattice/visualizer.hpp"

#include "engines/lattice/shading.hpp"
#include "graphics/grid_image_builder.hpp"

namespace motes::lattice {
namespace {

/// At exposure 0 and contrast 1, the palette spans magnitudes from 2^-12 to 2^4.
constexpr double log_white = 4;
constexpr double range_in_stops = 16;

constexpr Rgb background_color{0.016F, 0.018F, 0.04F};

/// The gradient runs from `background_color` through violet and orange to white.
std::vector<std::uint32_t> make_palette() {
    std::vector<Rgb> palette(palette_size);
    fill_gradient(palette, {background_color,
                            {0.05, 0.04, 0.15},
                            {0.15, 0.06, 0.32},
                            {0.37, 0.08, 0.44},
                            {0.67, 0.14, 0.39},
                            {0.92, 0.32, 0.19},
                            {1, 0.62, 0.13},
                            {1, 0.88, 0.48},
                            {1, 1, 0.97}});
    std::vector<std::uint32_t> pixels;
    for (const Rgb& color : palette) {
        const float level = static_cast<float>(pixels.size()) / (palette_size - 1);
        pixels.push_back(pack_pixel(color, level * level));
    }
    return pixels;
}

std::vector<Weight> make_direction_weights(int direction_count) {
    std::vector<Weight> weights;
    for (int direction = 0; direction < direction_count; ++direction) {
        const Vec2 unit_vector = get_direction_vector(direction, direction_count);
        weights.push_back({static_cast<float>(unit_vector.x), static_cast<float>(unit_vector.y)});
    }
    return weights;
}

std::vector<Weight> make_channel_weights(const Axes& axes, Axes::Axis axis) {
    std::vector<Weight> weights;
    for (int channel = 0; channel < axes.get_channel_count(); ++channel) {
        const Rgb color = axes.get_color(axis, channel);
        const Rgb fractions = color / (color.x + color.y + color.z);
        weights.push_back({fractions.x, fractions.y});
    }
    return weights;
}

class LatticeVisualizer final : public Visualizer {
public:
    explicit LatticeVisualizer(const State& state)
        : state_(state), image_builder_(state.stream), palette_(state.stream, make_palette()) {}

    Frame build_frame(const ViewRequest& request) override {
        return state_.visit_grids([&](const auto& grids) { return shade_grids(grids, request); });
    }

private:
    template <class T> const T* upload_table(Buffer<std::byte>& buffer, std::span<const T> values) {
        reserve_buffer(state_.stream, buffer, values.size_bytes());
        buffer.upload(std::as_bytes(values));
        return reinterpret_cast<const T*>(buffer.data());
    }

    std::pair<ColorMode, std::vector<Weight>> select_coloring(const std::string& view) const {
        const Axes axes(state_.parameters);
        if (view == "direction") {
            return {ColorMode::direction, make_direction_weights(state_.parameters.direction_count)};
        }
        if (view == "magnitude") {
            return {state_.parameters.bands.empty() ? ColorMode::palette : ColorMode::channel,
                    make_channel_weights(axes, Axes::bands)};
        }
        return {ColorMode::channel, make_channel_weights(axes, view == "speed" ? Axes::speeds : Axes::types)};
    }

    template <class Real> Frame shade_grids(const Grids<Real>& grids, const ViewRequest& request) {
        const Parameters& parameters = state_.parameters;
        const double range = range_in_stops / parameters.contrast;
        const auto [color_mode, weights] = select_coloring(request.view);
        ShadePixel<Real> kernel{.channels = upload_table(channels_, grids.field.get_channels()),
                                .materials = grids.material_grid.get_view(),
                                .interactions = grids.material_grid.get_interactions(),
                                .log_black = static_cast<float>(log_white - parameters.exposure - range),
                                .log_range = static_cast<float>(range),
                                .color_mode = color_mode,
                                .palette = palette_.data(),
                                .black = background_color,
                                .weights = upload_table<Weight>(weights_, weights)};
        // NOLINTNEXTLINE(readability-non-const-parameter): the check misses the write through a dependent member.
        const auto shade_image = [&](const PixelGrid& grid, std::uint32_t* pixels) {
            kernel.grid = grid;
            kernel.pixels = pixels;
            const Isa isa = state_.stream.get_cpu_config().isa;
            shade_pixels(state_.stream, grid, kernel, get_simd_functions<ShadeFunctions<Real>>(isa).shade_row);
        };
        const CellRect bounds = parameters.get_cell_bounds();
        return image_builder_.build_frame(request, bounds, bounds, parameters.glow, shade_image);
    }

    const State& state_;
    GridImageBuilder image_builder_;
    Buffer<std::uint32_t> palette_;
    Buffer<std::byte> channels_;
    Buffer<std::byte> weights_;
};

} // namespace

std::unique_ptr<Visualizer> create_visualizer(const State& state) {
    return std::make_unique<LatticeVisualizer>(state);
}

} // namespace motes::lattice
