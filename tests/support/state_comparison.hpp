#pragma once

#include "simulation/simulation.hpp"

#include <gtest/gtest.h>

namespace motes::testing {

/// The order of a statistic's sum depends on the device. This bounds the difference, relative to the largest value in
/// the same row.
inline constexpr double device_stats_tolerance = 1e-5;

/// Returns copies of the fields that are hashed or dumped.
std::vector<ExportedArray> export_state(const Simulation& simulation);

/// Compares bit patterns. A failure names the first field and index that differ.
::testing::AssertionResult compare_arrays(const std::vector<ExportedArray>& actual,
                                          const std::vector<ExportedArray>& expected);

/// Compares the ticks and `export_state`.
::testing::AssertionResult compare_states(const Simulation& actual, const Simulation& expected);

/// A failure names the first row and column that differ by more than `tolerance` times the row's largest magnitude.
::testing::AssertionResult compare_stats(const StatsTable& actual, const StatsTable& expected, double tolerance = 0);

} // namespace motes::testing
