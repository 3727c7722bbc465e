#include "graphics/grid_image_builder.hpp"

#include "graphics/software_bloom.hpp"

#include <algorithm>
#include <cmath>

namespace motes {
namespace {

/// The radius is a fraction of the image's shorter side, so that a video matches the window at any size.
constexpr double bloom_radius_fraction = 0.03;

/// An image still looks smooth with up to a third more cells than pixels.
constexpr double min_pixels_per_cell = 0.75;

constexpr double max_block_size = 8192;

/// Includes a `margin` of cells whose bloom extends into the view. Blocks are aligned to a fixed grid, so that panning
/// does not shimmer.
CellRect get_visible_cells(CellRect drawn_cells, Rect visible, double margin, int block_size) {
    const auto snap_to_grid = [&](double coordinate, int low, int high, int block_offset) {
        return static_cast<int>(std::floor(std::clamp<double>(coordinate + 0.5, low - 1, high) / block_size) +
                                block_offset) *
               block_size;
    };
    return drawn_cells.intersect({snap_to_grid(visible.min.x - margin, drawn_cells.left, drawn_cells.right, 0),
                                  snap_to_grid(visible.min.y - margin, drawn_cells.top, drawn_cells.bottom, 0),
                                  snap_to_grid(visible.max.x + margin, drawn_cells.left, drawn_cells.right, 1),
                                  snap_to_grid(visible.max.y + margin, drawn_cells.top, drawn_cells.bottom, 1)});
}

} // namespace

Frame GridImageBuilder::build_frame(const ViewRequest& request, CellRect world, CellRect drawn_cells,
                                    double bloom_strength, const ShadeFunction& shade) {
    Frame frame{.request = request, .geometry = {Rect::from_cells(world)}};
    const Projection projection(frame.geometry.bounds, request.camera, request.size);
    const double bloom_radius =
        bloom_radius_fraction * std::min(request.size.width, request.size.height) / projection.get_scale();
    const auto block_size =
        static_cast<int>(std::min(std::ceil(min_pixels_per_cell / projection.get_scale()), max_block_size));
    const PixelGrid grid{
        get_visible_cells(drawn_cells, projection.get_visible_rect(), 2 * bloom_radius + 1, block_size), block_size};
    if (grid.cells.empty()) {
        return frame;
    }

    Image image({grid.get_column_count(), grid.get_row_count()});
    if (stream_->get_device().is_cpu()) {
        shade(grid, image.pixels.data());
    } else {
        reserve_buffer(*stream_, pixels_, image.pixels.size());
        shade(grid, pixels_.data());
        const std::span downloaded = staging_buffer_.resize_uninitialized(stream_->get_device(), image.pixels.size());
        pixels_.download(downloaded);
        std::ranges::copy(downloaded, image.pixels.begin());
    }
    apply_bloom(image, bloom_radius / block_size, bloom_strength, stream_->get_cpu_config());
    const auto [left, top, right, bottom] = grid.cells;
    const CellRect covered{left, top, left + grid.get_column_count() * block_size,
                           top + grid.get_row_count() * block_size};
    frame.layers.push_back({std::move(image), Rect::from_cells(covered), Rect::from_cells(grid.cells)});
    return frame;
}

void fill_gradient(std::span<Rgb> gradient, const std::vector<Rgb>& stops) {
    for (std::size_t index = 0; index < gradient.size(); ++index) {
        const float position = static_cast<float>(index * (stops.size() - 1)) / static_cast<float>(gradient.size());
        const auto stop_index = static_cast<std::size_t>(position);
        gradient[index] = stops[stop_index] +
                          (stops[stop_index + 1] - stops[stop_index]) * (position - static_cast<float>(stop_index));
    }
}

} // namespace motes
