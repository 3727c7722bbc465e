#include "engines/forces/visualizer.hpp"

#include <numbers>
#include <ranges>

namespace motes::forces {
namespace {

/// Below this many pixels per cell, pieces are drawn as colored squares.
constexpr double min_glyph_pixels = 5;
constexpr double min_grid_pixels = 9;

constexpr Rgba background_color{0.05F, 0.055F, 0.085F, 1};
constexpr Rgba selection_color{0.7F, 0.55F, 1, 1};
constexpr Rgba moving_color{1, 1, 1, 1};
constexpr Rgba blocked_color{1, 0.5F, 0.9F, 1};
constexpr Rgba digit_color{0, 0, 0, 1};

/// Each digit is a polyline through the vertices of a 2 x 3 grid, which are numbered in row-major order.
constexpr std::array<std::string_view, 10> digit_paths{"01540",  "215",    "013245", "0132354", "02315",
                                                       "102354", "104532", "014",    "0154023", "3201354"};

Rgba get_piece_color(Piece piece, float opacity = 1) {
    constexpr std::array<Rgb, 4> type_colors{
        {{1, 0.42F, 0.42F}, {1, 0.76F, 0.3F}, {0.3F, 0.78F, 1}, {0.42F, 0.92F, 0.55F}}};
    return {lerp(type_colors[static_cast<std::size_t>(piece.type)], Rgb(1), piece.is_rolling() ? 0.55F : 0), opacity};
}

void add_arrow_piece(PrimitiveList& primitives, Vec2 position, Piece piece, Rgba color) {
    const Vec2 forward = get_offset(piece.direction);
    const Vec2 normal(-forward.y, forward.x);
    if (piece.weight == Weight::light) {
        add_arrow(primitives, position - forward * 0.33, position + forward * 0.33, 0.1, 0.22, color);
        return;
    }
    add_chevron(primitives, position + forward * 0.37, forward * -0.33, 0.11, color);
    for (const double side_offset : {-0.13, 0.13}) {
        primitives.push_back(Primitive::make_line(position - forward * 0.35 + normal * side_offset,
                                                  position + forward * 0.22 + normal * side_offset, 0.11, color));
    }
}

void add_piece(PrimitiveList& primitives, Vec2 position, Piece piece, float opacity = 1) {
    const Rgba color = get_piece_color(piece, opacity);
    if (piece.type == PieceType::arrow) {
        add_arrow_piece(primitives, position, piece, color);
        return;
    }
    if (piece.is_rolling()) {
        Primitive trail = Primitive::make_line(position, position - Vec2(get_offset(piece.direction)) * 0.5, 0.62,
                                               {0.3F, 0.7F, 1, 0.4F * opacity});
        trail.feather_width = 0.55;
        primitives.push_back(trail);
    }
    Primitive body = Primitive::make_disc(position, 0.4, color);
    if (piece.type != PieceType::marble) {
        body.half_size = Vec2(piece.type == PieceType::box ? 0.39 : 0.34);
        body.x_axis = piece.type == PieceType::box ? Vec2(1, 0) : Vec2(std::numbers::sqrt2 / 2);
        body.corner_radius = 0.08;
    }
    body.outline_width = piece.weight == Weight::heavy ? 0 : 0.1;
    primitives.push_back(body);
    if (piece.weight == Weight::elastic) {
        body.half_size *= 0.5;
        body.corner_radius *= 0.5;
        body.outline_width = 0;
        primitives.push_back(body);
    }
}

void add_selection_box(PrimitiveList& primitives, const CellBounds& block, const Projection& projection) {
    // The box is clipped to the view, because a much larger primitive would lose precision.
    const Rect view{projection.get_visible_rect().min - 1.0, projection.get_visible_rect().max + 1.0};
    const Rect area{view.clamp_point(get_world_rect(block).min), view.clamp_point(get_world_rect(block).max)};
    Primitive box{
        .center = area.get_center(), .half_size = area.get_size() / 2.0, .color = {Rgb(selection_color), 0.14F}};
    primitives.push_back(box);
    box.outline_width = 1.5 / projection.get_scale();
    box.color = selection_color;
    primitives.push_back(box);
}

void add_grid(PrimitiveList& primitives, const CellBounds& visible, const Projection& projection) {
    const Rect area = get_world_rect(visible);
    const auto add_line = [&](std::int64_t index, Vec2 from, Vec2 to) {
        const Rgba color(0.5F, 0.55F, 0.8F, index % 8 == 0 ? 0.17F : 0.075F);
        primitives.push_back(Primitive::make_line(from, to, 1 / projection.get_scale(), color));
    };
    for (std::int64_t x = visible.first.x; x <= visible.last.x; ++x) {
        add_line(x, {x - 0.5, area.min.y}, {x - 0.5, area.max.y});
    }
    for (std::int64_t y = visible.first.y; y <= visible.last.y; ++y) {
        add_line(y, {area.min.x, y - 0.5}, {area.max.x, y - 0.5});
    }
}

/// Returns an image with one pixel for each square of cells, in the maximum packed color of that square's pieces.
Frame::Layer build_overview_layer(const Board& board, CellBounds visible, double pixels_per_cell) {
    const Cell cells_per_pixel(static_cast<std::int64_t>(std::ceil(1 / pixels_per_cell)));
    visible.first = visible.first / cells_per_pixel * cells_per_pixel - cells_per_pixel;
    const auto to_pixel = [&](Cell cell) { return glm::ivec2((cell - visible.first) / cells_per_pixel); };
    Image image({to_pixel(visible.last).x + 1, to_pixel(visible.last).y + 1});
    std::ranges::fill(image.pixels, pack_pixel(background_color, 1));
    for (const PieceId id : board.find_pieces_in(visible)) {
        const glm::ivec2 position = to_pixel(board[id].cell);
        std::uint32_t& pixel = image.pixels[static_cast<std::size_t>(position.y) * image.size.width + position.x];
        pixel = std::max(pixel, pack_pixel(get_piece_color(board[id].piece), 1));
    }
    const Vec2 origin = get_world_rect(visible).min;
    const Rect area{origin, origin + image.size.to_vec2() * Vec2(cells_per_pixel)};
    return {std::move(image), area, area};
}

void add_pieces(PrimitiveList& primitives, const Board& board, const TickSolver& last_tick_solver,
                const CellBounds& visible, double interpolation_delay) {
    CellMap<Direction> move_directions;
    for (const auto& [id, direction] : last_tick_solver.get_moves()) {
        if (interpolation_delay > 0 && visible.contains(board[id].cell)) {
            move_directions.emplace(board[id].cell, direction);
        }
    }
    for (const auto& [cell, piece] : board.get_pieces(visible)) {
        const auto it = move_directions.find(cell);
        const Direction direction = it == move_directions.end() ? Direction::none : it->second;
        add_piece(primitives, Vec2(cell) - Vec2(get_offset(direction)) * interpolation_delay, piece);
    }
    for (const auto& [cell, piece] : last_tick_solver.get_removed_arrows()) {
        if (interpolation_delay > 0 && visible.contains(cell)) {
            const Vec2 offset = Vec2(get_offset(piece.direction)) * (1 - interpolation_delay) * 0.4;
            add_piece(primitives, Vec2(cell) + offset, piece, static_cast<float>(interpolation_delay));
        }
    }
}

void add_number(PrimitiveList& primitives, std::int32_t number, Vec2 center, Rgba color) {
    constexpr double pitch = 0.22;
    constexpr Vec2 spacing{0.12, 0.11};
    const std::string digits = std::to_string(number);
    const double half_width = pitch * static_cast<double>(digits.size() - 1) / 2;
    primitives.push_back(
        {.center = center, .half_size = {half_width + 0.17, 0.21}, .corner_radius = 0.12, .color = color});
    Vec2 corner = center - Vec2(half_width + spacing.x / 2, spacing.y);
    for (const char digit : digits) {
        const auto get_vertex = [&](int vertex) { return corner + spacing * Vec2(vertex % 2, vertex / 2); };
        for (const auto [from, to] : std::views::pairwise(digit_paths.at(digit - '0'))) {
            primitives.push_back(
                Primitive::make_line(get_vertex(from - '0'), get_vertex(to - '0'), 0.055, digit_color));
        }
        corner.x += pitch;
    }
}

/// Adds an arrow along the line of each visible push, with the push's final bias at the tip.
void add_push_overlay(PrimitiveList& primitives, const TickSolver& next_tick, const CellBounds& visible) {
    for (const TickSolver::Push& push : next_tick.get_pushes()) {
        const Cell first = visible.clamp_cell(push.start);
        const Cell end = visible.clamp_cell(push.start + get_offset(push.direction) * Cell(push.line_length));
        if (first == end && !visible.contains(push.start)) {
            continue;
        }
        const Vec2 forward = get_offset(push.direction);
        const Vec2 side_offset = Vec2(forward.y, -forward.x) * 0.3; // Separates the arrows of opposite pushes.
        const Rgba color = push.orders_move ? moving_color : blocked_color;
        const Vec2 tip = Vec2(end) + side_offset - forward * 0.15;
        add_arrow(primitives, Vec2(first) + side_offset - forward * 0.5, tip, 0.06, 0.12, color);
        if (push.line_length > 0) {
            add_number(primitives, push.final_bias, tip - forward * 0.45, color);
        }
    }
}

class ForcesVisualizer final : public Visualizer {
public:
    explicit ForcesVisualizer(const State& state) : state_(state) {}

