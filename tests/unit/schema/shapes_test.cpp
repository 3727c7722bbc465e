#include "schema/shapes.hpp"

#include <cstdlib>
#include <gtest/gtest.h>
#include <numbers>

// RapidCheck uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#pragma GCC diagnostic pop
#include <set>

namespace motes {
namespace {

using CellSet = std::set<std::pair<int, int>>;

CellSet rasterize_shapes(const ValueMap& arguments, std::uint64_t seed = 0) {
    CellSet cells;
    for (const Shape& shape : make_shapes(arguments, Random(seed))) {
        const CellRect search_bounds = shape.get_bounds().expand(3);
        for (int y = search_bounds.top; y < search_bounds.bottom; ++y) {
            for (int x = search_bounds.left; x < search_bounds.right; ++x) {
                if (shape.covers_cell(x, y)) {
                    EXPECT_TRUE(shape.get_bounds().contains(x, y));
                    cells.emplace(x, y);
                }
            }
        }
    }
    return cells;
}

TEST(Shapes, CellCountsMatchAreas) {
    EXPECT_EQ(rasterize_shapes({{"at", Vec2(4.4, -2.6)}}), (CellSet{{4, -3}}));
    EXPECT_EQ(rasterize_shapes({{"at", Vec2(0, 0)}, {"radius", 10.0}}).size(), 317); // Gauss's circle problem.
    EXPECT_EQ(rasterize_shapes({{"shape", "box"}, {"from", Vec2(9, 2)}, {"to", Vec2(3, 4)}}).size(), 7 * 3);
    EXPECT_EQ(rasterize_shapes({{"shape", "line"}, {"from", Vec2(2, 5)}, {"to", Vec2(11, 5)}}).size(), 10);
    const auto ellipse_cell_count =
        rasterize_shapes({{"shape", "ellipse"}, {"from", Vec2(0, 0)}, {"to", Vec2(199, 99)}}).size();
    EXPECT_NEAR(static_cast<double>(ellipse_cell_count), std::numbers::pi * 100 * 50, 40);
}

TEST(Shapes, DensitySelectsSeedDependentFraction) {
    const ValueMap sparse{{"shape", "box"}, {"from", Vec2(1, 1)}, {"to", Vec2(200, 200)}, {"density", 0.36}};
    EXPECT_NEAR(static_cast<double>(rasterize_shapes(sparse).size()) / 40'000, 0.36, 0.01);
    EXPECT_EQ(rasterize_shapes(sparse, 1), rasterize_shapes(sparse, 1));
    EXPECT_NE(rasterize_shapes(sparse, 1), rasterize_shapes(sparse, 2));
}

TEST(Shapes, LinesAreFourConnected) {
    const auto property = [] {
        const auto generate_coordinate = [] { return *rc::gen::resize(100, rc::gen::inRange(-60, 60)) / 4.0; };
        const Vec2 from{generate_coordinate(), generate_coordinate()};
        const Vec2 to{generate_coordinate(), generate_coordinate()};
        CellSet unvisited = rasterize_shapes({{"shape", "line"}, {"from", from}, {"to", to}});
        RC_ASSERT(unvisited.contains({round_to_cell(to.x), round_to_cell(to.y)}));
        for (std::vector frontier{std::pair(round_to_cell(from.x), round_to_cell(from.y))}; !frontier.empty();) {
            const auto [x, y] = frontier.back();
            frontier.pop_back();
            if (unvisited.erase({x, y}) == 1) {
                frontier.insert(frontier.end(), {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}});
            }
        }
        RC_ASSERT(unvisited.empty());
    };
    setenv("RC_PARAMS", "seed=3 max_success=500", 1);
    EXPECT_TRUE(rc::check(property));
}

TEST(Shapes, RowBoundsContainEveryCoveredCell) {
    const Random random(1);
    for (std::uint64_t trial = 0; trial < 500; ++trial) {
        const auto sample_uniform = [&](std::uint64_t index, double scale) {
            return scale * random.derive_stream(trial).get_uniform(index);
        };
        const Shape line{.from = {sample_uniform(0, 60), sample_uniform(1, 60)},
                         .to = {sample_uniform(2, 60), sample_uniform(3, 60)},
                         .radius = trial % 2 == 0 ? 0 : sample_uniform(4, 6)};
        const CellRect bounds = line.get_bounds();
        double total_width = 0;
        for (int y = bounds.top; y < bounds.bottom; ++y) {
            const CellRect row = get_row_bounds(line, y);
            total_width += row.width();
            for (int x = bounds.left; x < bounds.right; ++x) {
                ASSERT_TRUE(row.contains(x, y) || !line.covers_cell(x, y))
                    << "trial " << trial << " at " << x << ", " << y;
            }
        }
        EXPECT_GE(estimate_cell_count(line), total_width);
    }
}

} // namespace
} // namespace motes
