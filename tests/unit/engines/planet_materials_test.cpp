#include "base/format.hpp"
#include "tests/support/planets.hpp"

#include <gmock/gmock.h>
#include <map>

namespace motes::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(PlanetMaterials, InvalidDefinitionErrorNamesMaterialAndKey) {
    const std::vector<std::array<std::string, 3>> invalid_cases{
        {"hot_above = 400\nwhen_hot = 'stem'", "when_hot", "did you mean 'steam'?"},
        {"hot_above = 400", "hot_above", "when_hot"},
        {"density = 'heavy'", "density", "must be a number"},
        {"state = 'liquids'", "state", "did you mean 'liquid'?"},
        {"densty = 3", "densty", "did you mean 'density'?"},
        {"pumps = true", "pumps", "solid"},
        {"reactions = [{ with = 'water', makes = 'sault' }]", "makes", "did you mean 'salt'?"},
        {"reactions = [{ with = ['air', 'watr'], makes = 'salt' }]", "with", "did you mean 'water'?"},
        {"reactions = [{ with = true, makes = 'salt' }]", "with", "a name in quotes"},
        {"reactions = [{ with = 3, makes = 'salt' }]", "with", "unknown material '3'"},
        {"reactions = [{ with = 'goo', makes = 'salt' }]", "with", "itself"},
        {"reactions = [{ with = 'air' }]", "becomes", "makes"},
        {"reactions = 'salt'", "reactions", "list of tables"},
        {"[materials.goo]", "redefine", "materials.goo"},
    };
    for (const auto& [text, key, cause] : invalid_cases) {
        EXPECT_THAT(capture_input_error([&] { parse_test_scene("engine = 'planet'\n[materials.goo]\n" + text); }),
                    AllOf(HasSubstr("test.toml:"), HasSubstr("goo'"), HasSubstr(key), HasSubstr(cause)));
    }
    EXPECT_THAT(capture_input_error([] { parse_test_scene("engine = 'planet'\n[materials.vacuum]"); }),
                HasSubstr("material 'vacuum'"));
}

TEST(PlanetMaterials, MaximumMaterialCountRunsAndExcessIsRejected) {
    const auto bundled_count = static_cast<int>(parse_test_scene("engine = 'planet'").materials.size());
    EXPECT_GE(bundled_count, 32);
    std::string toml = make_empty_planet_scene(128, "heat = false", "{ tool = 'm125', at = [64, 20], radius = 5 }");
    for (int material = bundled_count; material < 126; ++material) {
        toml += format_text("materials.m{} = {{ density = {}, lifetime = 1, when_old = '{}' }}\n", material,
                            20'000 + material, material == bundled_count ? "rock" : format_text("m{}", material - 1));
    }
    for (const Isa isa : get_supported_isas()) {
        Simulation simulation(parse_test_scene(toml), create_cpu_device({1, isa}));
        simulation.advance_ticks(126 - bundled_count - 1);
        EXPECT_EQ(get_stat(simulation, format_text("m{}", bundled_count)), 81);
    }
    EXPECT_THAT(capture_input_error([&] { parse_test_scene(toml + "materials.extra = {}"); }),
                HasSubstr("'extra': material count 127 exceeds the limit of 126"));
}

TEST(PlanetMaterials, ReactionChangesBothCellsOrNeither) {
    const Simulation simulation =
        run_test_scene(make_empty_planet_scene(128, "heat = false", R"({ tool = "yin", at = [64, 64], radius = 40 },
        { tool = "yang", at = [64, 64], radius = 40, density = 0.5 })") +
                           R"(
        materials.yin = { state = "liquid", density = 900, reactions = [{ with = "yang", becomes = "sand", makes = "mercury", chance = 0.01 }] }
        materials.yang = { state = "liquid", density = 950 })",
                       150);
    EXPECT_GT(get_stat(simulation, "sand"), 200);
    EXPECT_GT(get_stat(simulation, "yin"), 200);
    EXPECT_EQ(PolarGrid(simulation).count_cells("sand"), PolarGrid(simulation).count_cells("mercury"));
}