    Frame build_frame(const ViewRequest& request) override {
        const EditorView editor = state_.get_displayed_view();
        Frame frame{
            .request = request, .geometry = {get_world_rect(editor.home), true}, .background = background_color};
        const Projection projection(frame.geometry.bounds, request.camera, request.size);
        const CellBounds visible{get_cell_at(projection.get_visible_rect().min - 2.0),
                                 get_cell_at(projection.get_visible_rect().max + 2.0)};
        const bool should_draw_glyphs = projection.get_scale() >= min_glyph_pixels;
        if (projection.get_scale() >= min_grid_pixels) {
            add_grid(frame.primitives, visible, projection);
        }
        if (should_draw_glyphs) {
            add_pieces(frame.primitives, state_.board, state_.solver, visible, request.interpolation_delay);
        } else {
            frame.layers.push_back(build_overview_layer(state_.board, visible, projection.get_scale()));
        }
        if (state_.parameters.show_pushes && should_draw_glyphs) {
            preview_solver_.plan_moves(state_.board);
            add_push_overlay(frame.primitives, preview_solver_, visible);
        }

        std::optional<CellBounds> outlined_block = editor.selection;
        if (const std::string tool = request.preview ? request.preview->tool : ""; tool == "select") {
            outlined_block = get_block_argument(*request.preview);
        } else if (tool == "move") {
            const auto [block, offset] = get_move_operation(*request.preview, editor.selection);
            outlined_block = block + offset;
            const CellBounds source_cells = visible + -offset;
            for (const auto& [cell, piece] :
                 should_draw_glyphs ? state_.board.get_pieces(source_cells) : std::vector<PlacedPiece>()) {
                if (block.contains(cell)) {
                    add_piece(frame.primitives, Vec2(cell + offset), piece, 0.55F);
                }
            }
        }
        if (outlined_block) {
            add_selection_box(frame.primitives, *outlined_block, projection);
        }
        return frame;
    }

private:
    const State& state_;
    TickSolver preview_solver_; ///< Plans the next tick, whose pushes are drawn.
};

} // namespace

std::unique_ptr<Visualizer> create_visualizer(const State& state) {
    return std::make_unique<ForcesVisualizer>(state);
}

} // namespace motes::forces
