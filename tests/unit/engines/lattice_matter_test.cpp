#include "base/format.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/test_helpers.hpp"

#include <cmath>
#include <gtest/gtest.h>

namespace motes::testing {
namespace {

TEST(LatticeMaterials, AbsorberTransmissionDecaysExponentiallyWithThickness) {
    for (const auto& [interact, cell_count] :
         {std::pair(0.1, 20), std::pair(0.5, 3), std::pair(0.003, 60), std::pair(1.0, 1)}) {
        const Simulation simulation = run_test_scene(format_text(R"(engine = "lattice"
            params = {{ width = 100, height = 9, blur = false }}
            materials.absorber = {{ interact = {} }}
            actions = [{{ tool = "absorber", shape = "box", from = [10, 0], to = [{}, 8] }},
                       {{ tool = "beam", at = [2, 4], angle = 0, magnitude = 1 }}])",
                                                                 interact, 9 + cell_count),
                                                     80);
        const double expected = std::pow(1 - interact, cell_count);
        EXPECT_NEAR(ExportedGrid(simulation, "magnitude")(82, 4), expected, 1e-4 * expected);
        EXPECT_NEAR(get_stat(simulation, "absorbed"), 1 - expected, 1e-5);
    }
}

std::string make_filled_scene_toml(const std::string& material) {
    return format_text(R"(engine = "lattice"
        params = {{ width = 20, height = 10, directions = 12, edges = "wrap" }}
        materials.stuff = {{ {} }}
        actions = [{{ tool = "stuff", shape = "box", from = [0, 0], to = [19, 9] }},
                   {{ tool = "burst", at = [3, 3], magnitude = 1 }}])",
                       material);
}

TEST(LatticeMaterials, FuelReleasesExactlyItsStock) {
    const Simulation simulation = run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3, stock = 2"), 200);
    EXPECT_NEAR(get_stat(simulation, "released"), 400, 1e-3);
    EXPECT_NEAR(get_stat(simulation, "total"), 401, 1e-2);
}

TEST(LatticeMaterials, UnlimitedFuelGrowsGeometricallyAndStaysFinite) {
    Simulation simulation = run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3"), 20);
    EXPECT_NEAR(get_stat(simulation, "total") / std::pow(2, 20), 1, 1e-5);

    for (const char* material :
         {"interact = 0.5, emit = 3", "interact = 1, emit = 1e6", "interact = 1e-6, emit = 1e6, shine = 1e15"}) {
        simulation = run_test_scene(make_filled_scene_toml(material), 1500);
        EXPECT_TRUE(std::isfinite(ExportedGrid(simulation, "magnitude").compute_sum())) << material;
        EXPECT_GT(get_stat(simulation, "absorbed"), 0) << "magnitude removed by clamping must count as absorbed";
        EXPECT_LE(std::abs(get_stat(simulation, "rounding")), 1e-4 * get_stat(simulation, "released"));
    }
}

TEST(LatticeMaterials, ScattererConservesTotalOverLongRun) {
    EXPECT_NEAR(get_stat(run_test_scene(make_filled_scene_toml("interact = 0.1, emit = 1"), 5000), "total"), 1, 1e-4);
}

TEST(LatticeMaterials, FuelBelowThresholdReleasesNothing) {
    EXPECT_EQ(
        get_stat(run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3, stock = 1, threshold = 1.5"), 50),
                 "released"),
        0);
}

TEST(LatticeMaterials, DepletedFuelReleasesAtRegrowRate) {
    Simulation simulation =
        run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3, stock = 1, regrow = 0.01"), 100);
    const double released_before = get_stat(simulation, "released");
    simulation.advance_ticks(50);
    EXPECT_NEAR(get_stat(simulation, "released") - released_before, 200 * 0.01 * 50, 1e-3);
}

