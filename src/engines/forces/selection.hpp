#pragma once

// These functions compute how actions read and change the selection and the home view. None of them changes a piece.

#include "engine/engine.hpp"
#include "engines/forces/board.hpp"

namespace motes::forces {

using Selection = std::optional<CellBounds>;

/// The block that a `move` action moves, and its displacement.
struct MoveOperation {
    CellBounds block;
    Cell offset;
};

struct EditorView {
    Selection selection;
    CellBounds home{{-2, -2}, {37, 19}}; ///< The block that the camera shows at zoom 1.
};

inline Rect get_world_rect(const CellBounds& block) {
    return {Vec2(block.first) - 0.5, Vec2(block.last) + 0.5};
}

Cell get_cell_argument(const Action& action, std::string_view key);

/// Returns the block between the arguments `prefix`from and `prefix`to, if the action has either.
std::optional<CellBounds> get_block_argument(const Action& action, const std::string& prefix = "");

MoveOperation get_move_operation(const Action& move, const Selection& selection);

/// Rotates `cell` clockwise within `block`, whose top left corner stays fixed.
Cell rotate_cell(Cell cell, const CellBounds& block);

Selection get_selection_after(const Action& action, const Selection& selection);

/// Returns the block that the camera shows at zoom 1 to fit `extent`.
CellBounds compute_home(const CellBounds& extent);

/// Implements `Engine::resolve_edit` for a window that shows `selection`.
Edit resolve_board_edit(const Action& action, const Selection& selection, const Board& board);

} // namespace motes::forces
