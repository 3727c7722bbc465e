#include "state/snapshot.hpp"

#include "device/buffer.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/state_comparison.hpp"
#include "tests/support/test_helpers.hpp"

#include <gmock/gmock.h>

namespace motes::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::size_t no_memory_limit = std::size_t{1} << 30U;

template <class T> void add_values(StateSnapshot& snapshot, std::string name, FieldShape shape, std::vector<T> values) {
    snapshot.add_entry(make_layout<T>(std::move(name), std::move(shape)),
                       [&](const ChunkSink& sink) { send_values(sink, values); });
}

std::string get_restore_error(const StateSnapshot& snapshot, const FieldList& fields) {
    return capture_input_error([&] { snapshot.restore_fields(fields); });
}

/// The parameter is whether the grids are on the CUDA emulator.
class GridField : public ::testing::TestWithParam<bool> {
protected:
    /// Returns rows of `width` distinct values, each followed by `padding` up to `pitch`.
    template <class T>
    static std::vector<T> make_rows(std::size_t width, std::size_t height, std::size_t pitch, T padding) {
        std::vector<T> values(pitch * height, padding);
        for (std::size_t index = 0; index < width * height; ++index) {
            values[index / width * pitch + index % width] = static_cast<T>(index % 16'777'213);
        }
        return values;
    }

    template <class T> void expect_round_trip(std::size_t width, std::size_t height, std::size_t memory_limit) const {
        const Buffer<T> source(*stream, make_rows<T>(width, height, width + 3, 7));
        StateSnapshot snapshot(memory_limit);
        snapshot.capture_fields({make_grid_field("grid", *stream, source.data(), width, height, width + 3, {})});
        EXPECT_EQ(snapshot.get_entries().at(0).layout, make_layout<T>("grid", {height, width}));
        EXPECT_EQ(snapshot.read_values<T>("grid"), make_rows<T>(width, height, width, 0));

        // The destination has another pitch, as on another device, and its padding must not change.
        const Buffer<T> destination(*stream, std::vector<T>((width + 5) * height, 9));
        snapshot.restore_fields({make_grid_field("grid", *stream, destination.data(), width, height, width + 5, {})});
        EXPECT_EQ(destination.download_range(0, destination.size()), make_rows<T>(width, height, width + 5, 9));
    }

    TemporaryDirectory cache_directory;
    std::shared_ptr<Device> device =
        GetParam() ? std::make_shared<CudaEmulator>() : create_cpu_device({.thread_count = 1});
    std::shared_ptr<Stream> stream = device->create_stream();
};

TEST_P(GridField, EveryScalarTypeRoundTrips) {
    std::apply([&](auto... zeros) { (expect_round_trip<decltype(zeros)>(37, 11, no_memory_limit), ...); },
               ScalarTypes{});
}

TEST_P(GridField, GridLargerThanBothStagingBuffersRoundTripsInMemoryAndOnDisk) {
    constexpr std::size_t width = 1001;
    constexpr std::size_t height = 5 * Stream::staging_bytes / 2 / (width * sizeof(float));
    expect_round_trip<float>(width, height, no_memory_limit);
    expect_round_trip<float>(width, height, 0);
}

TEST_P(GridField, InvalidValueInLaterChunkIsReportedWithItsIndex) {
    constexpr std::size_t width = 1000;
    constexpr std::size_t height = 1200;
    static_assert((width * height - 2) * sizeof(float) > Stream::staging_bytes);
    std::vector<float> values(width * height, 1);
    values[1'199'998] = -0.5;
    StateSnapshot snapshot(no_memory_limit);
    add_values(snapshot, "light", {height, width}, values);
    const Buffer<float> grid(*stream, values.size());
    EXPECT_THAT(get_restore_error(snapshot, {make_grid_field("light", *stream, grid.data(), width, height, width,
                                                             {.min = 0, .max = 2})}),
                HasSubstr("field 'light' has value -0.5 at index 1199998, expected 0 to 2"));
}

