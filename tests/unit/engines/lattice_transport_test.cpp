// These tests compare the lattice with transport theory and with the Monte Carlo reference.

#include "base/format.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/monte_carlo_reference.hpp"
#include "tests/support/test_helpers.hpp"

namespace motes::testing {
namespace {

using LatticeTransport = SlowTest;

/// Returns the total variation distance between both magnitude grids, summed over blocks of `block_size` cells per
/// side, as a fraction of the reference's total.
double compute_block_error(const Simulation& simulation, const MonteCarloReference& reference, int block_size) {
    const ExportedGrid actual(simulation, "magnitude");
    const std::vector<double> expected = reference.get_cell_magnitudes();
    std::map<std::pair<int, int>, double> differences;
    actual.for_each_cell([&](int x, int y, double value) {
        differences[{x / block_size, y / block_size}] += value - expected[y * actual.get_width() + x];
    });
    double sum = 0;
    for (const auto& [block, difference] : differences) {
        sum += std::abs(difference);
    }
    return sum / (2 * reference.get_total_magnitude());
}

TEST_F(LatticeTransport, SlabReflectanceAndTransmittanceMatchMonteCarlo) {
    const Scene scene = parse_test_scene(R"(engine = "lattice"
        params = { width = 126, height = 4, directions = 64, blur = false, edges = "wrap" }
        materials.slab = { interact = 0.05, emit = 0.9 }
        materials.front = { interact = 1, detects = true }
        materials.back = { interact = 1, detects = true }
        actions = [{ tool = "slab", shape = "box", from = [3, 0], to = [122, 3] },
                   { tool = "front", shape = "box", from = [0, 0], to = [1, 3] },
                   { tool = "back", shape = "box", from = [124, 0], to = [125, 3] },
                   { tool = "beam", shape = "box", from = [2, 0], to = [2, 3], angle = 0, magnitude = 0.25 }])");
    Simulation simulation = create_simulation(scene);
    double reflected = 0;
    double transmitted = 0;
    simulation.advance_ticks(2500, [&](Tick, const Stats& stats) {
        reflected += stats.at(7);
        transmitted += stats.at(8);
    });
    EXPECT_NEAR(reflected, 0.450, 0.02 * 0.450);
    EXPECT_NEAR(transmitted, 0.0616, 0.05 * 0.0616);

    MonteCarloReference reference(scene, 40'000);
    reference.advance_ticks(1200);
    EXPECT_NEAR(reference.get_absorbed_magnitude("front"), 0.450, 0.02 * 0.450);
    EXPECT_NEAR(reference.get_absorbed_magnitude("back"), 0.0616, 0.05 * 0.0616);
}

TEST_F(LatticeTransport, EveryMaterialTypeMatchesMonteCarlo) {
    for (const std::string material :
         {"interact = 0.1, emit = 0.8", "interact = 0.05, emit = 3, stock = 0.01, regrow = 0.0001", "reflect = 0.8",
          "index = 1.6, dispersion = 0.3", "field = 0.04", "interact = 0.2, emit = 1, gives = 'slower'",
          "interact = 0.3, takes = ['plus', 'red'], spares = 0.5", "shine = 0.001, gives = 'blue'",
          "interact = 0.2, emit = 1.5, takes = 'red', gives = ['blue', 'plus', 'minus']"}) {
        Scene scene = parse_test_scene(format_text(R"(engine = "lattice"
            materials.stuff = {{ {} }}
            actions = [{{ tool = "stuff", at = [56, 44], radius = 22 }},
                       {{ tool = "burst", at = [24, 36], radius = 5, magnitude = 1 }}]
            [params]
            width = 96
            height = 80
            directions = 64
            blur_rate = 0.02
            fade = 0.002
            speeds = [0.5, 1]
            bands = ["red", "blue"]
            types = ["plus 1", "minus -2"])",
                                                   material));
        Simulation simulation = create_simulation(scene);
        // The lattice reflects in the cell adjacent to a mirror, so the reference's mirror is one cell larger.
        scene.actions.front().values["radius"] = material.starts_with("reflect") ? 23.0 : 22.0;
        MonteCarloReference reference(scene, 60'000);
        simulation.advance_ticks(64);
        reference.advance_ticks(64);
        EXPECT_NEAR(get_stat(simulation, "total") / reference.get_total_magnitude(), 1, 0.02) << material;
        EXPECT_LT(compute_block_error(simulation, reference, 16), 0.03) << material;
    }
}

/// Returns the ratio of the total magnitude at `end_tick` to that at `start_tick`.
template <class Solver>
double measure_growth(Solver solver, Tick start_tick, Tick end_tick, double (*get_total)(const Solver&)) {
    solver.advance_ticks(start_tick);
    const double initial_total = get_total(solver);
    solver.advance_ticks(end_tick - start_tick);
    return get_total(solver) / initial_total;
}

TEST_F(LatticeTransport, ReactorIsSubcriticalWithRodsOrWithoutModerator) {
    const auto measure_lattice_growth = [](const Scene& scene, Tick start_tick, Tick end_tick) {
        return measure_growth<Simulation>(create_simulation(scene), start_tick, end_tick,
                                          [](const Simulation& simulation) { return get_stat(simulation, "total"); });
    };
    const Scene reactor = load_scene("reactor", get_registered_engines());
    const double expected_growth =
        measure_growth<MonteCarloReference>({reactor, 20'000}, 300, 600, [](const MonteCarloReference& reference) {
            return reference.get_total_magnitude();
        });
    EXPECT_GT(expected_growth, 3);
    EXPECT_NEAR(measure_lattice_growth(reactor, 300, 600) / expected_growth, 1, 0.1);
    EXPECT_LT(measure_lattice_growth(reactor, 800, 1100), 0.6);

    Scene unmoderated = reactor;
    std::erase_if(unmoderated.actions, [](const Action& action) { return action.tool == "moderator"; });
    for (Action& action : unmoderated.actions) {
        action.values.erase("speed"); // The source then also emits slow neutrons, which the fuel can absorb.
    }
    EXPECT_LT(measure_lattice_growth(unmoderated, 0, 600), 0.1);
}

TEST(LatticePrecision, TinySourceAccumulatesOnlyInDoublePrecision) {
    const auto run_faint_source = [](const char* precision) {
        return run_test_scene(format_text(R"(engine = "lattice"
            params = {{ width = 20, height = 10, directions = 16, edges = "wrap", precision = "{}" }}
            materials.faint = {{ shine = 1e-9 }}
            actions = [{{ tool = "faint", shape = "box", from = [0, 0], to = [19, 9] }},
                       {{ tool = "burst", shape = "box", from = [0, 0], to = [19, 9], magnitude = 1 }}])",
                                          precision),
                              1000);
    };
    const Simulation double_run = run_faint_source("double");
    EXPECT_NEAR(ExportedGrid(double_run, "magnitude")(7, 3) - 1, 1e-6, 1e-12);
    EXPECT_NEAR(get_stat(double_run, "total") - 200, 2e-4, 2e-10);
    EXPECT_NEAR(get_stat(double_run, "rounding"), 0, 2e-10);

    const Simulation single_run = run_faint_source("single");
    EXPECT_EQ(get_stat(single_run, "total"), 200);
    EXPECT_NEAR(get_stat(single_run, "rounding"), 2e-4, 1e-9)
        << "the ledger must report the whole source as rounding loss";
}

} // namespace
} // namespace motes::testing
