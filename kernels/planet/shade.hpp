#pragma once

#include "kernels/math/noise.hpp"
#include "kernels/math/pixel.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

enum class View : std::uint8_t { material, temperature, pressure, gravity };

struct MaterialAppearance {
    Rgb color;
    float grain;
    float glow;
    float opacity; ///< Applies only to gases.
};

/// Material appearances by rank, and the color gradients for temperature and pressure.
struct Palette {
    static constexpr int step_count = 512;
    static constexpr int temperature_per_step = 64; ///< In units of the temperature plane.

    std::array<MaterialAppearance, LookupTable::capacity> appearances;
    std::array<Rgb, step_count> incandescence;
    std::array<Rgb, step_count> thermal;
    std::array<Rgb, step_count> pressure;
    std::array<Rgb, 8> directions;
};

/// Shades one pixel of `grid` as the mean of all cells that it covers, which prevents aliasing.
struct ShadePixel {
    static constexpr const char* name = "planet.shade";
    PlanetView world;
    const Palette* palette;
    View view;
    float time; ///< Animates the noise pattern of molten cells.
    PixelGrid grid;
    std::uint32_t* pixels;

    MOTES_HOST_DEVICE void operator()(int column, int row) const {
        const CellRect pixel_cells = grid.get_pixel_cells(column, row);
        const CellRect visible_cells = pixel_cells.intersect(world.get_bounds());
        const Rgb space = shade_space(pixel_cells.left / grid.cells_per_pixel, pixel_cells.top / grid.cells_per_pixel);
        ShadedCell sum{};
        if (visible_cells.empty()) {
            sum = {view == View::material ? space : Rgb{}, 0};
        } else {
            const PixelContext context =
                view == View::material ? compute_context(visible_cells.left, visible_cells.top, space) : PixelContext{};
            const float weight = 1 / static_cast<float>(visible_cells.width() * visible_cells.height());
            for (int y = visible_cells.top; y < visible_cells.bottom; ++y) {
                for (int x = visible_cells.left; x < visible_cells.right; ++x) {
                    const ShadedCell shaded =
                        view == View::material ? shade_material(x, y, context) : ShadedCell{shade_diagnostic(x, y), 0};
                    sum = {sum.color + shaded.color * weight, sum.glow + shaded.glow * weight};
                }
            }
        }
        pixels[row * grid.get_column_count() + column] = pack_pixel(sum.color, sum.glow);
    }

private:
    struct ShadedCell {
        Rgb color;
        float glow;
    };

    /// Values that are uniform across all cells of one pixel.
    struct PixelContext {
        Rgb sky; ///< Space color composited with the local gases.
        float sky_glow;
        float depth; ///< Ranges from 0 at the ground or sea surface to 1.
        float noise;
    };

    MOTES_HOST_DEVICE static Rgb shade_space(int x, int y) {
        const float star = max(hash_noise(x, y, 1) - 0.9982F, 0.0F) * 555;
        const float brightness = star * star * star * 0.85F + star * 0.15F;
        return Rgb(0.012F, 0.014F, 0.034F) + Rgb(0.9F, 0.92F, 1.0F) * brightness;
    }

    MOTES_HOST_DEVICE Int16Scalar get_cell_or_vacuum(int x, int y) const {
        return world.get_bounds().contains(x, y) ? world.at("cell", x, y)
                                                 : world.materials->transitions[world.materials->vacuum].cell;
    }

    MOTES_HOST_DEVICE PixelContext compute_context(int x, int y, const Rgb& space) const {
        const Int16Scalar origin_cell = world.at("cell", x, y);
        const int vacuum = world.materials->vacuum;
        if (get_rank(origin_cell).value() == vacuum && grid.cells_per_pixel == 1) {
            return {space, 0, 0, 0};
        }
        // Samples above the cell estimate its depth, which sets the halo of gases and the darkening of other cells.
        constexpr int sample_count = 6;
        const int center = world.size / 2;
        const auto dx = static_cast<float>(x - center);
        const auto dy = static_cast<float>(y - center);
        const float unit = static_cast<float>(world.size) / 640;
        const float stride = (has_state(State::gas, origin_cell) ? 9 : 5) * unit / (std::sqrt(dx * dx + dy * dy) + 1);
        const float start = hash_noise(x, y, 2);
        int non_vacuum_count = 0;
        int non_gas_count = 0;
        for (int sample = 0; sample < sample_count; ++sample) {
            const float distance = (static_cast<float>(sample) + start) * stride;
            const Int16Scalar above =
                get_cell_or_vacuum(x + static_cast<int>(dx * distance), y + static_cast<int>(dy * distance));
            non_vacuum_count += get_rank(above).value() == vacuum ? 0 : 1;
            non_gas_count += has_state(State::gas, above) ? 0 : 1;
        }
        PixelContext context{space, 0, static_cast<float>(non_gas_count) / sample_count, 0};
        if (has_state(State::gas, origin_cell) || grid.cells_per_pixel > 1) {
            blend_gases(x, y, static_cast<float>(non_vacuum_count) / sample_count, context);
        }
        if (!has_state(State::gas, origin_cell) || grid.cells_per_pixel > 1) {
            const float u = dx / unit / 26;
            const float v = dy / unit / 26;
            const float warp = value_noise(u * 0.6F + time, v * 0.6F - time, 3) * 2.5F;
            const bool is_molten =
                world.at("temperature", x, y) > 1000 * units_per_kelvin && !has_state(State::solid, origin_cell);
            context.noise = is_molten ? value_noise(u + warp, v - warp, 4) : value_noise(u * 3, v * 3, 5);
        }
        return context;
    }

