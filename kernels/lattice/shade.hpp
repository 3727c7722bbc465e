#pragma once

// Kernels that convert magnitudes to colors.

#include "kernels/lattice/channel.hpp"
#include "kernels/lattice/material.hpp"

#include <cmath>
#include <cstring>

namespace motes::lattice {

/// The quantity from which a view derives the color of light.
enum class ColorMode : std::uint8_t {
    palette,   ///< The magnitude alone selects a palette entry.
    direction, ///< Each direction is weighted by its unit vector.
    channel,   ///< Each channel is weighted by the red and green fractions of its color.
};

using Weight = std::array<float, 2>;

/// The total magnitude of a cell, and its sums weighted by the two components of a Weight.
template <class V> struct Flux {
    V total;
    V x;
    V y;

    MOTES_HOST_DEVICE void accumulate(const Flux& other) { *this = {total + other.total, x + other.x, y + other.y}; }
};

template <class Distribution, class V = Distribution::Value>
MOTES_HOST_DEVICE Flux<V> compute_flux(const Distribution& distribution, int channel, ColorMode color_mode,
                                       const Weight* weights) {
    if (color_mode == ColorMode::palette) {
        return {sum_magnitudes(distribution), V{}, V{}};
    }
    if (color_mode == ColorMode::channel) {
        const V cell_total = sum_magnitudes(distribution);
        return {cell_total, cell_total * weights[channel][0], cell_total * weights[channel][1]};
    }
    Flux<V> flux{};
    for (int direction = 0; direction < distribution.size(); ++direction) {
        const V magnitude = distribution.get(direction);
        flux.accumulate({magnitude, magnitude * weights[direction][0], magnitude * weights[direction][1]});
    }
    return flux;
}

/// The absolute error is at most 0.008, and the result is identical on every device.
MOTES_HOST_DEVICE float approximate_log2(float value) {
    std::int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const float fraction = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
    return static_cast<float>((bits >> 23) - 127) + fraction + 0.3466F * fraction * (1 - fraction);
}

inline constexpr int palette_size = 1024;

/// Shades one pixel for each block of cells in `grid`.
template <class Real> struct ShadePixel {
    static constexpr const char* name = "lattice.shade";

    const ChannelView<Real>* channels;
    MaterialGridView materials;
    InteractionView<Real> interactions;
    PixelGrid grid;
    float log_black; ///< Base-2 logarithm of the magnitude at the start of the palette.
    float log_range; ///< Range of the palette in stops.
    ColorMode color_mode;
    const std::uint32_t* palette; ///< One packed pixel per level.
    Rgb black;
    const Weight* weights;
    std::uint32_t* pixels;

    // The sum runs down each column and then across, in the same order as the CPU's row loop.
    MOTES_HOST_DEVICE void operator()(int column, int row) const {
        const CellRect pixel_cells = grid.get_pixel_cells(column, row);
        Flux<Real> sum{};
        for (int x = pixel_cells.left; x < pixel_cells.right; ++x) {
            Flux<Real> column_sum{};
            for (int y = pixel_cells.top; y < pixel_cells.bottom; ++y) {
                for (int channel = 0; channel < interactions.channel_count; ++channel) {
                    column_sum.accumulate(
                        compute_flux(CellDistribution<Real>{channels[channel], x, y}, channel, color_mode, weights));
                }
            }
            sum.accumulate(column_sum);
        }
        shade_pixel(column, row, sum);
    }

    /// Returns a level from 0 to 1. `weight` is the reciprocal of the number of cells summed in `total`.
    MOTES_HOST_DEVICE float compute_level(float total, float weight) const {
        return saturate((approximate_log2(total * weight) - log_black) / log_range);
    }

    MOTES_HOST_DEVICE static std::uint32_t get_palette_index(float level) {
        return static_cast<std::uint32_t>(static_cast<int>(level * (palette_size - 1)));
    }

    /// `sum` is the flux summed over the pixel's cells.
    MOTES_HOST_DEVICE void shade_pixel(int column, int row, const Flux<Real>& sum) const {
        const Flux<float> flux{static_cast<float>(sum.total), static_cast<float>(sum.x), static_cast<float>(sum.y)};
        const CellRect pixel_cells = grid.get_pixel_cells(column, row);
        const float weight = 1 / static_cast<float>(pixel_cells.width() * pixel_cells.height());
        const float level = compute_level(flux.total, weight);
        const std::uint32_t pixel =
            color_mode == ColorMode::palette ? palette[get_palette_index(level)] : compute_tinted_pixel(flux, level);
        const Rgb light_color = unpack_pixel(pixel);

        Rgb color = light_color;
        for (int y = pixel_cells.top; y < pixel_cells.bottom; ++y) {
            for (int x = pixel_cells.left; x < pixel_cells.right; ++x) {
                if (const int cell = materials.get_index(x, y); materials.material_ids[cell] != 0) {
                    color += (shade_material(cell, light_color) - light_color) * weight;
                }
            }
        }
        pixels[row * grid.get_column_count() + column] = pack_pixel(color, 0) | (pixel & 0xff000000U);
    }

    /// Light of a single direction or channel gets a saturated hue; an even mixture is gray.
    MOTES_HOST_DEVICE std::uint32_t compute_tinted_pixel(const Flux<float>& flux, float level) const {
        const float x = flux.x / max(flux.total, 1e-30F);
        const float y = flux.y / max(flux.total, 1e-30F);
        const float max_fraction = max(max(x, y), 1 - x - y);
        const float saturation_gain = 0.62F / (std::sqrt(x * x + y * y) + 0.12F);
        const float channel_mix = color_mode == ColorMode::channel ? 1 : 0;
        const float brightness = level * (2 - level) * level * (2 - level);
        const float whiteness = (0.6F - 0.3F * channel_mix) * level * level * level * level;
        const auto compute_component = [&](float fraction, float projection) {
            const float tint =
                saturate(lerp(0.56F + saturation_gain * projection, fraction / max_fraction, channel_mix));
            return (tint + (1 - tint) * whiteness) * brightness;
        };
        return pack_pixel({black.x + compute_component(x, x), black.y + compute_component(y, 0.866F * y - 0.5F * x),
                           black.z + compute_component(1 - x - y, -0.866F * y - 0.5F * x)},
                          level * level);
    }

private:
    /// A material darkens as its stock is depleted, and a wall attenuates the light drawn over it.
    MOTES_HOST_DEVICE Rgb shade_material(int cell, const Rgb& light_color) const {
        const MaterialTraits& traits = materials.get_traits(cell);
        const Real capacity = interactions.reactions[materials.material_ids[cell]].capacity;
        const auto stock_fraction =
            static_cast<float>(interactions.stock[cell] < capacity ? interactions.stock[cell] / capacity : 1);
        const float light_visibility = traits.is_wall ? 0.25F : 1.0F;
        const float opacity = traits.is_wall ? 1.0F : 0.08F + 0.92F * stock_fraction;
        const Rgb base_color = 0.10F + (traits.color - 0.10F) * opacity;
        return base_color + (1.0F - base_color) * light_color * light_visibility;
    }
};

/// Adds one channel's magnitude, summed over directions, to each cell's total.
template <class Real> struct SumDirections {
    static constexpr const char* name = "lattice.sum_directions";

    ChannelView<Real> light;
    CellRect cells;
    Real* totals;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        totals[(y - cells.top) * cells.width() + (x - cells.left)] +=
            sum_magnitudes(CellDistribution<Real>{light, x, y});
    }
};

} // namespace motes::lattice
