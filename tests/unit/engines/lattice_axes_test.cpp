// These tests compare speeds, bands and types with closed-form results.

#include "base/format.hpp"
#include "scene/scene_writer.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/test_helpers.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <gmock/gmock.h>
#include <numbers>

namespace motes::testing {
namespace {

using ::testing::HasSubstr;

constexpr double radians_per_degree = std::numbers::pi / 180;

std::string make_lattice_toml(const std::string& parameters, const std::string& extra_toml) {
    return format_text("engine = 'lattice'\nparams = {{ blur = false, {} }}\n{}", parameters, extra_toml);
}

/// Returns the total magnitude of each channel.
std::vector<double> sum_by_channel(const Simulation& simulation) {
    const ExportedArray dump = find_by_name(simulation.export_arrays(), "array", "channels");
    const std::vector<double> values = dump.get_values();
    std::vector<double> sums(dump.shape[0] * dump.shape[1] * dump.shape[2]);
    for (std::size_t index = 0; index < values.size(); ++index) {
        sums[index * sums.size() / values.size()] += values[index];
    }
    return sums;
}

/// Returns the angle, in degrees, of the direction with the largest magnitude. The simulation must have one channel.
double find_peak_direction(const Simulation& simulation, int direction_count) {
    const std::vector<double> magnitudes = export_saved_field(simulation, "light").get_values();
    std::vector<double> sums(direction_count);
    for (std::size_t index = 0; index < magnitudes.size(); ++index) {
        sums[index * direction_count / magnitudes.size()] += magnitudes[index];
    }
    const auto peak = std::ranges::max_element(sums);
    EXPECT_GT(*peak, 0.9 * get_stat(simulation, "total")) << "the peak direction must hold over 90% of the total";
    return 360.0 * static_cast<double>(peak - sums.begin()) / direction_count;
}

TEST(LatticeAxes, BeamDistanceMatchesSpeedWithinOneCell) {
    for (const double speed : {0.05, 0.37, 0.5, 1.0}) {
        for (const double angle : {0.0, 22.5, 135.0, 292.5}) {
            const Simulation simulation = run_test_scene(
                make_lattice_toml(
                    "width = 131, height = 131, directions = 16, speeds = [1, 0.05, 0.5, 0.37]",
                    format_text("actions = [{{ tick = 7, tool = 'beam', at = [65, 65], angle = {}, speed = {} }}]",
                                angle, speed)),
                67);
            const Vec2 expected =
                65.0 + 60 * speed * Vec2(std::cos(angle * radians_per_degree), std::sin(angle * radians_per_degree));
            EXPECT_NEAR(compute_light_centroid(simulation).x, expected.x, 1) << speed << " at " << angle;
            EXPECT_NEAR(compute_light_centroid(simulation).y, expected.y, 1) << speed << " at " << angle;
        }
    }
}

TEST(LatticeAxes, CrossSectionIsIndependentOfSpeed) {
    const Simulation simulation =
        run_test_scene(make_lattice_toml("width = 60, height = 3, directions = 4, speeds = [0.25, 0.5, 1]", R"(
        materials.haze = { interact = 0.1 }
        actions = [{ tool = "haze", shape = "box", from = [3, 0], to = [10, 2] },
                   { tool = "beam", at = [1, 1], angle = 0, magnitude = 3 }])"),
                       50);
    EXPECT_THAT(sum_by_channel(simulation), ::testing::Each(::testing::DoubleNear(std::pow(0.9, 8), 1e-5)));
}

TEST(LatticeAxes, ChargeInFieldOrbitsAtGyroradius) {
    for (const auto& [speed, charge, field] :
         {std::tuple(1.0, 1.0, 0.02), std::tuple(0.5, -1.0, 0.013), std::tuple(0.8, 2.0, -0.009)}) {
        Simulation simulation = create_simulation(parse_test_scene(make_lattice_toml(
            format_text("width = 128, height = 128, directions = 32, edges = 'wrap', speeds = {}, types = 'ion {}'",
                        speed, charge),
            format_text(R"(materials.magnet = {{ field = {} }}
            actions = [{{ tool = "magnet", shape = "box", from = [0, 0], to = [127, 127] }},
                       {{ tool = "beam", at = [64, {}], angle = 0 }}])",
                        field, charge * field > 0 ? 14 : 114))));
        std::vector<Vec2> path;
        Vec2 sum(0.0);
        while (static_cast<double>(simulation.get_tick()) < 2 * std::numbers::pi / std::abs(charge * field)) {
            sum += path.emplace_back(compute_light_centroid(simulation));
            simulation.advance_ticks(4);
        }
        const Vec2 center = sum / static_cast<double>(path.size());
        const double expected = speed / std::abs(charge * field);
        double radius = 0;
        for (const Vec2 point : path) {
            radius += glm::distance(point, center) / static_cast<double>(path.size());
        }
        EXPECT_NEAR(radius, expected, 0.05 * expected);
        EXPECT_NEAR(center.y - path.front().y, speed / (charge * field), 0.1 * expected)
            << "the direction of rotation is reversed";
    }
}

/// Returns the heading of a beam, in degrees, after it hits a glass surface through the center of the grid. The beam
/// enters the glass if `is_entering` is true, and leaves it otherwise.
double measure_outgoing_heading(double normal, double heading, bool is_entering, const std::string& band = "green") {
    const auto get_point = [](double degrees, double distance) {
        return 40.0 + distance * Vec2(std::cos(degrees * radians_per_degree), std::sin(degrees * radians_per_degree));
    };
    const Vec2 glass_offset = get_point(normal, is_entering ? 500 : -500) - 40.0;
    const std::string actions = format_text(R"(materials.glass = {{ index = 1.5, dispersion = 0.3 }}
        actions = [{{ tool = "glass", shape = "line", from = {}, to = {}, radius = 500 }},
                   {{ tool = "beam", at = {}, radius = 1.5, angle = {} }}])",
                                            format_value(get_point(normal + 90, 200) + glass_offset),
                                            format_value(get_point(normal - 90, 200) + glass_offset),
                                            format_value(get_point(heading, -20)), heading);
    return find_peak_direction(
        run_test_scene(make_lattice_toml("width = 80, height = 80, directions = 72, bands = '" + band + "'", actions),
                       45),
        72);
}

