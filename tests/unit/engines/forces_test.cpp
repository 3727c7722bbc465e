#include "base/format.hpp"
#include "engines/forces/text.hpp"
#include "engines/forces/tick_solver.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/forces_examples.hpp"
#include "tests/support/forces_reference.hpp"
#include "tests/support/test_helpers.hpp"

#include <gmock/gmock.h>
#include <random>

namespace motes::testing {
namespace {

using namespace forces;
using ::testing::HasSubstr;
using PieceList = std::vector<PlacedPiece>;

struct PopulatedBoard : Board {
    explicit PopulatedBoard(const PieceList& pieces) {
        for (const PlacedPiece& placed : pieces) {
            insert_piece(placed);
        }
        prune_active_list();
    }
};

PieceList parse_pieces(std::string_view text) {
    PieceList pieces;
    parse_board_text(text, {}, [&](const PlacedPiece& placed) { pieces.push_back(placed); });
    return pieces;
}

PieceList simulate_ticks(const PieceList& pieces, int tick_count) {
    PopulatedBoard board(pieces);
    TickSolver solver;
    for (int tick = 0; tick < tick_count; ++tick) {
        solver.plan_moves(board);
        solver.apply_moves(board);
    }
    return board.get_pieces();
}

/// Applies one of the eight symmetries of a square. `symmetry` is from 0 to 7.
PieceList apply_symmetry(PieceList pieces, int symmetry) {
    for (auto& [cell, piece] : pieces) {
        if (symmetry >= 4) {
            cell.x = -cell.x;
            piece.direction = (Cell{} + piece.direction).x != 0 ? get_opposite(piece.direction) : piece.direction;
        }
        for (int quarter = 0; quarter < symmetry % 4; ++quarter) {
            cell = {-cell.y, cell.x};
            piece.direction = rotate_direction(piece.direction, 1);
        }
    }
    return PopulatedBoard(pieces).get_pieces();
}

PieceList generate_random_pieces(std::mt19937& random) {
    PieceList pieces;
    const unsigned fill_percent = 20 + random() % 70;
    for (int cell = 0; cell < 81; ++cell) {
        Piece piece = glyphs[random() % 3 == 0 ? 3 + random() % 6 : random() % glyphs.size()].piece;
        piece.direction = piece.type == PieceType::marble ? static_cast<Direction>(random() % 5) : piece.direction;
        if (random() % 100 < fill_percent) {
            pieces.push_back({{cell % 9 - 4, cell / 9 - 4}, piece});
        }
    }
    return pieces;
}

Simulation create_pasted_simulation(const std::string& text, const std::string& actions = "") {
    return run_test_scene(
        format_text("engine = 'forces'\nactions = [{{ tool = 'paste', text = '''\n{}''' }}, {}]", text, actions), 0);
}

std::string export_text(const Simulation& simulation, TextExport::Scope scope = TextExport::Scope::world) {
    return simulation.get_engine().export_text(scope).text;
}

TEST(Forces, ExamplesMatchEveryFrameUnderAllSymmetries) {
    int frame_count = 0;
    for (const std::vector<std::string>& example : forces_examples) {
        for (int tick = 0; tick < std::ssize(example); ++tick, ++frame_count) {
            for (int symmetry = 0; symmetry < 8; ++symmetry) {
                EXPECT_EQ(format_board_text(simulate_ticks(apply_symmetry(parse_pieces(example[0]), symmetry), tick),
                                            {-20, -20}),
                          format_board_text(apply_symmetry(parse_pieces(example[tick]), symmetry), {-20, -20}))
                    << example[0] << ", tick " << tick << ", symmetry " << symmetry;
            }
        }
    }
    EXPECT_EQ(frame_count, 48);
}

TEST(Forces, TickMatchesReferenceAndRemovesOnlyFiredLightArrows) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 400; ++trial) {
        PopulatedBoard board(generate_random_pieces(random));
        TickSolver solver;
        for (int tick = 0; tick < 8; ++tick) {
            ReferenceBoard reference_board;
            std::size_t expected_count = 0;
            for (const auto& [cell, piece] : board.get_pieces()) {
                reference_board[cell] = piece;
                const bool is_light_arrow = piece.type == PieceType::arrow && piece.weight == Weight::light;
                expected_count +=
                    is_light_arrow && board.find_piece(cell + piece.direction) != invalid_piece_id ? 0 : 1;
            }
            const PieceList expected = PopulatedBoard(ReferenceTick(reference_board).get_result()).get_pieces();
            solver.plan_moves(board);
            solver.apply_moves(board);
            ASSERT_EQ(format_csv(board.get_pieces()), format_csv(expected)) << trial;
            ASSERT_EQ(expected.size(), expected_count) << "two pieces occupy one cell";
            ASSERT_EQ(board.size(), expected_count);
            ASSERT_EQ(board.get_rolling_count(),
                      std::ranges::count_if(expected, &Piece::is_rolling, &PlacedPiece::piece));
        }
    }
}