TEST_P(GridField, MissingGridIsFilledWithDefault) {
    const Buffer<std::int16_t> grid(*stream, 6);
    StateSnapshot(no_memory_limit)
        .restore_fields({make_grid_field("pressure", *stream, grid.data(), 2, 2, 3, {.default_value = -8})});
    EXPECT_THAT(grid.download_range(0, 6), ElementsAre(-8, -8, 0, -8, -8, 0));
}

INSTANTIATE_TEST_SUITE_P(State, GridField, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "emulator" : "cpu"; });

struct HostState {
    double angle = 0;
    std::array<std::int64_t, 4> corners{};
    std::vector<float> speeds;
    std::vector<std::array<std::int32_t, 2>> cells;

    FieldList get_fields(const FieldOptions& options = {}) {
        return {make_value_field<double>("angle", angle, {}, options),
                make_derived_field(make_layout<double>("angle", {1}),
                                   [this](const ChunkSink& sink) { send_values(sink, std::array{2 * angle}); }),
                make_value_field<std::int64_t>("corners", corners, {2, 2}, options),
                make_vector_field<float>("speeds", speeds, options),
                make_text_field("notes.txt", [] { return "text"; }),
                make_vector_field<std::int32_t>("cells", cells, options)};
    }

    bool operator==(const HostState&) const = default;
};

class HostFields : public ::testing::Test {
protected:
    HostFields() { snapshot.capture_fields(source.get_fields()); }

    template <class T> void replace_entry(const std::string& name, FieldShape shape, std::vector<T> values) {
        snapshot.remove_entry(name);
        add_values(snapshot, name, std::move(shape), std::move(values));
    }

    std::string get_error(const FieldOptions& options = {}) {
        return get_restore_error(snapshot, destination.get_fields(options));
    }

    HostState source{0.25, {1, 2, 3, 4}, {0.5, 1.5, 2.5}, {{5, 6}, {7, 8}}};
    HostState destination{9, {9, 9, 9, 9}, {9}, {{9, 9}, {9, 9}, {9, 9}}};
    StateSnapshot snapshot{no_memory_limit};
};

TEST_F(HostFields, ValuesAndResizedVectorsRoundTripWithoutDerivedFields) {
    std::vector<std::string> layouts;
    for (const StateSnapshot::Entry& entry : snapshot.get_entries()) {
        layouts.push_back(entry.layout.name + " " + entry.layout.format_type());
        EXPECT_EQ(parse_field_layout(layouts.back()), entry.layout);
    }
    EXPECT_THAT(layouts, ElementsAre("angle float64", "corners int64 2 2", "speeds float32 3", "cells int32 2 2"));
    snapshot.restore_fields(destination.get_fields());
    EXPECT_EQ(destination, source);
}

TEST_F(HostFields, EmptyVectorsRoundTrip) {
    HostState empty;
    StateSnapshot empty_snapshot(no_memory_limit);
    empty_snapshot.capture_fields(empty.get_fields());
    empty_snapshot.restore_fields(destination.get_fields());
    EXPECT_EQ(destination, empty);
}

TEST_F(HostFields, MissingFieldGetsItsDefaultOrIsRejected) {
    snapshot.remove_entry("corners");
    snapshot.remove_entry("cells");
    EXPECT_THAT(get_error(), HasSubstr("field 'corners' is missing"));
    snapshot.restore_fields(destination.get_fields({.default_value = 3}));
    EXPECT_THAT(destination.corners, Each(3));
    EXPECT_TRUE(destination.cells.empty());
    EXPECT_EQ(destination.speeds, source.speeds);
}

TEST_F(HostFields, UnknownOrRepeatedFieldIsRejected) {
    add_values<float>(snapshot, "pressure", {}, {1});
    EXPECT_THAT(get_error(), HasSubstr("field 'pressure' is unknown"));
    snapshot.remove_entry("pressure");
    add_values<double>(snapshot, "angle", {}, {1});
    EXPECT_THAT(get_error(), HasSubstr("field 'angle' is unknown or repeated"));
}