TEST(LatticeGlass, RefractionMatchesSnellsLawWithinOneDirection) {
    const auto expect_snell = [](double normal, double heading, bool is_entering, const char* band, double index) {
        const double sine = std::sin((heading - normal) * radians_per_degree) * (is_entering ? 1 / index : index);
        const double expected = normal + std::asin(sine) / radians_per_degree;
        EXPECT_NEAR(std::remainder(measure_outgoing_heading(normal, heading, is_entering, band) - expected, 360), 0, 5)
            << "normal " << normal << ", heading " << heading << ", entering " << is_entering;
    };
    for (const double normal : {0.0, 17.0, 45.0, 243.0}) {
        const double rounded_normal = 5 * std::round(normal / 5);
        for (const double incidence : {-70.0, -25.0, 0.0, 45.0}) {
            expect_snell(normal, rounded_normal + incidence, true, "green", 1.5);
            expect_snell(normal, rounded_normal + 5 * std::round(incidence / 10), false, "green", 1.5);
        }
    }
    expect_snell(0, 35, false, "red", 1.35);
    expect_snell(0, 35, false, "violet", 1.65);
}

TEST(LatticeGlass, BeamBeyondCriticalAngleIsTotallyReflected) {
    for (const auto& [normal, heading] :
         {std::pair(0.0, 45.0), std::pair(0.0, -70.0), std::pair(30.0, 80.0), std::pair(135.0, 80.0)}) {
        EXPECT_NEAR(
            std::remainder(measure_outgoing_heading(normal, heading, false) - (2 * normal + 180 - heading), 360), 0, 5)
            << normal << ", " << heading;
    }
}

