#pragma once

#include "kernels/math/shape.hpp"
#include "schema/geometry.hpp"
#include "schema/setting.hpp"

#include <vector>

namespace motes {

/// Returns the arguments that specify the region of an action.
const SettingList& get_shape_settings();

/// Throws InputError if `arguments` lacks a key that the shape requires, or has one that it would ignore.
void validate_shape(const ValueMap& arguments);

/// Returns the shape that validated `arguments` describe: one per dot for `dots`, and the seed cell for `fill`.
std::vector<Shape> make_shapes(const ValueMap& arguments, Random random);

/// Returns the setting for a tool argument that is a world position.
Setting make_point_setting(std::string name, std::string help, bool is_required = false);

/// Returns a part of row `y` that contains every cell that `shape` covers there. For a line, it is close to the line.
CellRect get_row_bounds(const Shape& shape, int y);

/// Returns an upper bound, within a small factor, on the total width of a shape's row bounds.
double estimate_cell_count(const Shape& shape);

} // namespace motes
