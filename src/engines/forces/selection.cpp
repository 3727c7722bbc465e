#include "engines/forces/selection.hpp"

#include "engines/forces/text.hpp"
#include "schema/geometry.hpp"

namespace motes::forces {
namespace {

// These sizes are in cells.
constexpr Cell min_home_size{24, 14};
constexpr std::int64_t max_home_side = 2048;
constexpr std::int64_t home_margin = 2;

ValueMap make_block_arguments(const std::optional<CellBounds>& block, const std::string& prefix = "") {
    return block ? ValueMap{{prefix + "from", clamp_coordinates(block->first)},
                            {prefix + "to", clamp_coordinates(block->last)}}
                 : ValueMap();
}

} // namespace

Cell get_cell_argument(const Action& action, std::string_view key) {
    return get_cell_at(get_value_or(action.values, key, Vec2(0.0)));
}

std::optional<CellBounds> get_block_argument(const Action& action, const std::string& prefix) {
    std::optional<CellBounds> block;
    for (const std::string& key : {prefix + "from", prefix + "to"}) {
        if (action.values.contains(key)) {
            expand_bounds(block, get_cell_argument(action, key));
        }
    }
    return block;
}

MoveOperation get_move_operation(const Action& move, const Selection& selection) {
    const Cell from = get_cell_argument(move, "from");
    const Cell offset = get_cell_argument(move, "to") - from;
    return {selection && selection->contains(from) ? *selection : CellBounds{from, from}, offset};
}

Cell rotate_cell(Cell cell, const CellBounds& block) {
    return block.first + Cell{block.last.y - cell.y, cell.x - block.first.x};
}

Selection get_selection_after(const Action& action, const Selection& selection) {
    if (action.tool == "select") {
        const Selection block = get_block_argument(action);
        return block->get_area() > 1 ? block : std::nullopt;
    }
    if (action.tool == "move") {
        const auto [block, offset] = get_move_operation(action, selection);
        return block.get_area() > 1 ? block + offset : selection;
    }
    if (action.tool == "rotate" && selection && selection->contains(get_cell_argument(action, "at"))) {
        return CellBounds{selection->first, rotate_cell({selection->last.x, selection->first.y}, *selection)};
    }
    Selection pasted_extent;
    if (action.tool == "paste" && get_value_or(action.values, "select", false)) {
        parse_board_text(std::get<std::string>(action.values.at("text")), get_cell_argument(action, "at"),
                         [&](const PlacedPiece& placed) { expand_bounds(pasted_extent, placed.cell); });
    }
    return action.tool == "paste" || action.tool == "delete" ? pasted_extent : selection;
}

CellBounds compute_home(const CellBounds& extent) {
    const Cell size = glm::min(extent.get_size(), max_home_side);
    const Cell margin = glm::max((min_home_size - size + Cell(1)) / Cell(2), home_margin);
    const Cell first(clamp_coordinates(extent.first));
    return {first - margin, first + size + margin - Cell(1)};
}

Edit resolve_board_edit(const Action& action, const Selection& selection, const Board& board) {
    if (action.tool == "fit") {
        Edit fit_edit;
        if (const std::optional<CellBounds> extent = board.get_extent()) {
            fit_edit.display_actions.push_back({.tool = "fit", .values = make_block_arguments(extent)});
        }
        return fit_edit;
    }
    Edit edit{action, {{.tool = "select", .values = make_block_arguments(get_selection_after(action, selection))}}};
    ValueMap& arguments = edit.recorded_action->values;
    if (action.tool == "select" || (action.tool == "delete" && !selection)) {
        edit.recorded_action.reset();
    } else if (action.tool == "delete") {
        arguments.merge(make_block_arguments(selection, "block_"));
    } else if (action.tool == "move" || action.tool == "rotate") {
        const Cell cell = get_cell_argument(action, action.tool == "move" ? "from" : "at");
        arguments.merge(make_block_arguments(
            selection && selection->contains(cell) ? selection : CellBounds{cell, cell}, "block_"));
    } else if (action.tool == "paste") {
        arguments.erase("select");
    }
    return edit;
}

} // namespace motes::forces
