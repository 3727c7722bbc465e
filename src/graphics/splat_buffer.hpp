#pragma once

#include "graphics/camera.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace motes {

/// Accumulates a weight and a color value per pixel for particles, which is many times cheaper than drawing them on
/// software OpenGL. The sums are integers, so they are independent of the order of addition.
class SplatBuffer {
public:
    struct Splat {
        std::int32_t index;
        std::uint32_t packed_weights; ///< The low 16 bits hold the weight, and the high 16 bits weight * color value.
    };

    struct Sample {
        float weight;
        float color_value; ///< The weighted mean.
    };

    struct Row {
        const std::uint64_t* cells;
        std::ptrdiff_t pitch;

        /// Applies a 3 x 3 binomial filter.
        MOTES_HOST_DEVICE Sample sample_filtered(int x) const {
            const auto filter_row = [&](const std::uint64_t* line) { return line[x - 1] + 2 * line[x] + line[x + 1]; };
            const std::uint64_t sum = filter_row(cells - pitch) + 2 * filter_row(cells) + filter_row(cells + pitch);
            const auto get_low_half = [](std::uint64_t bits) {
                return static_cast<float>(static_cast<std::int32_t>(bits & 0x7fffffffU));
            };
            return {get_low_half(sum) * (1 / (16 * fixed_point_scale)),
                    min(get_low_half(sum >> 32U) / (get_low_half(sum) + 1), 1.0F)};
        }
    };

    /// Returns the buffer size for an image. A very large image is downscaled, so that particles stay visible.
    static Size compute_size(Size image_size) {
        const int divisor = (std::min(image_size.width, image_size.height) - 1) / 1440 + 1;
        return {(image_size.width - 1) / divisor + 1, (image_size.height - 1) / divisor + 1};
    }

    /// (`x`, `y`) may be at most one pixel outside the buffer. `weight` is below 1000, and `color_value` is from 0
    /// to 1.
    MOTES_HOST_DEVICE static Splat make_splat(int width, int x, int y, float weight, float color_value) {
        const auto to_fixed_point = [](float amount) {
            return static_cast<std::uint32_t>(static_cast<int>(amount * fixed_point_scale));
        };
        return {(y + 1) * (width + 2) + x + 1, to_fixed_point(weight) | to_fixed_point(weight * color_value) << 16U};
    }

    void clear(Size size) {
        pitch_ = size.width + 2;
        cells_.assign(static_cast<std::size_t>(pitch_) * (size.height + 2), 0);
    }

    void add_splats(std::span<const Splat> splats) {
        for (const Splat& splat : splats) {
            cells_[splat.index] += (splat.packed_weights & 0xffffU) | std::uint64_t{splat.packed_weights >> 16U} << 32U;
        }
    }

    Row get_row(int y) const { return {&cells_[(y + 1) * pitch_ + 1], pitch_}; }

private:
    /// The fixed-point representation of a weight of 1.
    static constexpr float fixed_point_scale = 64;

    std::ptrdiff_t pitch_ = 0;
    std::vector<std::uint64_t> cells_;
};

} // namespace motes