TEST(PlanetMaterials, DecayIsExponential) {
    const Simulation simulation =
        run_test_scene(make_empty_planet_scene(128, "heat = false",
                                               "{ tool = 'isotope', shape = 'box', from = [0, 0], to = [127, 127] }") +
                           "materials.isotope = { state = 'solid', lifetime = 50, when_old = 'rock' }",
                       50);
    EXPECT_NEAR(get_stat(simulation, "isotope") / (128 * 128), std::pow(1 - 1.0 / 50, 50), 0.012);
}

TEST(PlanetMaterials, BundledMaterialsYieldDocumentedProducts) {
    struct Case {
        const char* substrate;
        const char* added;
        const char* expected_product;
    };
    for (const auto& [substrate, added, expected_product] : std::vector<Case>{{"wood", "fire", "ash"},
                                                                              {"oil", "fire", "smoke"},
                                                                              {"gunpowder", "ember", "blast"},
                                                                              {"methane", "fire", "blast"},
                                                                              {"water", "salt", "brine"},
                                                                              {"water", "cement", "rock"},
                                                                              {"water", "nitrogen", "ice"},
                                                                              {"water", "heater", "steam"},
                                                                              {"water", "cooler", "ice"},
                                                                              {"metal", "brine", "rust"},
                                                                              {"rock", "acid", "smoke"},
                                                                              {"air", "spring", "water"},
                                                                              {"water", "drain", "vacuum"},
                                                                              {"dirt", "seed", "trunk"},
                                                                              {"rock", "meteor", "magma"},
                                                                              {"wall", "molten-metal", "metal"},
                                                                              {"water", "magma", "basalt"},
                                                                              {"air", "bud", "plant"},
                                                                              {"air", "snow", "water"}}) {
        Simulation simulation = run_test_scene(
            make_empty_planet_scene(128, "heat = true",
                                    format_text(R"({{ tool = "air", shape = "box", from = [0, 0], to = [127, 127] }},
            {{ tool = "{}", at = [64, 64], radius = 20 }}, {{ tool = "{}", at = [64, 44], radius = 6, density = 0.5 }})",
                                                substrate, added)),
            0);
        ASSERT_EQ(get_stat(simulation, expected_product), 0);
        while (simulation.get_tick() < 1500 && get_stat(simulation, expected_product) < 10) {
            simulation.advance_ticks(3);
        }
        EXPECT_GE(get_stat(simulation, expected_product), 10)
            << added << " on " << substrate << " makes " << expected_product;
    }
}

TEST(PlanetTools, FillStopsAtBoundariesAndOnlyFiltersByMaterial) {
    Simulation simulation = run_test_scene(make_empty_planet_scene(128, "heat = false", R"(
        { tool = "rock", shape = "box", from = [10, 10], to = [50, 40] }, { tool = "erase", shape = "box", from = [11, 11], to = [49, 39] },
        { tool = "rock", shape = "line", from = [30, 10], to = [30, 35] }, { tool = "glass", shape = "fill", at = [12, 12] })"),
                                           0);
    EXPECT_EQ(get_stat(simulation, "glass"), 39 * 29 - 25);

    simulation.apply_action(
        {.tool = "wood",
         .values = {{"shape", "box"}, {"from", Vec2(-500, -500)}, {"to", Vec2(20, 500)}, {"only", "glass"}}});
    EXPECT_EQ(PolarGrid(simulation).count_cells("wood"), 10 * 29);
    EXPECT_EQ(PolarGrid(simulation).count_cells("rock"), 41 * 31 - 39 * 29 + 25);
    EXPECT_EQ(simulation.get_engine().inspect_point({12, 12}).tool, "wood");
    EXPECT_EQ(simulation.get_engine().inspect_point({12, 12}).text, "12, 12   wood   288 K, 15 °C");
}

