#include "base/format.hpp"
#include "tests/support/test_helpers.hpp"

#include <cmath>
#include <gtest/gtest.h>
#include <numbers>
#include <numeric>
#include <random>

namespace motes::testing {
namespace {

constexpr double tau = 2 * std::numbers::pi;

ExportedGrid simulate_burst_for_300_ticks(bool has_blur) {
    return {run_test_scene(format_text(R"(engine = "lattice"
        params = {{ width = 621, height = 621, directions = 64, blur = {}, blur_rate = 0.01 }}
        actions = [{{ tool = "burst", at = [310, 310], magnitude = 64 }}])",
                                       has_blur),
                           300),
            "magnitude"};
}

TEST(LatticeMotion, BurstWithoutBlurFillsOneCellPerDirection) {
    int nonzero_count = 0;
    simulate_burst_for_300_ticks(false).for_each_cell([&](int x, int y, double magnitude) {
        if (magnitude != 0) {
            ++nonzero_count;
            EXPECT_EQ(magnitude, 1);
            const double angle = std::round(std::atan2(y - 310, x - 310) / tau * 64) * tau / 64;
            EXPECT_LE(std::hypot(x - 310 - 300 * std::cos(angle), y - 310 - 300 * std::sin(angle)), 1);
        }
    });
    EXPECT_EQ(nonzero_count, 64);
}

TEST(LatticeMotion, BurstWithBlurFormsUniformRing) {
    constexpr int samples_per_axis = 4; // A sector is only seven cells wide, so border cells are supersampled.
    std::vector<double> sectors(256);
    double radius = 0;
    simulate_burst_for_300_ticks(true).for_each_cell([&](int x, int y, double magnitude) {
        radius += std::hypot(x - 310, y - 310) * magnitude / 64;
        for (int row = 0; row < samples_per_axis && magnitude > 0; ++row) {
            for (int column = 0; column < samples_per_axis; ++column) {
                const double angle = std::atan2(y - 310.5 + (row + 0.5) / samples_per_axis,
                                                x - 310.5 + (column + 0.5) / samples_per_axis);
                sectors[static_cast<std::size_t>((angle / tau + 1) * 256) % 256] +=
                    magnitude / (samples_per_axis * samples_per_axis);
            }
        }
    });
    EXPECT_NEAR(radius, 300, 3);
    const double mean = 64.0 / 256;
    double variance = 0;
    for (const double sector : sectors) {
        variance += (sector - mean) * (sector - mean) / 256;
    }
    EXPECT_LE(std::sqrt(variance) / mean, 0.02);
}

TEST(LatticeMotion, AnglesIncreaseFromPositiveXTowardPositiveY) {
    const ExportedGrid magnitudes(run_test_scene(R"(engine = "lattice"
        params = { width = 64, height = 64, directions = 12, blur = false }
        actions = [{ tool = "beam", at = [10, 10], angle = 60, magnitude = 5 },
                   { tool = "beam", at = [50, 50], angle = -90, magnitude = 7 }])",
                                                 20),
                                  "magnitude");
    EXPECT_EQ(magnitudes(20, 27), 5);
    EXPECT_EQ(magnitudes(50, 30), 7);
}

TEST(LatticeMotion, FadingIsGeometric) {
    const Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 20, height = 20, edges = "wrap", fade = 0.02 }
        actions = [{ tool = "burst", at = [3, 3], magnitude = 10 }])",
                                                 100);
    EXPECT_NEAR(get_stat(simulation, "total"), 10 * std::pow(0.98, 100), 1e-4);
    EXPECT_NEAR(get_stat(simulation, "faded"), 10 * (1 - std::pow(0.98, 100)), 1e-4);
}

TEST(LatticeMotion, AllMagnitudeEscapesThroughOpenEdges) {
    const Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 37, height = 22, blur = false }
        actions = [{ tool = "burst", shape = "box", from = [0, 0], to = [36, 21], magnitude = 1 }])",
                                                 50);
    EXPECT_EQ(get_stat(simulation, "total"), 0);
    EXPECT_EQ(ExportedGrid(simulation, "magnitude").compute_sum(), 0);
    EXPECT_NEAR(get_stat(simulation, "escaped"), 37 * 22, 1e-3);
}

/// Implements the manual's description in double precision, and streams every magnitude by copying it.
class ReferenceLattice {
public:
    static constexpr double blur = 0.1;
    static constexpr double fade = 0.01;
    static constexpr CellRect fuel_cells{2, 1, 6, 4};

    ReferenceLattice(int width, int height, int direction_count, bool is_periodic)
        : width_(width), height_(height), direction_count_(direction_count), is_periodic_(is_periodic),
          cells_(static_cast<std::size_t>(width) * height, Cell{std::vector<double>(direction_count)}) {}

