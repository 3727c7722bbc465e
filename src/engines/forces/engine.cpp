#include "engines/forces/engine.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "engines/forces/text.hpp"
#include "engines/forces/tools.hpp"
#include "engines/forces/visualizer.hpp"

namespace motes::forces {
namespace {

/// Exported text starts at column 0 and line 0, so that the frames of a trace align, unless the first piece is more
/// than this many cells away.
constexpr std::int64_t max_text_margin = 1000;
constexpr double max_text_cell_count = 1 << 26;

std::string get_piece_name(Piece piece) {
    constexpr std::array weight_names{"light", "heavy", "elastic"};
    constexpr std::array type_names{"arrow", "box", "marble", "spring"};
    return format_text("{} {}{}{}", weight_names.at(static_cast<std::size_t>(piece.weight)),
                       type_names.at(static_cast<std::size_t>(piece.type)), piece.is_rolling() ? ", rolling " : "",
                       piece.is_rolling() ? direction_names.at(static_cast<std::size_t>(piece.direction)) : "");
}

class ForcesEngine final : public Engine {
public:
    explicit ForcesEngine(const ValueMap& values) : state_{get_parameter_schema().read_values(values)} {}

    void set_parameters(const ValueMap& values) override {
        state_.parameters = get_parameter_schema().read_values(values);
    }

    void apply_action(const Action& action, Random random) override {
        state_.solver.clear_last_tick();
        get_tool_table().apply_action(state_, action, random);
        if (!get_block_argument(action, "block_")) {
            state_.editor.selection = get_selection_after(action, state_.editor.selection);
        }
    }

    Edit resolve_edit(const Action& action) const override {
        return resolve_board_edit(action, state_.get_displayed_view().selection, state_.board);
    }

    void set_display_actions(std::span<const Action> actions) override { state_.display_actions.assign_range(actions); }

    void advance_ticks(Tick tick_count, StatsTable* stats) override {
        state_.board.prune_active_list();
        for (Tick tick = 0; tick < tick_count; ++tick) {
            const bool is_at_rest = state_.board.get_active_pieces().empty();
            state_.solver.plan_moves(state_.board);
            state_.solver.apply_moves(state_.board);
            if (stats != nullptr) {
                stats->push_back(get_stats());
            } else if (is_at_rest) {
                return;
            }
        }
    }

    std::vector<std::string> get_stat_names() const override { return {"objects", "moving"}; }
    Stats get_stats() const override {
        return {static_cast<double>(state_.board.size()), static_cast<double>(state_.board.get_rolling_count())};
    }

    Inspection inspect_point(Vec2 point) const override {
        if (is_out_of_range(point)) {
            return {};
        }
        const Cell cell = get_cell_at(point);
        const PieceId id = state_.board.find_piece(cell);
        return {format_text("{}, {}{}", cell.x, cell.y,
                            id == invalid_piece_id ? "" : "   " + get_piece_name(state_.board[id].piece))};
    }

    Rect get_bounds() const override { return get_world_rect(state_.get_displayed_view().home); }
    FieldList get_fields() override { return state_.get_fields(); }
    std::unique_ptr<Visualizer> create_visualizer() const override { return forces::create_visualizer(state_); }

    void finish_restore(Tick /*tick*/) override {
        state_.solver.clear_last_tick();
        // A save can hold any two opposite corners of `home`.
        CellBounds& home = state_.editor.home;
        home = {glm::min(home.first, home.last), glm::max(home.first, home.last)};
    }

    TextExport export_text(TextExport::Scope scope) const override {
        const Selection selection = state_.get_displayed_view().selection;
        const std::optional<CellBounds> block =
            scope == TextExport::Scope::selection && selection ? selection : state_.board.get_extent();
        if (!block) {
            return {};
        }
        const auto get_origin = [&](std::int64_t first) {
            return scope == TextExport::Scope::world && first > 0 && first <= max_text_margin ? 0 : first;
        };
        const Cell origin{get_origin(block->first.x), get_origin(block->first.y)};
        if (const CellBounds text_block{origin, block->last}; text_block.get_area() > max_text_cell_count) {
            throw InputError(format_text(
                "the board spans {} x {} cells, and text may cover at most {:.0f}; use --dump, or copy a part",
                text_block.get_size().x, text_block.get_size().y, max_text_cell_count));
        }
        const std::vector<PlacedPiece> pieces = state_.board.get_pieces(*block);
        const auto rolling_count = std::ranges::count_if(pieces, &Piece::is_rolling, &PlacedPiece::piece);
        return {format_board_text(pieces, origin),
                rolling_count == 0 ? ""
                                   : format_text("text holds no headings, so {} rolling marble{} will be at rest in it",
                                                 rolling_count, rolling_count == 1 ? "" : "s")};
    }

private:
    State state_;
};

} // namespace

std::unique_ptr<Engine> create_engine(Stream& /*stream*/, const ValueMap& values,
                                      const std::vector<Material>& /*materials*/, Random /*random*/) {
    return std::make_unique<ForcesEngine>(values);
}

} // namespace motes::forces
