#include "engines/forces/tools.hpp"

#include "engines/forces/text.hpp"
#include "schema/shapes.hpp"

#include <ranges>

namespace motes::forces {
namespace {

/// Every cell of a shape is visited whatever its density. With this floor, the memory limit also bounds the time.
constexpr double min_counted_density = 0.01;

void place_pieces(State& state, const Action& action, Random random) {
    Piece piece = std::ranges::find(glyphs, std::get<std::string>(action.values.at("glyph")), &Glyph::text)->piece;
    if (piece.type == PieceType::marble) {
        const auto heading = get_value_or<std::string>(action.values, "heading", "none");
        piece.direction = static_cast<Direction>(std::ranges::find(direction_names, heading) - direction_names.begin());
    }
    for (const Shape& shape : make_shapes(action.values, random)) {
        const CellRect cells = shape.get_bounds();
        for (int y = cells.top; y < cells.bottom; ++y) {
            const CellRect row = get_row_bounds(shape, y);
            for (int x = row.left; x < row.right; ++x) {
                if (shape.covers_cell(x, y)) {
                    state.board.insert_piece({{x, y}, piece});
                }
            }
        }
    }
}

void erase_pieces(State& state, const Action& action, Random random) {
    Board& board = state.board;
    for (const Shape& shape : make_shapes(action.values, random)) {
        const CellRect cells = shape.get_bounds();
        for (const PieceId id : board.find_pieces_in({{cells.left, cells.top}, {cells.right - 1, cells.bottom - 1}})) {
            if (shape.covers_cell(static_cast<int>(board[id].cell.x), static_cast<int>(board[id].cell.y))) {
                board.remove_piece(id);
            }
        }
    }
}

/// Returns the block of the `block_` arguments, or else the selection.
Selection get_target_block(const State& state, const Action& action) {
    return get_block_argument(action, "block_").or_else([&] { return state.editor.selection; });
}

/// Removes the pieces in `block`, then inserts the result of `transform_piece` for each.
void transform_block(Board& board, const CellBounds& block, const auto& transform_piece) {
    const std::vector<PlacedPiece> pieces = board.get_pieces(block);
    board.clear_block(block);
    for (const PlacedPiece& placed : pieces) {
        board.insert_piece(transform_piece(placed));
    }
}

void rotate_pieces(State& state, const Action& action, Random /*random*/) {
    const Cell cell = get_cell_argument(action, "at");
    const Selection target = get_target_block(state, action);
    const bool is_selection =
        target && target->contains(cell) && (target->get_area() > 1 || !get_block_argument(action, "block_"));
    const CellBounds block = is_selection ? *target : CellBounds{cell, cell};
    transform_block(state.board, block, [&](PlacedPiece placed) {
        Direction& direction = placed.piece.direction;
        const bool is_single_marble = !is_selection && placed.piece.type == PieceType::marble;
        const bool should_start = is_single_marble && direction == Direction::none;
        const bool should_stop = is_single_marble && direction == Direction::up;
        direction = should_start ? Direction::right : rotate_direction(should_stop ? Direction::none : direction, 1);
        return PlacedPiece{rotate_cell(placed.cell, block), placed.piece};
    });
}

void move_pieces(State& state, const Action& action, Random /*random*/) {
    const auto [block, offset] = get_move_operation(action, get_target_block(state, action));
    transform_block(state.board, block,
                    [&](PlacedPiece placed) { return PlacedPiece{placed.cell + offset, placed.piece}; });
}

void delete_pieces(State& state, const Action& action, Random /*random*/) {
    if (const Selection target = get_target_block(state, action)) {
        state.board.clear_block(*target);
    }
}

void fit_home(State& state, const Action& action, Random /*random*/) {
    if (const Selection extent = get_block_argument(action).or_else([&] { return state.board.get_extent(); })) {
        state.editor.home = compute_home(*extent);
    }
}

void paste_pieces(State& state, const Action& action, Random /*random*/) {
    parse_board_text(std::get<std::string>(action.values.at("text")), get_cell_argument(action, "at"),
                     [&](const PlacedPiece& placed) { state.board.insert_piece(placed); });
}

SettingList make_place_settings() {
    return {{.name = "glyph",
             .type = Setting::Type::choice,
             .default_value = "○",
             .choices = glyphs | std::views::transform(&Glyph::text) | std::ranges::to<NameList>(),
             .help = "Boxes, marbles and springs, each light, heavy and elastic; light and heavy arrows.",
             .is_required = true,
             .is_palette = true},
            {.name = "heading",
             .type = Setting::Type::choice,
             .default_value = "none",
             .choices = {direction_names.begin(), direction_names.end()},
             .help = "Which way a marble is already rolling. Other pieces ignore it."}};
}

std::size_t estimate_place_memory(const ValueMap& arguments) {
    const Shape shape = make_shapes(merge_values(arguments, {{"dots", 1.0}}), {}).front();
    const double cell_count = estimate_cell_count(shape) * get_value_or(arguments, "dots", 1.0);
    const double density = std::max(shape.density, min_counted_density);
    return static_cast<std::size_t>(std::min(cell_count * density * Board::bytes_per_piece, 1e18));
}

/// Appends the arguments that replace the selection for one action.
SettingList add_block_settings(SettingList settings) {
    settings.push_back(make_point_setting("block_from", "A corner of a block to use in place of the selection."));
    settings.push_back(make_point_setting("block_to", "The other, inclusive."));
    return settings;
}

ValueMap make_drag_arguments(Vec2 from, Vec2 to) {
    return {{"from", from}, {"to", to}};
}

std::size_t estimate_paste_memory(const ValueMap& arguments) {
    return std::get<std::string>(arguments.at("text")).size() / 3 * Board::bytes_per_piece;
}

ToolTable<State> create_tool_table() {
    using enum Tool::Gesture;
    const Setting text{.name = "text",
                       .type = Setting::Type::text,
                       .default_value = "",
                       .help = "A board.",
                       .is_required = true,
                       .validator = [](const Value& board) {
                           parse_board_text(std::get<std::string>(board), {}, [](const PlacedPiece&) {});
                       }};
    ToolTable<State> table;
    table.add_tool({.name = "place",
                    .help = "Puts the chosen piece down.",
                    .settings = make_place_settings(),
                    .color = {0.35F, 0.85F, 1},
                    .estimate_memory = estimate_place_memory},
                   place_pieces);
    table.add_tool({.name = "rotate",
                    .help = "Turns an arrow, a marble's heading or the selection clockwise.",
                    .gesture = drag,
                    .settings = add_block_settings({make_point_setting("at", "The cell.", true)}),
                    .color = {1, 0.45F, 0.4F},
                    .make_drag_arguments = [](Vec2 from, Vec2) { return ValueMap{{"at", from}}; }},
                   rotate_pieces);
    table.add_tool({.name = "erase", .help = "Removes pieces.", .color = {0.1F, 0.1F, 0.13F}}, erase_pieces);
    table.add_tool({.name = "select",
                    .help = "Drag to select a block; click to select nothing.",
                    .gesture = drag,
                    .settings = {make_point_setting("from", "A corner.", true),
                                 make_point_setting("to", "The other, inclusive.", true)},
                    .color = {0.7F, 0.55F, 1},
                    .make_drag_arguments = make_drag_arguments},
                   [](State&, const Action&, Random) {});
    table.add_tool({.name = "move",
                    .help = "Drags a piece, or the selection.",
                    .gesture = drag,
                    .settings = add_block_settings({make_point_setting("from", "A cell of it.", true),
                                                    make_point_setting("to", "Where that cell goes.", true)}),
                    .color = {0.5F, 0.9F, 0.5F},
                    .make_drag_arguments = make_drag_arguments},
                   move_pieces);
    table.add_tool({.name = "delete",
                    .help = "Removes what is selected.",
                    .gesture = button,
                    .settings = add_block_settings({}),
                    .shortcut = '\x7f'},
                   delete_pieces);
    table.add_tool({.name = "fit",
                    .help = "Makes the view at zoom 1 the board as it now stands.",
                    .gesture = button,
                    .settings = {make_point_setting("from", "A corner of a block to fit in place of the board."),
                                 make_point_setting("to", "The other, inclusive.")},
                    .runs_on_load = true,
                    .shortcut = 'f'},
                   fit_home);
    table.add_tool(
        {.name = "paste",
         .help = "Lays a board's text over what is there.",
         .gesture = none,
         .settings =
             {text,
              make_point_setting("at", "Where its first line starts. Default: [0, 0]."),
              {.name = "select", .type = Setting::Type::toggle, .default_value = false, .help = "Leave it selected."}},
         .estimate_memory = estimate_paste_memory},
        paste_pieces);
    return table;
}

} // namespace

const ToolTable<State>& get_tool_table() {
    static const ToolTable<State> table = create_tool_table();
    return table;
}

} // namespace motes::forces