TEST(Forces, ResultCommutesWithSymmetryAndIgnoresInsertionOrder) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 300; ++trial) {
        const PieceList pieces = generate_random_pieces(random);
        PieceList shuffled = apply_symmetry(pieces, trial % 8);
        std::ranges::shuffle(shuffled, random);
        ASSERT_EQ(format_csv(simulate_ticks(shuffled, 12)),
                  format_csv(apply_symmetry(simulate_ticks(pieces, 12), trial % 8)))
            << trial;
    }
}

TEST(Forces, SpringCyclesTerminateAndRestingPiecesAreInactive) {
    PieceList pieces = parse_pieces("⇒");
    for (int cell = 0; cell < 100 * 100; ++cell) {
        pieces.push_back({{cell % 100 + 1, cell / 100}, {PieceType::spring}});
    }
    const PopulatedBoard board(pieces);
    TickSolver solver;
    solver.plan_moves(board);
    EXPECT_EQ(solver.get_pushes().size(), 1 + 4 * 100 * 100);
    EXPECT_EQ(board.get_active_pieces().size(), 1);
}

// A visualizer cannot prune the board whose next tick it previews.
TEST(Forces, PlanIgnoresStaleActiveListEntries) {
    std::mt19937 random(3);
    const auto plan_pushes = [](const Board& board) {
        TickSolver solver;
        solver.plan_moves(board);
        std::vector<std::tuple<PieceId, Direction, int, int>> pushes;
        for (const TickSolver::Push& push : solver.get_pushes()) {
            pushes.emplace_back(push.first_id, push.direction, push.line_length, push.final_bias);
        }
        return pushes;
    };
    for (int trial = 0; trial < 100; ++trial) {
        PopulatedBoard board(generate_random_pieces(random));
        board.clear_block({{-4, -1}, {4, 1}});
        for (int x = -4; x <= 4; x += 2) {
            board.insert_piece({{x, 0}, glyphs[random() % glyphs.size()].piece});
        }
        const auto actual = plan_pushes(board);
        board.prune_active_list();
        ASSERT_EQ(actual, plan_pushes(board)) << trial;
    }
}

TEST(Forces, PushMovesLineOfOneMillionBoxes) {
    Simulation simulation = create_pasted_simulation(
        "→", "{ tool = 'place', glyph = '□', shape = 'box', from = [1, 0], to = [1000000, 0] }");
    simulation.advance_ticks(max_tick);
    EXPECT_EQ(get_stat(simulation, "objects"), 1e6);
    EXPECT_EQ(simulation.get_engine().inspect_point({1, 0}).text, "1, 0");
    EXPECT_EQ(simulation.get_engine().inspect_point({2, 0}).text, "2, 0   light box");
}

TEST(Forces, MarbleRollsBeyondInt32Range) {
    for (const std::int64_t coordinate : {(std::int64_t{1} << 31) - 2, max_tick}) {
        const Piece marble{PieceType::marble, Weight::light, Direction::right};
        EXPECT_EQ(simulate_ticks({{{coordinate, -coordinate}, marble}}, 5).at(0).cell,
                  (Cell{coordinate + 5, -coordinate}));
    }
}