    std::vector<double>& get_distribution(int x, int y) { return cells_[y * width_ + x].distribution; }

    void advance_tick(int tick) {
        std::vector<Cell> next = cells_;
        for (Cell& cell : next) {
            std::ranges::fill(cell.distribution, 0);
        }
        for (int y = 0; y < height_; ++y) {
            for (int x = 0; x < width_; ++x) {
                const std::vector<double> outgoing = collide_cell(
                    get_distribution(x, y), fuel_cells.contains(x, y) ? 0.5 : 0, next[y * width_ + x].stock);
                for (int direction = 0; direction < direction_count_; ++direction) {
                    const int to_x = x + get_cell_step(std::cos(tau * direction / direction_count_), tick);
                    const int to_y = y + get_cell_step(std::sin(tau * direction / direction_count_), tick);
                    if (is_periodic_ || CellRect{0, 0, width_, height_}.contains(to_x, to_y)) {
                        next[(to_y + height_) % height_ * width_ + (to_x + width_) % width_].distribution[direction] =
                            outgoing[direction];
                    }
                }
            }
        }
        cells_ = next;
    }

private:
    struct Cell {
        std::vector<double> distribution;
        double stock = 1;
    };

    static int get_cell_step(double velocity, int tick) {
        return static_cast<int>(std::round((tick + 1) * velocity) - std::round(tick * velocity));
    }

    std::vector<double> collide_cell(const std::vector<double>& incoming, double interact, double& stock) const {
        const double interacting = interact * std::accumulate(incoming.begin(), incoming.end(), 0.0);
        const double surplus = std::min(2 * interacting, stock);
        stock -= surplus;
        std::vector<double> outgoing(incoming.size());
        for (int direction = 0; direction < direction_count_; ++direction) {
            const double neighbor_sum = incoming[(direction + 1) % direction_count_] +
                                        incoming[(direction + direction_count_ - 1) % direction_count_];
            outgoing[direction] = ((incoming[direction] * (1 - 2 * blur) + neighbor_sum * blur) * (1 - interact) +
                                   (interacting + surplus) / direction_count_) *
                                  (1 - fade);
        }
        return outgoing;
    }

    int width_;
    int height_;
    int direction_count_;
    bool is_periodic_;
    std::vector<Cell> cells_;
};

TEST(LatticeMotion, RandomScenesMatchReferenceImplementation) {
    std::mt19937 random(5);
    const auto sample_index = [&](int end) { return static_cast<int>(random() % end); };
    for (int trial = 0; trial < 40; ++trial) {
        const int width = 1 + sample_index(50);
        const int height = 1 + sample_index(trial % 2 == 0 ? 6 : 80);
        // Multiples of three are excluded: they give velocities of half a cell, where the reference's rounding error
        // would decide the step.
        const int direction_count = std::array{4, 5, 7, 8, 16, 22}[sample_index(6)];
        const bool is_periodic = sample_index(2) == 0;
        const std::string toml = format_text(R"(engine = "lattice"
            params = {{ width = {}, height = {}, directions = {}, edges = "{}", blur_rate = 0.1, fade = 0.01 }}
            actions = [{{ tool = "fuel", shape = "box", from = [2, 1], to = [5, 3] }}])",
                                             width, height, direction_count, is_periodic ? "wrap" : "open");
        SCOPED_TRACE(toml);
        Simulation simulation = create_simulation(parse_test_scene(toml));
        ReferenceLattice reference(width, height, direction_count, is_periodic);
        for (int beam = 0; beam < 30; ++beam) {
            const int x = sample_index(width);
            const int y = sample_index(height);
            const int direction = sample_index(direction_count);
            simulation.apply_action(
                {.tool = "beam",
                 .values = {{"at", Vec2(x, y)}, {"angle", 360.0 * direction / direction_count}, {"magnitude", 1.0}}});
            reference.get_distribution(x, y)[direction] += 1;
        }
        const int tick_count = 1 + sample_index(70);
        simulation.advance_ticks(tick_count);
        for (int tick = 0; tick < tick_count; ++tick) {
            reference.advance_tick(tick);
        }
        double max_error = 0;
        ExportedGrid(simulation, "magnitude").for_each_cell([&](int x, int y, double magnitude) {
            const double expected =
                std::accumulate(reference.get_distribution(x, y).begin(), reference.get_distribution(x, y).end(), 0.0);
            max_error = std::max(max_error, std::abs(magnitude - expected) / (expected + 1e-6));
        });
        EXPECT_LE(max_error, 1e-4);
    }
}

} // namespace
} // namespace motes::testing