TEST_F(HostFields, WrongTypeShapeOrSizeIsRejected) {
    replace_entry<std::int32_t>("cells", {1, 3}, {1, 2, 3});
    EXPECT_THAT(get_error(), HasSubstr("field 'cells' has the layout int32 1 3, expected int32 1 2"));
    replace_entry<std::int32_t>("cells", {}, {1});
    EXPECT_THAT(get_error(), HasSubstr("field 'cells' has the layout int32, expected int32 3 2"));
    replace_entry<float>("cells", {1, 2}, {1, 2});
    EXPECT_THAT(get_error(), HasSubstr("field 'cells' has the layout float32 1 2, expected int32 1 2"));
    replace_entry<std::int32_t>("cells", {2, 2}, {1, 2, 3});
    EXPECT_THAT(get_error(), HasSubstr("field 'cells' has 12 bytes, expected 16"));

    // Modulo 2^64, this shape has 8 bytes.
    replace_entry<std::int32_t>("cells", {(std::size_t{1} << 61U) + 1, 2}, {1, 2});
    EXPECT_THAT(get_error(), HasSubstr("field 'cells' has 8 bytes"));
    replace_entry<std::int64_t>("corners", {1, 2}, {1, 2});
    EXPECT_THAT(get_error(), HasSubstr("field 'corners' has the layout int64 1 2, expected int64 2 2"));
}

TEST_F(HostFields, ValueOutOfRangeIsRejected) {
    EXPECT_EQ(get_error({.min = 0.25, .max = 8}), "(no InputError)");
    EXPECT_THAT(get_error({.min = 0, .max = 6}), HasSubstr("field 'cells' has value 7 at index 2, expected 0 to 6"));
    EXPECT_THAT(get_error({.min = 1, .max = 8}), HasSubstr("field 'angle' has value 0.25 at index 0, expected 1 to 8"));
}

TEST_F(HostFields, NanIsRejectedWithoutRange) {
    using Limits = std::numeric_limits<float>;
    replace_entry<float>("speeds", {3}, {Limits::infinity(), Limits::quiet_NaN(), 1});
    EXPECT_THAT(get_error(), HasSubstr("field 'speeds' has value nan at index 1"));
}

TEST_F(HostFields, MigrationInfersFirstDimensionAndAddsEmptyEntry) {
    replace_entry<std::uint8_t>("cells", {}, {1, 0, 0, 0, 2, 0, 0, 0});
    snapshot.remove_entry("speeds");
    snapshot.set_entry_layout(make_layout<std::int32_t>("cells", {StateSnapshot::inferred_size, 2}));
    snapshot.set_entry_layout(make_layout<float>("speeds", {StateSnapshot::inferred_size}));
    snapshot.restore_fields(destination.get_fields());
    EXPECT_THAT(destination.cells, ElementsAre(ElementsAre(1, 2)));
    EXPECT_TRUE(destination.speeds.empty());
}

TEST(FieldLayout, MalformedLineIsRejected) {
    for (const char* line : {"", "light", "light float16 2", "light float32 2 x"}) {
        EXPECT_THAT(capture_input_error([&] { parse_field_layout(line); }), HasSubstr("name, type and shape")) << line;
    }
}

TEST(StateComparison, FailureNamesFirstDifferingFieldAndIndex) {
    const std::string toml = "engine = 'planet'\nparams = { size = 128, start = 'empty' }";
    const Simulation expected = run_test_scene(toml, 0);
    Simulation actual = run_test_scene(toml, 0);
    EXPECT_TRUE(compare_states(actual, expected));

    actual.apply_action({.tool = "wall", .values = {{"at", Vec2(2, 90)}}});
    actual.apply_action({.tool = "wall", .values = {{"at", Vec2(7, 3)}}});
    EXPECT_THAT(compare_states(actual, expected).message(),
                ::testing::MatchesRegex(R"(field 'material' is [1-9][0-9]* at index \[3, 7\], expected 0)"));
    actual.advance_ticks(1);
    EXPECT_STREQ(compare_states(actual, expected).message(), "the tick is 1, expected 0");
}

} // namespace
} // namespace motes::testing
