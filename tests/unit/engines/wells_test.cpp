#include "base/format.hpp"
#include "tests/support/test_helpers.hpp"

#include <glm/geometric.hpp>
#include <gmock/gmock.h>

namespace motes::testing {
namespace {

Simulation create_wells_simulation(const std::string& parameters, const std::string& actions) {
    return run_test_scene(format_text("engine = 'wells'\nparams = {{ {} }}\nactions = [{}]", parameters, actions), 0);
}

std::vector<Vec2> export_vectors(const Simulation& simulation, const std::string& name) {
    const ExportedGrid array(simulation, name);
    std::vector<Vec2> result;
    result.reserve(array.get_height());
    for (int row = 0; row < array.get_height(); ++row) {
        result.emplace_back(array(0, row), array(1, row));
    }
    return result;
}

const Vec2 world_center(640, 360);
const std::string central_well = "{ tool = 'well', at = [640, 360], radius = 10, strength = 2500 },";

TEST(Wells, CircularOrbitSpeedIsIndependentOfRadius) {
    for (const double radius : {15.0, 100.0, 3000.0}) {
        Simulation simulation = create_wells_simulation(
            "",
            central_well + format_text("{{ tool = 'particle', at = [{}, 360], velocity = [0, 50] }}", 640 + radius));
        for (int sample = 0; sample < 50; ++sample) {
            simulation.advance_ticks(41);
            EXPECT_NEAR(glm::distance(export_vectors(simulation, "position")[0], world_center), radius, 0.002 * radius);
            EXPECT_NEAR(glm::length(export_vectors(simulation, "velocity")[0]), 50, 0.1);
        }
    }
}

TEST(Wells, CollisionFreeOrbitConservesEnergyAndAngularMomentum) {
    Simulation simulation =
        create_wells_simulation("", central_well + "{ tool = 'particle', at = [840, 360], velocity = [0, 25] }");
    const double expected_energy = 25.0 * 25 / 2 + 2500 * std::log(200);
    for (int sample = 0; sample < 100; ++sample) {
        simulation.advance_ticks(1000);
        const Vec2 offset = export_vectors(simulation, "position")[0] - world_center;
        const Vec2 velocity = export_vectors(simulation, "velocity")[0];
        const double energy = glm::dot(velocity, velocity) / 2 + 2500 * std::log(glm::length(offset));
        // The potential has no natural zero, so the tolerance is relative to the mean kinetic energy, which is far
        // smaller.
        ASSERT_NEAR(energy, expected_energy, 1e-3 * 2500 / 2);
        ASSERT_NEAR(offset.x * velocity.y - offset.y * velocity.x, 200 * 25, 1e-3 * 200 * 25);
        ASSERT_NEAR(get_stat(simulation, "energy"), energy, 1e-6 * energy);
    }
}

TEST(Wells, HalvingStepQuartersPositionError) {
    const auto get_final_position = [](int substeps) {
        Simulation simulation = create_wells_simulation(format_text("substeps = {}", substeps),
                                                        "{ tool = 'well', at = [0, 0], strength = 90000 }, { tool = "
                                                        "'particle', at = [100, 0], velocity = [0, 200] }");
        simulation.advance_ticks(32);
        return export_vectors(simulation, "position")[0];
    };
    EXPECT_NEAR(glm::distance(get_final_position(1), get_final_position(64)) /
                    glm::distance(get_final_position(2), get_final_position(64)),
                4, 0.2);
}

TEST(Wells, AccelerationEqualsSumOverWells) {
    const std::vector<std::pair<Vec2, double>> wells{{{100, 100}, 900}, {{1200, 650}, 40'000}, {{500, 300}, 5000},
                                                     {{500, 300}, 70},  {{9e5, 0}, 1e7},       {{700, 20}, 0},
                                                     {{30, 700}, 3000}, {{31, 701}, 1},        {{640, 9}, 800}};
    Simulation simulation =
        create_wells_simulation("", "{ tool = 'spray', shape = 'box', from = [0, 0], to = [1280, 720], count = 3000 }");
    for (const auto& [position, strength] : wells) {
        simulation.apply_action({.tool = "well", .values = {{"at", position}, {"strength", strength}}});
    }
    const std::vector<Vec2> start_positions = export_vectors(simulation, "position");
    simulation.advance_ticks(1);
    const std::vector<Vec2> velocities = export_vectors(simulation, "velocity");
    for (std::size_t index = 0; index < start_positions.size(); ++index) {
        Vec2 expected_acceleration(0.0);
        double magnitude_sum = 0;
        for (const auto& [position, strength] : wells) {
            const double distance = glm::distance(position, start_positions[index]);
            expected_acceleration += (position - start_positions[index]) / distance * strength / distance;
            magnitude_sum += strength / distance;
        }
        ASSERT_LT(glm::distance(velocities[index] * 32.0, expected_acceleration), 1e-4 * magnitude_sum);
    }
}

TEST(Wells, SolidWellReflectsParticleAtAnySpeed) {
    for (const double speed : {30.0, 1e3, 1e5, 1e7}) {
        for (const double restitution : {0.0, 0.5, 1.0}) {
            Simulation simulation =
                create_wells_simulation(format_text("well_collision = true, restitution = {}", restitution),
                                        format_text("{{ tool = 'well', at = [640, 360], radius = 0.5, strength = 0 }},"
                                                    "{{ tool = 'particle', at = [620, 360], velocity = [{}, 0] }}",
                                                    speed));
            simulation.advance_ticks(32);
            EXPECT_LE(export_vectors(simulation, "position")[0].x, 639.5);
            EXPECT_NEAR(export_vectors(simulation, "velocity")[0].x, -restitution * speed, 1e-6 * speed);
        }
    }
}

TEST(Wells, ParticlesStayOutsideOverlappingWellsAndInsideEdges) {
    const std::vector<Vec2> centers{{600, 360}, {670, 360}, {635, 420}, {900, 200}};
    for (const char* edges : {"open", "wrap", "bounce"}) {
        Simulation simulation =
            create_wells_simulation(format_text("well_collision = true, restitution = 0.3, edges = '{}'", edges),
                                    "{ tool = 'spray', at = [640, 360], radius = 500, count = 1500, scatter = 3000 }");
        for (const Vec2 position : centers) {
            simulation.apply_action({.tool = "well", .values = {{"at", position}, {"radius", 40.0}}});
        }
        for (int sample = 0; sample < 40; ++sample) {
            simulation.advance_ticks(3);
            for (const Vec2 position : export_vectors(simulation, "position")) {
                ASSERT_TRUE(std::ranges::all_of(centers, [&](Vec2 well_center) {
                    return glm::distance(position, well_center) >= 40;
                })) << edges;
                ASSERT_TRUE(edges == std::string("open") || simulation.get_engine().get_bounds().contains(position))
                    << edges;
            }
        }
    }
}

TEST(Wells, EdgesHandleMultipleCrossingsPerStep) {
    const std::string particle_action = "{ tool = 'particle', at = [10, 10], velocity = [10240, -32] }";
    for (const char* collision : {"true", "false"}) {
        Simulation wrapped = create_wells_simulation(
            format_text("width = 100, height = 50, edges = 'wrap', well_collision = {}", collision), particle_action);
        Simulation bounced = create_wells_simulation(
            format_text("width = 100, height = 50, edges = 'bounce', well_collision = {}", collision), particle_action);
        wrapped.advance_ticks(11);
        bounced.advance_ticks(11);
        EXPECT_LT(glm::distance(export_vectors(wrapped, "position")[0], Vec2(30, 49)), 1e-3);
        EXPECT_LT(glm::distance(export_vectors(bounced, "position")[0], Vec2(70, 1)), 1e-3);
        EXPECT_EQ(export_vectors(bounced, "velocity")[0], Vec2(-10240, 32));
    }
}

TEST(Wells, SubstepsReduceEnergyErrorOfClosePasses) {
    const auto get_mean_energy_gain = [](int substeps) {
        Simulation simulation = create_wells_simulation(
            format_text("substeps = {}", substeps),
            central_well + "{ tool = 'spray', at = [640, 360], radius = 20, count = 500, orbit = 0.02 }");
        const double before = get_stat(simulation, "energy");
        simulation.advance_ticks(64);
        return (get_stat(simulation, "energy") - before) / 500;
    };
    EXPECT_GT(get_mean_energy_gain(1), 1000);
    EXPECT_LT(std::abs(get_mean_energy_gain(256)), 100);
}

TEST(Wells, MaxStrengthKeepsStateFinite) {
    Simulation simulation = create_wells_simulation(
        "",
        "{ tool = 'well', at = [0, 0], strength = 1e10 }, { tool = 'well', at = [1, 0], strength = 1e10 },"
        "{ tool = 'particle', at = [0, 0] }, { tool = 'spray', at = [0, 0], radius = 0.02, count = 200, orbit = 0 }");
    simulation.advance_ticks(5000);
    EXPECT_TRUE(std::isfinite(ExportedGrid(simulation, "position").compute_sum() +
                              ExportedGrid(simulation, "velocity").compute_sum() + get_stat(simulation, "energy")));
}

TEST(Wells, ToolsCreateMoveEraseAndClearObjects) {
    Simulation simulation = create_wells_simulation(
        "", "{ tool = 'well', at = [100, 100], radius = 10 }, { tool = 'well', at = [500, 100], radius = 30 },"
            "{ tool = 'move', from = [510, 100], to = [510, 400] }, { tool = 'particle', at = [1, 2] },"
            "{ tool = 'particle', at = [103, 100] }, { tool = 'particle', at = [3, 4] }");
    EXPECT_THAT(simulation.get_engine().inspect_point({100, 100}).text, ::testing::EndsWith("strength 4000"));
    EXPECT_THAT(simulation.get_engine().inspect_point({500, 400}).text, ::testing::EndsWith("strength 36000"));
    simulation.apply_action({.tool = "erase", .values = {{"at", Vec2(100, 100)}, {"radius", 5.0}}});
    EXPECT_EQ(export_vectors(simulation, "position"), (std::vector<Vec2>{{1, 2}, {3, 4}}));
    EXPECT_THAT(simulation.get_engine().inspect_point({100, 100}).text, ::testing::EndsWith("circles at 190/s"));
    simulation.apply_action({.tool = "clear_wells"});
    EXPECT_EQ(get_stat(simulation, "energy"), 0);
    simulation.apply_action({.tool = "clear_particles"});
    EXPECT_EQ(get_stat(simulation, "particles"), 0);
    EXPECT_THAT(capture_input_error([&] { simulation.apply_action({.tool = "well"}); }),
                ::testing::HasSubstr("needs at"));
}

TEST(Wells, PreviewMatchesTrajectoryAndFramesInterpolate) {
    Simulation simulation = create_wells_simulation("", central_well);
    const Action particle_action{.tool = "particle", .values = {{"at", Vec2(700, 300)}, {"velocity", Vec2(30, 20)}}};
    const Vec2 preview_position =
        build_single_frame(simulation, {"speed", {}, {64, 36}, 0, particle_action}).primitives.back().center;
    simulation.apply_action(particle_action);
    simulation.advance_ticks(159);
    const Vec2 before = export_vectors(simulation, "position")[0];
    simulation.advance_ticks(1);
    EXPECT_LT(glm::distance(preview_position, export_vectors(simulation, "position")[0]), 0.01);
    const Vec2 drawn_position = build_single_frame(simulation, {"speed", {}, {64, 36}, 0.25}).primitives.back().center;
    EXPECT_LT(glm::distance(drawn_position, 0.25 * before + 0.75 * export_vectors(simulation, "position")[0]), 1e-3);
}

} // namespace
} // namespace motes::testing
