#include "base/format.hpp"
#include "tests/support/test_helpers.hpp"

#include <cmath>
#include <gtest/gtest.h>
#include <numbers>
#include <random>

namespace motes::testing {
namespace {

Action make_line_action(const std::string& tool, Vec2 from, Vec2 to, double radius) {
    return {.tool = tool, .values = {{"shape", "line"}, {"from", from}, {"to", to}, {"radius", radius}}};
}

Vec2 get_unit_vector(double degrees) {
    return {std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180)};
}

TEST(LatticeWalls, MirroredBoxConservesTotalForTenThousandTicks) {
    const std::string hollow_box = R"({ tool = "mirror", shape = "box", from = [2, 2], to = [37, 27] },
                                  { tool = "erase", shape = "box", from = [3, 3], to = [36, 26] },)";
    for (const auto& [edges, walls] : {std::pair("open", hollow_box), std::pair("mirror", std::string())}) {
        const Simulation simulation = run_test_scene(format_text(R"(engine = "lattice"
            params = {{ width = 40, height = 30, directions = 16, edges = "{}" }}
            actions = [{} {{ tool = "burst", at = [13, 11], magnitude = 1 }}])",
                                                                 edges, walls),
                                                     10'000);
        EXPECT_NEAR(ExportedGrid(simulation, "magnitude").compute_sum(), 1, 1e-4) << edges;
        EXPECT_EQ(get_stat(simulation, "escaped"), 0);
        EXPECT_EQ(get_stat(simulation, "absorbed"), 0);
    }
}

TEST(LatticeWalls, RandomClosedPolygonsDoNotLeak) {
    std::mt19937 random(11);
    const auto sample_uniform = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 36; ++trial) {
        // Only a direction count divisible by four always has a step that exits a gap one cell wide.
        const bool is_conserving = trial % 6 == 0;
        const int direction_count =
            (4 + static_cast<int>(random() % 40)) / (is_conserving ? 4 : 1) * (is_conserving ? 4 : 1);
        Simulation simulation = run_test_scene(
            format_text("engine = 'lattice'\nparams = {{ width = 48, height = 48, directions = {}, blur_rate = 0.2 }}",
                        direction_count),
            0);
        const int corner_count = 3 + trial % 5;
        std::vector<Vec2> polygon(corner_count);
        for (int corner = 0; corner < corner_count; ++corner) {
            polygon[corner] =
                24.0 + get_unit_vector(360.0 * (corner + sample_uniform(0, 0.15)) / corner_count + trial * 7) *
                           sample_uniform(14, 20);
        }
        for (int corner = 0; corner < corner_count; ++corner) {
            const bool is_mirror = trial % 3 == 0 || (trial % 3 == 1 && corner % 2 == 0);
            simulation.apply_action(make_line_action(is_mirror ? "mirror" : "absorber", polygon[corner],
                                                     polygon[(corner + 1) % corner_count], trial % 4 == 0 ? 1.3 : 0));
        }
        simulation.apply_action({.tool = "burst", .values = {{"at", Vec2(24, 24)}, {"magnitude", 1.0}}});
        simulation.advance_ticks(200);
        EXPECT_EQ(get_stat(simulation, "escaped"), 0) << "trial " << trial;
        if (is_conserving) {
            EXPECT_NEAR(get_stat(simulation, "total"), 1, 1e-5) << "trial " << trial;
        }
    }
}

TEST(LatticeWalls, DiagonallyAdjacentWallCellsDoNotLeak) {
    for (const auto& [even, odd] :
         {std::pair("absorber", "absorber"), std::pair("mirror", "mirror"), std::pair("mirror", "absorber")}) {
        Simulation simulation = run_test_scene(
            "engine = 'lattice'\nparams = { width = 30, height = 30, directions = 16, blur_rate = 0.1 }", 0);
        for (int step = 0; step < 30; ++step) {
            simulation.apply_action({.tool = step % 2 == 0 ? even : odd, .values = {{"at", Vec2(step, 29 - step)}}});
        }
        simulation.apply_action({.tool = "burst", .values = {{"at", Vec2(10, 10)}, {"radius", 2.0}}});
        for (int tick = 0; tick < 30; ++tick) {
            simulation.advance_ticks(1);
            ASSERT_EQ(ExportedGrid(simulation, "magnitude").compute_sum([](int x, int y) { return x + y > 29; }), 0)
                << even << odd << tick;
        }
    }
}

TEST(LatticeWalls, MirrorReflectsAtAngleOfIncidenceOnBothSides) {
    for (const double slope : {0.0, 10.0, 30.0, 45.0, 90.0, 125.0}) {
        for (const double incidence : {90.0, 50.0, 30.0, -40.0, -120.0}) {
            const double thickness = incidence > 40 ? 0 : 2;
            Simulation simulation = run_test_scene(
                "engine = 'lattice'\nparams = { width = 120, height = 120, directions = 36, blur = false }", 0);
            const Vec2 center(60, 60);
            const double heading = std::round((slope + incidence) / 10) * 10;
            simulation.apply_action(make_line_action("mirror", center - get_unit_vector(slope) * 40.0,
                                                     center + get_unit_vector(slope) * 40.0, thickness));
            simulation.apply_action(
                {.tool = "beam", .values = {{"at", center - get_unit_vector(heading) * 15.0}, {"angle", heading}}});
            simulation.advance_ticks(25);
            const Vec2 before = compute_light_centroid(simulation);
            simulation.advance_ticks(30);
            const Vec2 error =
                compute_light_centroid(simulation) - before - get_unit_vector(2 * slope - heading) * 30.0;
            EXPECT_LE(std::hypot(error.x, error.y), 1.5) << "slope " << slope << ", heading " << heading;
        }
    }
}

TEST(LatticeWalls, MirrorCornerRetroreflectsBeam) {
    Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 60, height = 60, directions = 8, blur = false, edges = "mirror" }
        actions = [{ tool = "beam", at = [40, 40], angle = 45 }])",
                                           40);
    const Vec2 before = compute_light_centroid(simulation);
    simulation.advance_ticks(14);
    EXPECT_EQ(compute_light_centroid(simulation) - before, Vec2(-10, -10));
}

TEST(LatticeWalls, PartialMirrorAbsorbsUnreflectedFraction) {
    const Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 60, height = 20, blur = false }
        materials.dull = { reflect = 0.75 }
        actions = [{ tool = "dull", shape = "box", from = [40, 0], to = [44, 19] },
                   { tool = "beam", at = [30, 10], angle = 0, magnitude = 8 }])",
                                                 29);
    EXPECT_EQ(ExportedGrid(simulation, "magnitude")(19, 10), 6);
    EXPECT_EQ(get_stat(simulation, "absorbed"), 2);
}

TEST(LatticeWalls, MirrorOnPeriodicEdgeReflectsWrappingBeam) {
    const Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 30, height = 10, blur = false, edges = "wrap" }
        actions = [{ tool = "mirror", shape = "box", from = [0, 0], to = [0, 9] },
                   { tool = "beam", at = [25, 5], angle = 0, magnitude = 1 }])",
                                                 14);
    EXPECT_EQ(ExportedGrid(simulation, "magnitude")(19, 5), 1);
}

} // namespace
} // namespace motes::testing
