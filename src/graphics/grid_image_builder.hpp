#pragma once

#include "device/buffer.hpp"
#include "device/launch.hpp"
#include "graphics/frame.hpp"
#include "kernels/math/pixel.hpp"

#include <functional>
#include <span>

namespace motes {

/// Builds frames of a grid world: shades only the visible cells, averages cells smaller than a pixel, and applies
/// bloom.
class GridImageBuilder {
public:
    /// Writes one packed pixel per block of `grid` to `pixels`, which is device memory.
    using ShadeFunction = std::function<void(const PixelGrid& grid, std::uint32_t* pixels)>;

    explicit GridImageBuilder(Stream& stream) : stream_(&stream) {}

    /// `drawn_cells` equals `world`, or is larger to include a backdrop.
    Frame build_frame(const ViewRequest& request, CellRect world, CellRect drawn_cells, double bloom_strength,
                      const ShadeFunction& shade);

private:
    Stream* stream_;

    // These buffers are unused on the CPU, which shades directly into the frame.
    Buffer<std::uint32_t> pixels_;
    PinnedBuffer<std::uint32_t> staging_buffer_;
};

/// Runs `kernel` for every pixel of `grid`. The CPU calls `shade_row` once per row.
template <class Kernel>
void shade_pixels(Stream& stream, const PixelGrid& grid, const Kernel& kernel, void (*shade_row)(const Kernel&, int)) {
    if (stream.get_device().is_cpu()) {
        stream.get_cpu_config().parallel_for(grid.get_row_count(), [&](int row) { shade_row(kernel, row); });
    } else {
        for_each_cell(stream, {0, 0, grid.get_column_count(), grid.get_row_count()}, kernel);
    }
}

/// Fills `gradient` by linear interpolation between equally spaced `stops`.
void fill_gradient(std::span<Rgb> gradient, const std::vector<Rgb>& stops);

} // namespace motes
