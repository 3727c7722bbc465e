#pragma once

#include "device/stream.hpp"
#include "schema/action.hpp"

#include <functional>

namespace motes {

/// Returns the `picture` tool of a grid world.
Tool make_picture_tool();

/// Quantizes the image of `action` to `colors`, and calls `paint_cells` once per used color. Cells with alpha below 0.5
/// are skipped.
void paint_image(Stream& stream, const Action& action, CellRect world, const std::vector<Rgb>& colors,
                 const std::function<void(std::size_t color_index, const Shape& cells)>& paint_cells);

} // namespace motes
