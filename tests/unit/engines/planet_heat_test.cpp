#include "base/format.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/planets.hpp"

#include <gmock/gmock.h>
#include <print>
#include <set>

namespace motes::testing {
namespace {

constexpr const char* inert_materials = R"(
    materials.block = { state = "solid", conductivity = 1, temperature = 300 }
    materials.hot = { state = "solid", conductivity = 1, temperature = 3000 }
    materials.felt = { state = "solid", conductivity = 0.01, temperature = 0 }
    materials.syrup = { state = "liquid", conductivity = 0.3, temperature = 900 }
)";

constexpr const char* full_grid_box = "shape = 'box', from = [0, 0], to = [127, 127]";

TEST(PlanetHeat, ConductionAndMovementConserveTemperatureSum) {
    Simulation simulation = run_test_scene(make_empty_planet_scene(128, "cooling = 0", R"(
        { tool = "air", at = [64, 64], radius = 60 }, { tool = "block", at = [50, 64], radius = 25 },
        { tool = "hot", at = [50, 64], radius = 30, density = 0.2 }, { tool = "felt", at = [30, 80], radius = 12 },
        { tool = "syrup", shape = "box", from = [70, 5], to = [120, 40] })") +
                                               inert_materials,
                                           0);
    const ExportedGrid before(simulation, "temperature");
    simulation.advance_ticks(300);
    const ExportedGrid after(simulation, "temperature");
    EXPECT_EQ(after.compute_sum(), before.compute_sum());
    EXPECT_GT(after(36, 74), before(36, 74));
}

TEST(PlanetHeat, ConductionMatchesIsotropicDiffusion) {
    const ExportedGrid temperature(
        run_test_scene(
            make_empty_planet_scene(
                128, "cooling = 0",
                format_text("{{ tool = 'block', {} }}, {{ tool = 'hot', at = [64, 64], radius = 6 }}", full_grid_box)) +
                inert_materials,
            400),
        "temperature");
    double excess = 0;
    double moment = 0;
    temperature.for_each_cell([&](int x, int y, double kelvin) {
        excess += kelvin - 300;
        moment += (kelvin - 300) * ((x - 64) * (x - 64) + (y - 64) * (y - 64));
    });
    const double rate = 63.0 * 63 * 3 / 65536;
    EXPECT_NEAR(moment / excess, 18 + 4 * rate * 400, 6);
    EXPECT_EQ(temperature(84, 64), temperature(44, 64));
    EXPECT_EQ(temperature(84, 64), temperature(64, 84));
    EXPECT_NEAR(temperature(84, 64), temperature(76, 80), 1.5);
}

TEST(PlanetHeat, HeatAndCoolToolsClampTemperature) {
    Simulation simulation =
        run_test_scene(make_empty_planet_scene(128, "heat = false", "{ tool = 'wall', at = [9, 9] }"), 0);
    for (const auto& [tool, limit] : {std::pair("heat", 4000), std::pair("cool", 0)}) {
        for (int stroke = 0; stroke < 5; ++stroke) {
            simulation.apply_action(
                {.tool = tool, .values = {{"at", Vec2(9, 9)}, {"radius", 3.0}, {"amount", 3000.0}}});
        }
        EXPECT_EQ(ExportedGrid(simulation, "temperature").compute_sum(), limit);
    }
}

TEST(PlanetHeat, CrossingThresholdChangesPhase) {
    for (const auto& [material, tool, amount, product] :
         {std::tuple("rock", "heat", 1500, "magma"), std::tuple("magma", "cool", 900, "basalt"),
          std::tuple("water", "heat", 150, "steam"), std::tuple("water", "cool", 50, "ice"),
          std::tuple("ice", "heat", 70, "water"), std::tuple("steam", "cool", 150, "cloud"),
          std::tuple("sand", "heat", 1300, "glass")}) {
        const std::string actions =
            format_text(R"({{ tool = "air", {0} }}, {{ tool = "{1}", at = [64, 64], radius = 10 }},
            {{ tool = "{2}", amount = {3}, only = "{1}", {0} }})",
                        full_grid_box, material, tool, amount);
        const Simulation simulation = run_test_scene(make_empty_planet_scene(128, "cooling = 0", actions), 45);
        EXPECT_GT(get_stat(simulation, product), 0.95 * 317) << material << " to " << product;
    }
}

TEST(PlanetHeat, PaintedMagmaAndIceRetainPhaseFor120Ticks) {
    Simulation simulation = run_test_scene("engine = 'planet'\nparams = { size = 320, volcanoes = 0 }", 0);
    const double mantle_count = get_stat(simulation, "magma");
    simulation.apply_action({.tool = "magma", .values = {{"at", Vec2(160, 38)}, {"radius", 8.0}}});
    simulation.apply_action({.tool = "ice", .values = {{"at", Vec2(160, 286)}, {"radius", 8.0}}});
    const double painted_count = get_stat(simulation, "magma") - mantle_count;
    const double ice_count = get_stat(simulation, "ice");
    simulation.advance_ticks(120);
    const auto is_outside_mantle = [](const PolarGrid::Cell& cell) { return cell.radius > 88; };
    EXPECT_GT(PolarGrid(simulation).count_cells("magma", is_outside_mantle), 0.6 * painted_count);
    EXPECT_GT(get_stat(simulation, "ice"), 0.95 * ice_count);
}

