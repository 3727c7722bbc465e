#include "engines/lattice/shading.hpp"

#include "engines/lattice/parameters.hpp"
#include "engines/lattice/simd_row.hpp"

#include <algorithm>

namespace motes::lattice {
namespace {

template <class Real> using FluxRow = Flux<std::array<Real, max_grid_size>>;

/// Shades a row of pixels, ignoring materials and assuming that every pixel covers as many cells as the first.
template <class Real> void shade_light(const ShadePixel<Real>& kernel, int pixel_row, const FluxRow<Real>& sums) {
    const CellRect pixel_cells = kernel.grid.get_pixel_cells(0, pixel_row);
    const float weight = 1 / static_cast<float>(pixel_cells.width() * pixel_cells.height());
    const int column_count = kernel.grid.get_column_count();
    std::uint32_t* pixels = kernel.pixels + static_cast<std::ptrdiff_t>(pixel_row) * column_count;
    if (kernel.color_mode != ColorMode::palette) {
        MOTES_IVDEP
        for (int column = 0; column < column_count; ++column) {
            const Flux<float> flux{static_cast<float>(sums.total[column]), static_cast<float>(sums.x[column]),
                                   static_cast<float>(sums.y[column])};
            pixels[column] = kernel.compute_tinted_pixel(flux, kernel.compute_level(flux.total, weight));
        }
        return;
    }
    // The palette lookup has its own loop, because it would prevent vectorization of the level computation.
    MOTES_IVDEP
    for (int column = 0; column < column_count; ++column) {
        pixels[column] =
            ShadePixel<Real>::get_palette_index(kernel.compute_level(static_cast<float>(sums.total[column]), weight));
    }
    for (int column = 0; column < column_count; ++column) {
        pixels[column] = kernel.palette[pixels[column]];
    }
}

/// Reshades the pixels that contain a material, and the last pixel, which may cover fewer cells.
template <class Real>
void shade_material_pixels(const ShadePixel<Real>& kernel, int pixel_row, const FluxRow<Real>& columns) {
    constexpr int lane_count = lane_count_for<Real>;
    const MaterialGridView& materials = kernel.materials;
    const int cells_per_pixel = kernel.grid.cells_per_pixel;
    const CellRect first = kernel.grid.get_pixel_cells(0, pixel_row);
    const int column_count = kernel.grid.get_column_count();
    const auto shade_column = [&](int column) {
        kernel.shade_pixel(column, pixel_row, {columns.total[column], columns.x[column], columns.y[column]});
    };
    int column = 0;
    for (int x = first.left / lane_count * lane_count; x < kernel.grid.cells.right; x += lane_count) {
        bool has_material = false;
        for (int y = first.top; y < first.bottom && !has_material; ++y) {
            has_material = simd::has_nonzero_byte<lane_count>(materials.material_ids + materials.get_index(x, y));
        }
        if (has_material) {
            const int end = std::min((x + lane_count - 1 - first.left) / cells_per_pixel + 1, column_count);
            for (column = std::max(column, (x - first.left) / cells_per_pixel); column < end; ++column) {
                if (cells_per_pixel > 1 ||
                    materials.material_ids[materials.get_index(first.left + column, first.top)] != 0) {
                    shade_column(column);
                }
            }
        }
    }
    shade_column(column_count - 1);
}

template <class Real> [[gnu::flatten]] void shade_row(const ShadePixel<Real>& shared_kernel, int pixel_row) {
    using V = Vector<Real>;
    const ShadePixel<Real> kernel = shared_kernel;
    const CellRect first = kernel.grid.get_pixel_cells(0, pixel_row);
    const int left = kernel.grid.cells.left / lane_count_for<Real> * lane_count_for<Real>;

    // `columns` is indexed by x. Only the visible range is written or read.
    FluxRow<Real> columns;
    for (int y = first.top; y < first.bottom; ++y) {
        for (int channel = 0; channel < kernel.interactions.channel_count; ++channel) {
            const ChannelView<Real>& light = kernel.channels[channel];
            const ContiguousRow<Real> row(light, y);
            for (int x = left; x < kernel.grid.cells.right; x += lane_count_for<Real>) {
                Flux<V> column_sum{};
                if (y > first.top || channel > 0) {
                    column_sum = {simd::load<V>(&columns.total[x]), simd::load<V>(&columns.x[x]),
                                  simd::load<V>(&columns.y[x])};
                }
                column_sum.accumulate(compute_flux(row.get_cells(kernel.materials, x, y).distribution, channel,
                                                   kernel.color_mode, kernel.weights));
                simd::store(&columns.total[x], column_sum.total);
                simd::store(&columns.x[x], column_sum.x);
                simd::store(&columns.y[x], column_sum.y);
            }
        }
    }
    // `columns` is compacted in place to one entry per pixel, which is safe because `column` never exceeds x.
    const int column_count = kernel.grid.get_column_count();
    for (int column = 0; column < column_count && (kernel.grid.cells_per_pixel > 1 || first.left > 0); ++column) {
        const CellRect pixel_cells = kernel.grid.get_pixel_cells(column, pixel_row);
        Flux<Real> sum{};
        for (int x = pixel_cells.left; x < pixel_cells.right; ++x) {
            sum.accumulate({columns.total[x], columns.x[x], columns.y[x]});
        }
        columns.total[column] = sum.total;
        columns.x[column] = sum.x;
        columns.y[column] = sum.y;
    }
    shade_light(kernel, pixel_row, columns);

    shade_material_pixels(kernel, pixel_row, columns);
}

} // namespace

template <class Real> template <Isa> ShadeFunctions<Real> ShadeFunctions<Real>::create() {
    return {lattice::shade_row<Real>};
}

template ShadeFunctions<float> ShadeFunctions<float>::create<simd::compiled_isa>();
template ShadeFunctions<double> ShadeFunctions<double>::create<simd::compiled_isa>();

} // namespace motes::lattice
