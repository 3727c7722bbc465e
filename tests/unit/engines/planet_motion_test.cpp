#include "base/format.hpp"
#include "tests/support/planets.hpp"

#include <numeric>
#include <print>

namespace motes::testing {
namespace {

/// Returns (max - min) / mean of the radius over 72 sectors, after a disc of 36% density has collapsed for 3000 ticks.
double measure_collapse_spread(const std::string& material, const std::string& gravity, int size, int seed) {
    const Simulation simulation = run_test_scene(
        make_empty_planet_scene(
            size, format_text("gravity = '{}', heat = false", gravity),
            format_text("{{ tool = '{0}', at = [{1}, {1}], radius = 250, density = 0.36 }}", material, size / 2)) +
            format_text("seed = {}", seed),
        3000);
    std::vector<double> radii(72);
    for (const PolarGrid::Cell& cell : PolarGrid(simulation).find_cells(material)) {
        // Cells on the axes and diagonals lie on a sector boundary and count half toward both sectors.
        for (const double perturbed_turn : {1 - 1e-9, 1 + 1e-9}) {
            radii[static_cast<std::size_t>((cell.turns + perturbed_turn) * 72) % 72] += 0.5;
        }
    }
    for (double& radius : radii) {
        radius = std::sqrt(radius * 72 / std::numbers::pi);
    }
    const double spread =
        (std::ranges::max(radii) - std::ranges::min(radii)) * 72 / std::accumulate(radii.begin(), radii.end(), 0.0);
    std::println("spread of {} under {}, size {}: {:.1f}%", material, gravity, size, 100 * spread);
    return spread;
}

TEST_F(SlowTest, WaterCollapsesToRoundPlanet) {
    EXPECT_LE(measure_collapse_spread("water", "bresenham", 512, 1), 0.02);
    EXPECT_LE(measure_collapse_spread("water", "bresenham", 511, 2), 0.02);
}

TEST_F(SlowTest, DirtCollapsesToRoundPlanet) {
    EXPECT_LE(measure_collapse_spread("dirt", "bresenham", 512, 1), 0.07);
    EXPECT_LE(measure_collapse_spread("dirt", "bresenham", 511, 2), 0.07);
}

TEST_F(SlowTest, NaiveAndLinesMasksProduceNonRoundPlanet) {
    EXPECT_GT(measure_collapse_spread("water", "naive", 512, 1), 0.15);
    EXPECT_GT(measure_collapse_spread("water", "naive", 511, 2), 0.15);
    EXPECT_GT(measure_collapse_spread("dirt", "lines", 512, 1), 0.15);
}

std::string make_mixture_actions() {
    std::string actions;
    for (const char* material :
         {"magma', density = 1", "dirt', density = 0.5", "water', density = 0.33", "air', density = 0.25"}) {
        actions += format_text("{{ at = [64, 64], radius = 50, tool = '{} }},", material);
    }
    return actions;
}

TEST(PlanetMotion, MovementConservesMaterialCounts) {
    Simulation simulation = run_test_scene(make_empty_planet_scene(128, "heat = false", make_mixture_actions() + R"(
        { tool = "sand", shape = "box", from = [0, 0], to = [127, 9], density = 0.5 },
        { tool = "steam", shape = "box", from = [0, 100], to = [127, 127], density = 0.3 },
        { tool = "rock", shape = "line", from = [20, 30], to = [70, 20] })"),
                                           0);
    const Stats before = simulation.get_engine().get_stats();
    for (int iteration = 0; iteration < 8; ++iteration) {
        simulation.advance_ticks(37);
        const PolarGrid grid(simulation);
        for (const char* material : {"vacuum", "magma", "dirt", "water", "air", "sand", "steam", "rock"}) {
            ASSERT_GT(grid.count_cells(material), 0);
            ASSERT_EQ(grid.count_cells(material), get_stat(simulation, material)) << material;
        }
        ASSERT_EQ(simulation.get_engine().get_stats(), before);
    }
}

TEST_F(SlowTest, MixtureSettlesInLayersByDensity) {
    const PolarGrid grid(run_test_scene(make_empty_planet_scene(128, "heat = false", make_mixture_actions()), 3000));
    double cumulative_count = 0;
    for (const char* material : {"magma", "dirt", "water", "air"}) {
        const double inner = std::sqrt(cumulative_count / std::numbers::pi);
        cumulative_count += grid.count_cells(material);
        const double outer = std::sqrt(cumulative_count / std::numbers::pi);
        const double in_layer_count = grid.count_cells(
            material, [&](const PolarGrid::Cell& cell) { return cell.radius > inner - 2 && cell.radius < outer + 2; });
        EXPECT_GT(in_layer_count / grid.count_cells(material), 0.95) << material;
    }
}

TEST(PlanetMotion, SteamAndFireRiseEquallyInAllOctants) {
    for (const std::string medium : {"air", "erase"}) {
        for (const std::string gas : {"steam", "fire"}) {
            // Fire decays to smoke during the run, and the smoke continues to rise.
            const std::string smoke = "materials.smoke = { state = 'gas', density = 0.9 }";
            Simulation simulation = run_test_scene(make_empty_planet_scene(201, "heat = false",
                                                                           format_text(R"(
                {{ tool = "{0}", shape = "box", from = [0, 0], to = [200, 200] }},
                {{ tool = "{1}", at = [100, 100], radius = 64, density = 0.15 }},
                {{ tool = "{0}", at = [100, 100], radius = 56 }})",
                                                                                       medium, gas)) +
                                                       smoke,
                                                   medium == "air" ? 20 : 60);
            std::array<double, 8> height{};
            std::array<double, 8> count{};
            for (const std::string& material : {gas, std::string("smoke")}) {
                for (const PolarGrid::Cell& cell : PolarGrid(simulation).find_cells(material)) {
                    const auto side = std::lround(cell.turns * 8) % 8;
                    height[side] += cell.radius - 60;
                    count[side] += 1;
                }
            }
            const double mean =
                std::accumulate(height.begin(), height.end(), 0.0) / std::accumulate(count.begin(), count.end(), 0.0);
            EXPECT_GT(mean, 12) << gas << " in " << medium;
            for (int side = 0; side < 8; ++side) {
                EXPECT_NEAR(height[side] / count[side], mean, 0.12 * mean)
                    << gas << " in " << medium << ", side " << side;
            }
        }
    }
}

TEST_F(SlowTest, UTubeLevelsEqualizeAtEveryOrientation) {
    for (const Vec2 up : {Vec2(0, -1), Vec2(1, 0), Vec2(-0.7071, 0.7071), Vec2(0.3827, 0.9239)}) {
        Simulation simulation = run_test_scene(make_empty_planet_scene(512, "heat = false", ""), 0);
        const Vec2 tangent(-up.y, up.x);
        const auto draw_pipe = [&](const char* tool, Vec2 from, Vec2 to, double radius) {
            const auto to_world = [&](Vec2 local_position) {
                return 256.0 + tangent * local_position.x + up * local_position.y;
            };
            simulation.apply_action(
                {.tool = tool,
                 .values = {{"shape", "line"}, {"from", to_world(from)}, {"to", to_world(to)}, {"radius", radius}}});
        };
        for (const auto& [tool, radius, top] : {std::tuple("rock", 9.0, 220.0), std::tuple("erase", 5.0, 240.0)}) {
            draw_pipe(tool, {-30, top}, {-30, 100}, radius);
            draw_pipe(tool, {30, top}, {30, 100}, radius);
            draw_pipe(tool, {-30, 100}, {30, 100}, radius);
        }
        draw_pipe("water", {-30, 200}, {-30, 100}, 5);
        draw_pipe("water", {30, 130}, {30, 100}, 5);
        draw_pipe("water", {-30, 100}, {30, 100}, 5);
        simulation.advance_ticks(3000);

        std::array<double, 2> level{};
        for (const PolarGrid::Cell& cell : PolarGrid(simulation).find_cells("water")) {
            double& arm_level = level[(cell.x - 256) * tangent.x + (cell.y - 256) * tangent.y > 0 ? 1 : 0];
            arm_level = std::max(arm_level, cell.radius);
        }
        std::println("levels {:.1f} and {:.1f}", level[0], level[1]);
        EXPECT_NEAR(level[0], level[1], 3);
        EXPECT_NEAR(level[0], 171, 4);
    }
}

} // namespace
} // namespace motes::testing
