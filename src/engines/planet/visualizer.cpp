#include "engines/planet/visualizer.hpp"

#include "engines/planet/cpu_stepper.hpp"
#include "graphics/grid_image_builder.hpp"

namespace motes::planet {
namespace {

/// The star field extends this many grid sizes in every direction.
constexpr int backdrop_margin = 8;

/// The magma noise pattern oscillates with this period.
constexpr Tick noise_period_ticks = 100'000;

Palette make_palette(const MaterialRegistry& registry) {
    Palette palette{};
    for (int rank = 0; rank < registry.size(); ++rank) {
        const MaterialKeys& keys = registry.get_keys(rank);
        palette.appearances[rank] = {parse_hex_color(keys.color), static_cast<float>(keys.grain),
                                     static_cast<float>(keys.glow), static_cast<float>(keys.opacity)};
    }
    // The gradient stops are 256 K apart.
    std::vector<Rgb> incandescence(3, Rgb(0));
    incandescence.append_range(std::array{Rgb(0.05, 0.003, 0), Rgb(0.33, 0.025, 0.01), Rgb(0.76, 0.12, 0.02),
                                          Rgb(1, 0.38, 0.04), Rgb(1, 0.66, 0.15), Rgb(1, 0.86, 0.42), Rgb(1, 0.95, 0.7),
                                          Rgb(1, 0.98, 0.85), Rgb(1, 1, 0.95)});
    incandescence.resize(17, Rgb(1));
    fill_gradient(palette.incandescence, incandescence);
    // The gradient is indexed by the square root of the temperature, so the third stop is 250 K.
    fill_gradient(palette.thermal,
                  {Rgb(0.9, 0.95, 1), Rgb(0.35, 0.6, 1), Rgb(0.05, 0.12, 0.42), Rgb(0.42, 0.1, 0.5),
                   Rgb(0.8, 0.18, 0.3), Rgb(0.98, 0.48, 0.1), Rgb(1, 0.8, 0.25), Rgb(1, 0.96, 0.7), Rgb(1)});
    fill_gradient(palette.pressure,
                  {{0.16, 0.1, 0.42}, {0.12, 0.4, 0.62}, {0.1, 0.68, 0.55}, {0.6, 0.86, 0.25}, {1, 0.93, 0.35}});
    palette.directions = {Rgb(0.9, 0.25, 0.25), Rgb(0.95, 0.65, 0.2),  Rgb(0.6, 0.85, 0.25), Rgb(0.2, 0.75, 0.45),
                          Rgb(0.2, 0.8, 0.85),  Rgb(0.25, 0.45, 0.95), Rgb(0.6, 0.35, 0.95), Rgb(0.9, 0.35, 0.75)};
    return palette;
}

/// Shades the visible part of a planet on the device that stores it.
class PlanetVisualizer final : public Visualizer {
public:
    explicit PlanetVisualizer(const PlanetState& state)
        : state_(state), image_builder_(state.stream),
          palette_(state.stream, std::array{make_palette(state.registry)}) {}

    Frame build_frame(const ViewRequest& request) override {
        const auto view = static_cast<View>(std::ranges::find(view_names, request.view) - view_names.begin());
        const auto time = static_cast<float>(std::abs(state_.tick % noise_period_ticks - noise_period_ticks / 2)) / 500;
        const CellRect bounds = state_.world.get_bounds();
        const CellRect drawn_cells = bounds.expand(view == View::material ? backdrop_margin * bounds.width() : 0);
        const auto shade_grid = [&](const PixelGrid& grid, std::uint32_t* pixels) {
            shade_pixels(state_.stream, grid, ShadePixel{state_.world, palette_.data(), view, time, grid, pixels},
                         get_simd_functions<CpuStepper>(state_.stream.get_cpu_config().isa).shade_row);
        };
        return image_builder_.build_frame(request, bounds, drawn_cells, state_.parameters.glow, shade_grid);
    }

private:
    const PlanetState& state_;
    GridImageBuilder image_builder_;
    Buffer<Palette> palette_;
};

} // namespace

std::unique_ptr<Visualizer> create_visualizer(const PlanetState& state) {
    return std::make_unique<PlanetVisualizer>(state);
}

} // namespace motes::planet
