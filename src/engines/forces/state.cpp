#include "engines/forces/state.hpp"

#include "base/format.hpp"
#include "engines/forces/text.hpp"

#include <ranges>

namespace motes::forces {
namespace {

constexpr double max_cell_coordinate = 1e15;

void restore_pieces(Board& board, const std::vector<Cell>& cells, const std::vector<Piece>& pieces) {
    validate_row_count("pieces", pieces.size(), cells.size());
    board.clear_block(all_cells);
    for (const auto [index, piece] : std::views::enumerate(pieces)) {
        const Piece resting_piece{piece.type, piece.weight, piece.is_rolling() ? Direction::none : piece.direction};
        if (piece.direction > Direction::none || !std::ranges::contains(glyphs, resting_piece, &Glyph::piece)) {
            reject_field("pieces", format_text("has an invalid type, weight or direction in row {}", index));
        }
        board.insert_piece({cells[index], piece});
    }
}

} // namespace

EditorView State::get_displayed_view() const {
    EditorView view = editor;
    for (const Action& action : display_actions) {
        if (action.tool == "fit") {
            view.home = compute_home(*get_block_argument(action));
        } else {
            view.selection = get_block_argument(action);
        }
    }
    return view;
}

FieldList State::get_fields() {
    // "cells" and "pieces" share their buffers, so that a capture sorts the board only once.
    const auto sorted = std::make_shared<std::vector<PlacedPiece>>();
    const auto cells = std::make_shared<std::vector<Cell>>();
    const auto make_reader = [&](auto member) {
        return [this, sorted, member](const ChunkSink& sink) {
            if (sorted->empty()) {
                *sorted = board.get_pieces();
            }
            send_values(sink, *sorted | std::views::transform(member) | std::ranges::to<std::vector>());
        };
    };
    const auto read_cells = make_reader(&PlacedPiece::cell);
    const auto read_pieces = make_reader(&PlacedPiece::piece);
    const auto write_cells = [cells](const FieldShape& shape, const ChunkSource& source) {
        *cells = receive_values<Cell>(source, shape[0]);
    };
    const auto write_pieces = [this, cells](const FieldShape& shape, const ChunkSource& source) {
        restore_pieces(board, *cells, receive_values<Piece>(source, shape[0]));
    };
    const auto read_selection = [this](const ChunkSink& sink) {
        if (editor.selection) {
            send_values(sink, std::array{*editor.selection});
        }
    };
    const auto write_selection = [this](const FieldShape& shape, const ChunkSource& source) {
        validate_row_count("selection", shape[0], shape[0] == 0 ? 0 : 2);
        editor.selection.reset();
        for (const Cell corner : receive_values<Cell>(source, shape[0])) {
            expand_bounds(editor.selection, corner);
        }
    };
    const FieldOptions cell_options{.min = -max_cell_coordinate, .max = max_cell_coordinate};
    using enum FieldRole;
    const FieldOptions home_options{.role = auxiliary, .min = -2 * max_coordinate, .max = 2 * max_coordinate};
    const FieldOptions selection_options{.role = auxiliary, .min = -max_cell_coordinate, .max = max_cell_coordinate};
    const std::size_t corner_count = editor.selection ? 2 : 0;
    return {{make_layout<std::int64_t>("cells", {board.size(), 2}), cell_options, read_cells, write_cells, 1},
            {make_layout<std::uint8_t>("pieces", {board.size(), 3}), {}, read_pieces, write_pieces, 1},
            make_value_field<std::int64_t>("home", editor.home, {2, 2}, home_options),
            {make_layout<std::int64_t>("selection", {corner_count, 2}), selection_options, read_selection,
             write_selection, 1},
            make_text_field("objects.csv", [this] { return format_csv(board.get_pieces()); })};
}

} // namespace motes::forces