TEST(PlanetTools, OutOfBoundsStrokesAreClipped) {
    const Simulation simulation =
        run_test_scene(make_empty_planet_scene(128, "heat = false",
                                               R"({ tool = "rock", shape = "box", from = [120, -9], to = [900, 3] },
        { tool = "water", at = [-50, 60], radius = 20 }, { tool = "water", shape = "fill", at = [128, 0] })"),
                       5);
    EXPECT_EQ(get_stat(simulation, "rock"), 8 * 4);
    EXPECT_EQ(get_stat(simulation, "vacuum"), 128 * 128 - 8 * 4);
}

TEST(PlanetState, RestoreRejectsInvalidCarriersAndMissingRequiredPlanes) {
    const Simulation simulation = run_test_scene(make_empty_planet_scene(128, "heat = false", ""), 0);
    const NameList names = simulation.get_engine().get_stat_names();
    const auto get_restore_error = [&](const std::string& removed_field, const char* carrier) {
        const auto state = std::make_shared<StateSnapshot>(1U << 30U);
        state->capture_fields(simulation.get_fields());
        std::vector<std::uint8_t> ids = state->read_values<std::uint8_t>("carrier");
        ids.at(5 * 128 + 3) = static_cast<std::uint8_t>(std::ranges::find(names, carrier) - names.begin());
        state->remove_entry("carrier");
        state->add_entry(make_layout<std::uint8_t>("carrier", {128, 128}),
                         [&](const ChunkSink& sink) { send_values(sink, ids); });
        state->remove_entry(removed_field);
        Scene scene = simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U));
        scene.start_checkpoint->state = state;
        return capture_input_error([&] {
            const Simulation restored = create_simulation(scene);
            EXPECT_EQ(export_saved_field(restored, "carrier").get_values().at(5 * 128 + 3), ids.at(5 * 128 + 3));
            EXPECT_EQ(get_stat(restored, "vacuum"), 128 * 128);
        });
    };
    EXPECT_EQ(get_restore_error("", "water"), "(no InputError)");
    EXPECT_THAT(get_restore_error("", "rock"), AllOf(HasSubstr("'carrier'"), HasSubstr("(3, 5)")));
    for (const std::string field : {"material", "carrier", "temperature", "head"}) {
        EXPECT_THAT(get_restore_error(field, "water"), HasSubstr("'" + field + "' is missing"));
    }
}

TEST(PlanetGravity, LinesMaskMatchesRasterizedLines) {
    // The reference rasterizes Bresenham lines from the center, from the axis to the diagonal of one octant.
    constexpr int radius = 64;
    std::map<std::pair<int, int>, bool> diagonal;
    for (int end = 0; end <= radius; ++end) {
        for (int x = 1, y = 0, error = radius; x <= radius; ++x) {
            error += 2 * end;
            const bool is_diagonal = error >= 2 * radius;
            error -= is_diagonal ? 2 * radius : 0;
            y += is_diagonal ? 1 : 0;
            diagonal[{x, y}] = is_diagonal;
        }
    }
    const Simulation simulation = run_test_scene(make_empty_planet_scene(129, "gravity = 'lines', glow = 0", ""), 0);
    const Image mask = build_single_frame(simulation, {"gravity", {}, {129, 129}}).layers.at(0).image;
    const auto get_color = [&](int x, int y) { return mask.pixels.at((64 + y) * 129 + 64 + x); };
    ASSERT_NE(get_color(9, 0), get_color(9, 9));
    for (const auto& [cell, is_diagonal] : diagonal) {
        ASSERT_EQ(get_color(cell.first, cell.second), is_diagonal ? get_color(9, 9) : get_color(9, 0))
            << cell.first << ", " << cell.second;
    }
}

} // namespace
} // namespace motes::testing
