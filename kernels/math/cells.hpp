#pragma once

#include "kernels/math/arithmetic.hpp"

#include <cstdint>

namespace motes {

/// The offset from a cell to one of its eight neighbors, or to itself.
struct NeighborOffset {
    std::int8_t x;
    std::int8_t y;

    /// Returns this offset's bit in an 8-bit set of neighbors, or 0 for the zero offset.
    MOTES_HOST_DEVICE int get_bit() const {
        const int index = (y + 1) * 3 + (x + 1);
        return index == 4 ? 0 : 1 << (index > 4 ? index - 1 : index);
    }

    MOTES_HOST_DEVICE NeighborOffset get_opposite() const {
        return {static_cast<std::int8_t>(-x), static_cast<std::int8_t>(-y)};
    }

    /// Returns the offset at `octant` times 45 degrees from +x towards +y.
    MOTES_HOST_DEVICE static NeighborOffset from_octant(int octant) {
        const auto get_x = [](int angle) {
            const int distance_from_x = min(angle & 7, 8 - (angle & 7));
            return static_cast<std::int8_t>(min(max(2 - distance_from_x, -1), 1));
        };
        return {get_x(octant), get_x(octant + 6)};
    }
};

/// A rectangle of cells. `right` and `bottom` are exclusive.
struct CellRect {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    MOTES_HOST_DEVICE int width() const { return right - left; }
    MOTES_HOST_DEVICE int height() const { return bottom - top; }
    MOTES_HOST_DEVICE bool empty() const { return right <= left || bottom <= top; }
    MOTES_HOST_DEVICE bool contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
    MOTES_HOST_DEVICE CellRect expand(int margin) const {
        return {left - margin, top - margin, right + margin, bottom + margin};
    }
    MOTES_HOST_DEVICE CellRect intersect(const CellRect& other) const {
        return {max(left, other.left), max(top, other.top), min(right, other.right), min(bottom, other.bottom)};
    }
};

/// Returns the index of the cell that contains `coordinate`. Cell centers have integer coordinates.
MOTES_HOST_DEVICE int round_to_cell(double coordinate) {
    return static_cast<int>(std::floor(coordinate + 0.5));
}

} // namespace motes