TEST(LatticeMaterials, EmittersAndLasersInjectOnEveryTick) {
    const Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 120, height = 120, directions = 8, blur = false }
        materials.emitter = { shine = 8 }
        materials.laser = { shine = 3, aimed = true }
        actions = [{ tool = "emitter", at = [40, 40] }, { tool = "laser", at = [110, 10], angle = 90 }])",
                                                 30);
    const ExportedGrid magnitudes(simulation, "magnitude");
    for (int distance = 1; distance <= 30; ++distance) {
        EXPECT_EQ(magnitudes(40 - distance, 40), 1);
        EXPECT_EQ(magnitudes(110, 10 + distance), 3);
    }
    EXPECT_EQ(get_stat(simulation, "injected"), 30 * 11);
    EXPECT_EQ(magnitudes.compute_sum(), 30 * 11);
}

TEST(LatticeMaterials, RearmClearsMagnitudesAndRefillsStock) {
    Simulation simulation = run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3, stock = 2"), 200);
    simulation.apply_action({.tool = "rearm"});
    EXPECT_EQ(ExportedGrid(simulation, "magnitude").compute_sum(), 0);
    EXPECT_NEAR(get_stat(simulation, "absorbed"), 401, 1e-2);
    simulation.apply_action({.tool = "burst", .values = {{"at", Vec2(9, 9)}}});
    simulation.advance_ticks(200);
    EXPECT_NEAR(get_stat(simulation, "released"), 800, 1e-2);
}

TEST(LatticeMaterials, ShrinkingAndRegrowingGridPreservesMaterials) {
    Simulation simulation = run_test_scene(make_filled_scene_toml("interact = 0.5, emit = 3, stock = 2"), 200);
    simulation.apply_action({.values = {{"width", 5.0}, {"height", 30.0}, {"directions", 7.0}}});
    simulation.apply_action({.tool = "erase", .values = {{"at", Vec2(1, 1)}}});
    simulation.apply_action({.values = {{"width", 40.0}, {"height", 10.0}}});
    EXPECT_EQ(get_stat(simulation, "total"), 0);
    EXPECT_EQ(simulation.get_engine().inspect_point({19, 9}).text, "19, 9   light 0   stuff, stock 2");
    simulation.apply_action({.tool = "burst", .values = {{"at", Vec2(9, 9)}}});
    simulation.advance_ticks(200);
    EXPECT_NEAR(get_stat(simulation, "released"), 400 + 398, 1e-2);
}

TEST(LatticeLedger, BalancesOnEveryTickOfEveryScene) {
    for (const char* name : {"chain-reaction", "blurring", "ping-pong-nova", "check"}) {
        SCOPED_TRACE(name);
        const EngineList& engines = get_registered_engines();
        const Scene scene = name == std::string("check")
                                ? load_self_test_scene(find_by_name(engines, "engine", "lattice"), engines)
                                : load_scene(name, engines);
        Simulation simulation = create_simulation(scene);
        simulation.advance_ticks(is_sanitizer_build ? 12 : scene.ticks, [](Tick tick, const Stats& row) {
            const double total_input = row[1] + row[2];
            ASSERT_LE(std::abs(total_input - row[3] - row[4] - row[5] - row[0]), 1e-4 * total_input) << "tick " << tick;
            ASSERT_LE(std::abs(row[6]), 1e-4 * total_input) << "tick " << tick;
        });
        EXPECT_NEAR(ExportedGrid(simulation, "magnitude").compute_sum(), get_stat(simulation, "total"),
                    1e-5 * get_stat(simulation, "total"));
    }
}

TEST_F(SlowTest, PingPongNovasIgniteAlternately) {
    Simulation simulation = create_simulation(load_scene("ping-pong-nova", get_registered_engines()));
    std::string flashes;
    for (double released = 0; simulation.get_tick() < 2400; released = get_stat(simulation, "released")) {
        simulation.advance_ticks(40);
        if (get_stat(simulation, "released") - released > 1500) {
            const ExportedGrid magnitudes(simulation, "magnitude");
            const char side =
                magnitudes.compute_sum([](int x, int) { return x < 320; }) > magnitudes.compute_sum() / 2 ? 'L' : 'R';
            flashes += flashes.ends_with(side) ? "" : std::string(1, side);
        }
    }
    EXPECT_EQ(flashes, "LRLRL");
}

} // namespace
} // namespace motes::testing