TEST_F(SlowTest, SteamCondensesToWaterAndConservesCellCount) {
    Simulation simulation = run_test_scene(
        make_empty_planet_scene(
            128, "heat = true",
            R"({ tool = "air", at = [64, 64], radius = 60 }, { tool = "wall", at = [64, 64], radius = 20 },
        { tool = "steam", at = [64, 64], radius = 26, only = "air" })"),
        0);
    const double steam_count = get_stat(simulation, "steam");
    simulation.advance_ticks(6000);
    EXPECT_GT(PolarGrid(simulation).count_cells("water", [](const PolarGrid::Cell& cell) { return cell.radius < 28; }),
              0.4 * steam_count);
    EXPECT_EQ(get_stat(simulation, "water") + get_stat(simulation, "cloud") + get_stat(simulation, "vapour") +
                  get_stat(simulation, "steam"),
              steam_count);
}

TEST_F(SlowTest, VentToMantleEruptsAndBuildsCone) {
    for (const double turns : {0.0, 0.125, 0.69}) {
        Simulation simulation = run_test_scene("engine = 'planet'\nseed = 3\nparams = { volcanoes = 0 }", 0);
        const Vec2 up(std::cos(turns * 2 * std::numbers::pi), std::sin(turns * 2 * std::numbers::pi));
        const PolarGrid before(simulation);
        const auto get_position = [&](double radius) { return 320.0 + up * radius; };
        double ground_radius = 300;
        while (!std::set<std::string>{"rock", "dirt", "sand"}.contains(before.get_material(
            round_to_cell(get_position(ground_radius).x), round_to_cell(get_position(ground_radius).y)))) {
            ground_radius -= 1;
        }
        simulation.apply_action({.tool = "erase",
                                 .values = {{"shape", "line"},
                                            {"from", get_position(120)},
                                            {"to", get_position(ground_radius + 3)},
                                            {"radius", 3.0}}});
        const auto is_above_ground = [&](const PolarGrid::Cell& cell) { return cell.radius > ground_radius + 1; };
        Tick eruption_tick = 0;
        while (simulation.get_tick() < 1800 && eruption_tick == 0) {
            simulation.advance_ticks(30);
            eruption_tick = PolarGrid(simulation).count_cells("magma", is_above_ground) > 0 ? simulation.get_tick() : 0;
        }
        simulation.advance_ticks(4000 - simulation.get_tick());
        const double cone_cell_count = PolarGrid(simulation).count_cells("basalt", is_above_ground);
        std::println("at {} turns, ground {}: erupted at tick {}, cone of {} cells", turns, ground_radius,
                     eruption_tick, cone_cell_count);
        EXPECT_GT(eruption_tick, 0);
        EXPECT_GT(cone_cell_count, 100);
    }
}

TEST_F(SlowTest, DefaultPlanetEruptsPeriodicallyAndIsStableFor36000Ticks) {
    Simulation simulation = create_simulation(load_scene("planet", get_registered_engines()));
    const PolarGrid initial_grid(simulation);
    std::string phase_sequence;
    const auto count_igneous_cells = [&] {
        return get_stat(simulation, "magma") + get_stat(simulation, "basalt") + get_stat(simulation, "rock");
    };
    while (simulation.get_tick() < 6000) {
        const double before = count_igneous_cells();
        simulation.advance_ticks(200);
        const double erupted_count = count_igneous_cells() - before;
        const char state = erupted_count > 40 ? 'E' : 'r';
        phase_sequence +=
            (erupted_count > 5 && erupted_count <= 40) || phase_sequence.ends_with(state) ? "" : std::string(1, state);
    }
    simulation.advance_ticks(30'000);
    EXPECT_THAT(phase_sequence, ::testing::HasSubstr("ErErE"));
    const PolarGrid final_grid(simulation);
    const auto count_water_phases = [](const PolarGrid& grid) {
        return grid.count_cells("water") + grid.count_cells("cloud") + grid.count_cells("vapour");
    };
    EXPECT_NEAR(count_water_phases(final_grid) / count_water_phases(initial_grid), 1, 0.25);
    EXPECT_GT(final_grid.count_cells("water"), 0.75 * initial_grid.count_cells("water"));
    for (const char* material : {"core", "magma", "rock", "air"}) {
        EXPECT_NEAR(final_grid.count_cells(material) / initial_grid.count_cells(material), 1, 0.25) << material;
    }
    EXPECT_GT(final_grid.count_cells("cloud"), 300);
    EXPECT_GT(final_grid.count_cells("plant") + final_grid.count_cells("grass"), 300);
    EXPECT_EQ(final_grid.count_cells("rock", [](const PolarGrid::Cell& cell) { return cell.radius < 100; }), 0);
}

} // namespace
} // namespace motes::testing