    /// Blurs gases over neighboring cells, so isolated cells appear as haze. Low-opacity gases fade toward space.
    MOTES_HOST_DEVICE void blend_gases(int x, int y, float thickness, PixelContext& context) const {
        constexpr int radius = 2;
        const float opacity_scale = 0.2F + 0.8F * thickness;
        Rgb color{};
        float opacity_sum = 0;
        float glow = 0;
        float gas_count = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = max(dy, -dy) - radius; dx <= radius - max(dy, -dy); ++dx) {
                if (const Int16Scalar cell = world.at("cell", x + dx, y + dy); has_state(State::gas, cell)) {
                    const MaterialAppearance& appearance = palette->appearances[get_rank(cell).value()];
                    const float opacity = appearance.opacity * (appearance.opacity < 0.7F ? opacity_scale : 1);
                    color += appearance.color * opacity;
                    opacity_sum += opacity;
                    glow += appearance.glow;
                    gas_count += 1;
                }
            }
        }
        if (gas_count > 0) {
            // Flame cells are sparse, so their color is boosted above the mean brightness.
            context.sky = context.sky * max(1 - 2 * opacity_sum / gas_count, 0.0F) +
                          color / gas_count * (1 + 2 * glow / gas_count * (1 - glow / gas_count));
            context.sky_glow = min(2 * glow / gas_count, 1.0F);
        }
    }

    MOTES_HOST_DEVICE ShadedCell shade_material(int x, int y, const PixelContext& context) const {
        const Int16Scalar cell = world.at("cell", x, y);
        if (has_state(State::gas, cell)) {
            return {context.sky, context.sky_glow};
        }
        const int rank = get_rank(cell).value();
        const MaterialAppearance& appearance = palette->appearances[rank];
        const bool is_liquid = static_cast<bool>(has_state(State::liquid, cell));
        const float grain = 1 + appearance.grain * (hash_noise(x, y) + context.noise - 1);
        const Rgb depth_tint = is_liquid ? Rgb(1.35F, 1.3F, 1.15F) - Rgb(1.1F, 0.9F, 0.6F) * context.depth
                                         : Rgb(1.12F - 0.38F * context.depth);

        const int temperature =
            is_bubble(cell) ? world.materials->erupts_at.entries[rank] : world.at("temperature", x, y);
        const float display_temperature =
            static_cast<float>(temperature) *
            (is_liquid ? 0.78F + 0.24F * context.noise + 0.2F * (1 - context.depth) : 0.93F * (0.75F + 0.25F * grain));
        const Rgb heat = palette->incandescence[min(
            max(static_cast<int>(display_temperature) / Palette::temperature_per_step, 0), Palette::step_count - 1)];
        const Rgb base_color = appearance.color * grain * (appearance.glow > 0 ? Rgb(1) : depth_tint);
        // Incandescent glow decreases with depth, so only cells near the surface illuminate the sky.
        return {base_color * (1 - heat.x * (1 - appearance.glow)) + heat * (1 - appearance.glow * 0.8F),
                max(appearance.glow, heat.x * (1 - 0.8F * context.depth))};
    }

    MOTES_HOST_DEVICE Rgb shade_diagnostic(int x, int y) const {
        const Int16Scalar cell = world.at("cell", x, y);
        const auto get_gradient_index = [](int value, float limit) {
            return static_cast<int>(std::sqrt(saturate(static_cast<float>(value) / limit)) * (Palette::step_count - 1));
        };
        const bool is_gas = static_cast<bool>(has_state(State::gas, cell));
        if (view == View::gravity) {
            return palette->directions[world.at("gravity", x, y) & 7] * (is_gas ? 0.55F : 1.0F);
        }
        if (get_rank(cell).value() == world.materials->vacuum) {
            return {};
        }
        if (view == View::temperature) {
            return palette->thermal[get_gradient_index(world.at("temperature", x, y), max_temperature)];
        }
        if (!has_state(State::liquid, cell)) {
            return palette->appearances[get_rank(cell).value()].color * 0.08F + (is_gas ? 0.02F : 0.1F);
        }
        const float max_depth = 0.4F * static_cast<float>(world.size * world.height_units_per_cell);
        return palette->pressure[get_gradient_index(world.at("head", x, y) - world.at("height", x, y), max_depth)];
    }
};

} // namespace motes::planet
