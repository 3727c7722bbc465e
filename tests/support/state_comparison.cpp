#include "tests/support/state_comparison.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace motes::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

std::string describe_layout(const ExportedArray& array) {
    return array.name + " " + FieldLayout{array.name, array.type, array.shape}.format_type();
}

FieldShape unravel_index(std::size_t index, const FieldShape& shape) {
    FieldShape position = shape.empty() ? FieldShape{index} : shape;
    for (std::size_t dimension = shape.size(); dimension-- > 0; index /= shape[dimension]) {
        position[dimension] = index % shape[dimension];
    }
    return position;
}

AssertionResult compare_array(const ExportedArray& actual, const ExportedArray& expected) {
    if (describe_layout(actual) != describe_layout(expected) || actual.bytes.size() != expected.bytes.size()) {
        return AssertionFailure() << format_text("found the field {} of {} bytes, expected {} of {} bytes",
                                                 describe_layout(actual), actual.bytes.size(),
                                                 describe_layout(expected), expected.bytes.size());
    }
    if (actual.bytes == expected.bytes) {
        return AssertionSuccess();
    }
    const auto mismatch = std::ranges::mismatch(actual.bytes, expected.bytes).in1;
    const std::size_t index = (mismatch - actual.bytes.begin()) / get_scalar_bytes(actual.type);
    return AssertionFailure() << format_text("field '{}' is {} at index {}, expected {}", actual.name,
                                             actual.get_values()[index], unravel_index(index, actual.shape),
                                             expected.get_values()[index]);
}

} // namespace

std::vector<ExportedArray> export_state(const Simulation& simulation) {
    std::vector<ExportedArray> arrays;
    for (const Field& field : simulation.get_fields()) {
        if (field.options.role != FieldRole::auxiliary) {
            arrays.push_back(export_field(field));
        }
    }
    return arrays;
}

AssertionResult compare_arrays(const std::vector<ExportedArray>& actual, const std::vector<ExportedArray>& expected) {
    if (actual.size() != expected.size()) {
        return AssertionFailure() << format_text("found {} fields, expected {}", actual.size(), expected.size());
    }
    for (std::size_t index = 0; index < actual.size(); ++index) {
        if (AssertionResult result = compare_array(actual[index], expected[index]); !result) {
            return result;
        }
    }
    return AssertionSuccess();
}

AssertionResult compare_states(const Simulation& actual, const Simulation& expected) {
    if (actual.get_tick() != expected.get_tick()) {
        return AssertionFailure() << format_text("the tick is {}, expected {}", actual.get_tick(), expected.get_tick());
    }
    return compare_arrays(export_state(actual), export_state(expected));
}

AssertionResult compare_stats(const StatsTable& actual, const StatsTable& expected, double tolerance) {
    if (!std::ranges::equal(actual, expected, {}, &Stats::size, &Stats::size)) {
        return AssertionFailure() << "the stats tables have different shapes";
    }
    for (std::size_t row = 0; row < actual.size(); ++row) {
        double scale = 0;
        for (const double value : expected[row]) {
            scale = std::max(scale, std::abs(value));
        }
        for (std::size_t column = 0; column < actual[row].size(); ++column) {
            if (const double error = std::abs(actual[row][column] - expected[row][column]);
                std::isnan(error) || error > tolerance * scale) {
                return AssertionFailure() << format_text("stat {} is {} in row {}, expected {}", column,
                                                         actual[row][column], row, expected[row][column]);
            }
        }
    }
    return AssertionSuccess();
}

} // namespace motes::testing