TEST(LatticeAxes, MaterialAbsorbsAndEmitsOnlySelectedChannels) {
    // The channel order is red slow, red fast, green slow, green fast, blue slow, blue fast.
    const auto run_one_tick = [](const std::string& keys) {
        return sum_by_channel(run_test_scene(
            make_lattice_toml(
                "width = 1, height = 1, edges = 'wrap', speeds = [1, 0.5], bands = ['blue', 'red', 'green']",
                "materials.stuff = { " + keys +
                    " }\nactions = [{ tool = 'stuff', at = [0, 0] }, { tool = 'burst', at = [0, 0], magnitude = 6 }]"),
            1));
    };
    using ChannelSums = std::vector<double>;
    EXPECT_EQ(run_one_tick("interact = 1, spares = 'reddest'"), (ChannelSums{1, 1, 0, 0, 0, 0}));
    EXPECT_EQ(run_one_tick("interact = 1, takes = ['red', 'blue', 0.5]"), (ChannelSums{0, 1, 1, 1, 0, 1}));
    EXPECT_EQ(run_one_tick("interact = 1, emit = 1, gives = 'slower'"), (ChannelSums{2, 0, 2, 0, 2, 0}));
    EXPECT_EQ(run_one_tick("interact = 1, emit = 0.5, takes = 'bluest', gives = 'redder'"),
              (ChannelSums{1, 1, 1.5, 1.5, 0, 0}));
    EXPECT_EQ(run_one_tick("interact = 1, emit = 2, takes = 'green', gives = ['red', 'blue', 'fastest']"),
              (ChannelSums{1, 3, 0, 0, 1, 3}));
    EXPECT_EQ(run_one_tick("interact = 1, emit = 9, stock = 2, takes = 'green'"), (ChannelSums{1, 1, 2, 2, 1, 1}));
    EXPECT_EQ(run_one_tick("shine = 4, gives = 'green'"), (ChannelSums{1, 1, 3, 3, 1, 1}));
    EXPECT_EQ(run_one_tick("shine = 3, aimed = true, gives = 1"), (ChannelSums{1, 2, 1, 2, 1, 2}));
}

TEST(LatticeAxes, LedgerBalancesWithAllAxesEnabled) {
    for (const auto& [precision, tolerance] : {std::pair("single", 2e-6), std::pair("double", 1e-14)}) {
        Scene scene = load_self_test_scene(*parse_test_scene("engine = 'lattice'").engine, get_registered_engines());
        std::erase_if(scene.actions, [](const Action& action) { return action.values.contains("precision"); });
        scene.parameters["precision"] = precision;
        Simulation simulation = create_simulation(scene);
        simulation.advance_ticks(scene.ticks);
        const double total_input = get_stat(simulation, "injected") + get_stat(simulation, "released");
        EXPECT_EQ(simulation.export_arrays().back().shape.size(), 5);
        EXPECT_NEAR(get_stat(simulation, "rounding") / total_input, 0, tolerance) << precision;
        EXPECT_NEAR(ExportedGrid(simulation, "magnitude").compute_sum() / get_stat(simulation, "total"), 1, tolerance)
            << precision;
    }
}

