#pragma once

#include "kernels/math/cells.hpp"

#include <cstdint>
#include <glm/vec3.hpp>

namespace motes {

using Rgb = glm::vec3;

/// Returns an RGBA pixel for `apply_bloom`, whose alpha channel holds `glow` instead of opacity.
MOTES_HOST_DEVICE std::uint32_t pack_pixel(const Rgb& color, float glow) {
    const auto to_byte = [](float component) {
        return static_cast<std::uint32_t>(static_cast<int>(saturate(component) * 255.99F));
    };
    return to_byte(color.x) | to_byte(color.y) << 8U | to_byte(color.z) << 16U | to_byte(glow) << 24U;
}

MOTES_HOST_DEVICE Rgb unpack_pixel(std::uint32_t pixel) {
    const auto get_component = [&](unsigned shift) {
        return static_cast<float>(static_cast<int>(pixel >> shift & 255U)) * (1 / 255.0F);
    };
    return {get_component(0), get_component(8), get_component(16)};
}

/// A soft round dot, in the coordinates of its frame's canvas.
struct Sprite {
    float x;
    float y;
    float diameter;
    std::uint32_t color; ///< RGBA, where alpha is opacity.

    bool operator==(const Sprite&) const = default;
};

/// Maps cells to pixels. One pixel covers a square of cells whose side is `cells_per_pixel`.
struct PixelGrid {
    CellRect cells;
    int cells_per_pixel;

    MOTES_HOST_DEVICE int get_column_count() const { return divide_up(cells.width(), cells_per_pixel); }
    MOTES_HOST_DEVICE int get_row_count() const { return divide_up(cells.height(), cells_per_pixel); }

    MOTES_HOST_DEVICE CellRect get_pixel_cells(int column, int row) const {
        const int left = cells.left + column * cells_per_pixel;
        const int top = cells.top + row * cells_per_pixel;
        return CellRect{left, top, left + cells_per_pixel, top + cells_per_pixel}.intersect(cells);
    }
};

} // namespace motes