TEST(ForcesText, ParsingIgnoresLineEndingsAndInvisibleCharacters) {
    const std::string expected = format_csv(parse_pieces("\n →○\n\n◆ ▣"));
    EXPECT_EQ(expected, "x,y,glyph,heading\n1,1,→,\n2,1,○,\n0,3,◆,\n2,3,▣,\n");
    for (const char* text :
         {"\ufeff\r\n →○\r\n\r\n◆ ▣\r\n", "  \n\u00a0→\ufe0f○\ufe0e  \n \n◆\u00a0▣ \n\n", "\r →○\r\r◆ ▣"}) {
        EXPECT_EQ(format_csv(parse_pieces(text)), expected);
    }
}

TEST(ForcesText, InvalidCharacterIsRejectedWithLineAndColumn) {
    EXPECT_THAT(capture_input_error([] { parse_pieces("○\n→\ufe0f\t○"); }), HasSubstr("line 2, column 2: a tab"));
    EXPECT_THAT(capture_input_error([] { parse_pieces("\r\n\r\n□□o"); }),
                HasSubstr("line 3, column 3: 'o' (U+006F) is not a piece"));
    EXPECT_THAT(capture_input_error([] { parse_pieces("\xff\xfe\x92!"); }),
                HasSubstr("line 1, column 1: this is not UTF-8"));
}

TEST(ForcesText, ExportWarnsOfLostHeadingsAndRejectsOversizedArea) {
    Simulation simulation = create_pasted_simulation("\n →○");
    EXPECT_EQ(simulation.get_engine().export_text(TextExport::Scope::world).warning, "");
    simulation.advance_ticks(2);
    EXPECT_EQ(export_text(simulation), "\n    ○\n");
    EXPECT_THAT(simulation.get_engine().export_text(TextExport::Scope::world).warning, HasSubstr("1 rolling marble "));
    simulation.apply_action({.tool = "place", .values = {{"at", Vec2(1e6)}, {"glyph", "■"}}});
    EXPECT_THAT(capture_input_error([&] { export_text(simulation); }), HasSubstr("spans 1000001 x 1000001 cells"));
}

TEST(ForcesTools, RotateMoveAndDeleteApplyToSelection) {
    Simulation simulation = create_pasted_simulation(
        "→○ ■\n□◇", "{ tool = 'select', from = [2, 1], to = [0, 0] }, { tool = 'rotate', at = [0, 0] }");
    EXPECT_EQ(export_text(simulation), "□↓ ■\n◇○\n");
    simulation.apply_action({.tool = "move", .values = {{"from", Vec2(0, 1)}, {"to", Vec2(1, 2)}}});
    EXPECT_EQ(export_text(simulation), "   ■\n □↓\n ◇○\n");
    EXPECT_EQ(export_text(simulation, TextExport::Scope::selection), "□↓\n◇○\n");
    simulation.advance_ticks(1);
    EXPECT_EQ(export_text(simulation), "   ■\n □\n ◇\n  ○\n");
    simulation.apply_action({.tool = "delete"});
    simulation.apply_action({.tool = "move", .values = {{"from", Vec2(3, 0)}, {"to", Vec2(0, 0)}}});
    EXPECT_EQ(export_text(simulation), "■\n");
}

TEST(ForcesTools, PlacingPieceInFrontOfIdleArrowFiresIt) {
    Simulation simulation = create_pasted_simulation("⇒");
    simulation.advance_ticks(3);
    simulation.apply_action({.tool = "place", .values = {{"at", Vec2(1, 0)}, {"glyph", "□"}}});
    simulation.advance_ticks(3);
    EXPECT_EQ(export_text(simulation), "⇒ □\n");
}

TEST(ForcesScenes, PinwheelPreservesStatsAndExtent) {
    Simulation simulation = create_simulation(load_scene("forces", get_registered_engines()));
    simulation.advance_ticks(1);
    const Stats expected_stats = simulation.get_engine().get_stats();
    simulation.advance_ticks(2000);
    EXPECT_EQ(simulation.get_engine().get_stats(), expected_stats);
    EXPECT_EQ(std::ranges::count(export_text(simulation), '\n'), 55);
}

} // namespace
} // namespace motes::testing