TEST(LatticeDetectors, StatExistsFromTickZeroOnlyIfScenePlacesDetector) {
    Simulation simulation =
        create_simulation(parse_test_scene(make_lattice_toml("width = 20, height = 5, bands = ['red', 'blue']", R"(
        materials.eye = { detects = true, takes = "blue" }
        actions = [{ tool = "beam", at = [0, 2], angle = 0, magnitude = 8 },
                   { tick = 2, tool = "eye", shape = "box", from = [5, 0], to = [6, 4] }])")));
    EXPECT_EQ(simulation.get_engine().get_stat_names().back(), "eye");
    EXPECT_EQ(simulation.get_engine().get_stats().size(), 8);
    std::vector<double> readings;
    simulation.advance_ticks(9, [&](Tick, const Stats& stats) { readings.push_back(stats.back()); });
    EXPECT_EQ(readings, (std::vector<double>{0, 0, 0, 0, 0, 4, 4, 0, 0}));

    simulation.apply_action({.tool = "detector", .values = {{"at", Vec2(9, 2)}}});
    simulation.advance_ticks(1);
    EXPECT_EQ(get_stat(simulation, "detector"), 8);
    EXPECT_EQ(get_stat(simulation, "total"), 8);
}

TEST(LatticeAxes, InvalidAxisValueIsRejectedAndNamed) {
    const auto get_load_error = [](const std::string& parameters, const std::string& extra_toml = "") {
        return capture_input_error([&] {
            create_simulation(parse_test_scene(make_lattice_toml("width = 8, height = 8, " + parameters, extra_toml)));
        });
    };
    EXPECT_THAT(get_load_error("bands = 'red'", "materials.lens = { takes = 'blue' }"),
                HasSubstr("material 'lens': this world has no speed, band or type 'blue'; its parameters list red"));
    EXPECT_THAT(get_load_error("types = 'proton 1'", "materials.foil = { gives = 'muon' }"), HasSubstr("'muon'"));
    EXPECT_THAT(get_load_error("speeds = 0.5", "actions = [{ tick = 9, tool = 'burst', at = [1, 1], speed = 0.25 }]"),
                HasSubstr("at tick 9: this world has no speed '0.25'"));
    EXPECT_THAT(get_load_error("bands = 'red'",
                               "materials.lens = { takes = 'red' }\nactions = [{ tick = 5, set = { bands = [] } }]"),
                HasSubstr("at tick 5: material 'lens'"));
    EXPECT_THAT(get_load_error("bands = 'gren'"), HasSubstr("test.toml:2: unknown band 'gren'; did you mean 'green'?"));
    EXPECT_THAT(get_load_error("speeds = [0.5, '0.50']"), HasSubstr("listed twice"));
    EXPECT_THAT(get_load_error("speeds = 2"), HasSubstr("from 0.001 to 1"));
    EXPECT_THAT(get_load_error("types = 'heavy ion'"), HasSubstr("the charge after 'heavy'"));
    EXPECT_THAT(get_load_error("types = 'red'"), HasSubstr("cannot name a type"));

    Simulation simulation = create_simulation(parse_test_scene(
        make_lattice_toml("width = 8, height = 8, bands = 'red'", "materials.lens = { takes = 'red' }")));
    const std::uint64_t initial_hash = simulation.compute_hash();
    EXPECT_THAT(capture_input_error([&] { simulation.apply_action({.values = {{"bands", NameList{"blue"}}}}); }),
                HasSubstr("'red'"));
    EXPECT_EQ(simulation.compute_hash(), initial_hash);
}

TEST(LatticeAxes, OversizedAxesAreRejectedWithRequiredAndFreeMemory) {
    const Scene scene = parse_test_scene(
        make_lattice_toml("width = 4096, height = 4096, directions = 256, precision = 'double', speeds = [0.2, "
                          "0.4, 0.6, 0.8, 1], bands = ['red', 'green', 'blue'], types = ['a', 'b', 'c', 'd']",
                          ""));
    EXPECT_THAT(capture_input_error([&] { create_simulation(scene); }),
                ::testing::ContainsRegex("needs 19[0-9.]+ GiB of memory and [0-9.]+ .iB is free"));
}

TEST(LatticeAxes, SceneCanRedefineBundledMaterialAndAdd240With16Detectors) {
    std::string toml = "engine = 'lattice'\nmaterials.glass = { inherit = false, interact = 0.5 }\n";
    const Scene small_scene = parse_test_scene(toml);
    EXPECT_EQ(small_scene.materials.size(), 15);
    EXPECT_THAT(find_by_name(small_scene.materials, "material", "glass").values,
                ::testing::ElementsAre(::testing::Key("color"), ::testing::Key("help"),
                                       ::testing::Pair("interact", Value(0.5))));
    EXPECT_EQ(parse_test_scene(serialize_scene(small_scene, parse_test_scene("engine = 'lattice'").materials, "", {}))
                  .materials,
              small_scene.materials);
    for (int index = 0; index < 240; ++index) {
        toml += format_text("materials.m{} = {{ detects = {} }}\n", index, index < 16);
    }
    EXPECT_EQ(parse_test_scene(toml).materials.back().name, "m239");
    EXPECT_THAT(capture_input_error([&] { parse_test_scene(toml + "materials.fuel.detects = true"); }),
                ::testing::HasSubstr("detector count 19 exceeds the limit of 18"));
}

} // namespace
} // namespace motes::testing
