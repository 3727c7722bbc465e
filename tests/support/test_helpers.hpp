#pragma once

#include "base/error.hpp"
#include "engines/registry.hpp"
#include "graphics/codecs/codecs.hpp"
#include "scene/scene_reader.hpp"
#include "simulation/frame_builder.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <string>
#include <vector>

namespace motes::testing {

#ifdef MOTES_SANITIZED
inline constexpr bool is_sanitizer_build = true;
#else
inline constexpr bool is_sanitizer_build = false;
#endif

/// Skips a long test in sanitizer builds. Shorter tests must cover the same kernels there.
class SlowTest : public ::testing::Test {
protected:
    void SetUp() override {
        if (is_sanitizer_build) {
            GTEST_SKIP() << "too slow under the sanitizers";
        }
    }
};

/// Creates a temporary directory, which also serves as XDG_CACHE_HOME until the destructor removes it.
class TemporaryDirectory {
public:
    TemporaryDirectory() {
        std::string name = std::filesystem::temp_directory_path() / "motes-test-XXXXXX";
        path_ = mkdtemp(name.data());
        setenv("XDG_CACHE_HOME", path_.c_str(), 1);
    }
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory() { std::filesystem::remove_all(path_); }

    Path operator/(const Path& name) const { return path_ / name; }

private:
    Path path_;
};

/// Returns a 2 x 2 image: the top row is white and black, and the bottom row is magenta and transparent.
inline std::shared_ptr<const DecodedImage> make_test_image() {
    constexpr std::array<unsigned char, 79> png_bytes{
        137, 80,  78,  71,  13,  10, 26, 10, 0,  0,   0,   13, 73,  72, 68, 82,  0,  0,  0,  2,
        0,   0,   0,   2,   8,   6,  0,  0,  0,  114, 182, 13, 36,  0,  0,  0,   22, 73, 68, 65,
        84,  120, 218, 99,  248, 15, 4,  12, 12, 12,  255, 65, 240, 63, 39, 39,  39, 3,  0,  91,
        8,   8,   20,  221, 78,  59, 48, 0,  0,  0,   0,   73, 69,  78, 68, 174, 66, 96, 130};
    return decode_image(std::string(png_bytes.begin(), png_bytes.end()));
}

inline Scene parse_test_scene(const std::string& toml) {
    return parse_scene(toml, "test.toml", get_registered_engines());
}

/// The simulation uses one thread, because tests run in parallel.
inline Simulation create_simulation(const Scene& scene) {
    return {scene, create_cpu_device({.thread_count = 1})};
}

inline Simulation run_test_scene(const std::string& toml, Tick tick_count) {
    Simulation simulation = create_simulation(parse_test_scene(toml));
    simulation.advance_ticks(tick_count);
    return simulation;
}

inline double get_stat(const Simulation& simulation, const std::string& name) {
    const std::vector<std::string> names = simulation.get_engine().get_stat_names();
    return simulation.get_engine().get_stats().at(std::ranges::find(names, name) - names.begin());
}

/// Returns a copy of the saved field `name`.
inline ExportedArray export_saved_field(const Simulation& simulation, const std::string& name) {
    for (const Field& field : simulation.get_fields()) {
        if (field.layout.name == name && field.options.role != FieldRole::derived) {
            return export_field(field);
        }
    }
    throw std::invalid_argument("there is no saved field " + name);
}

/// A copy of an exported array with shape [height, width].
class ExportedGrid {
public:
    ExportedGrid(const Simulation& simulation, const std::string& name) {
        const ExportedArray dump = find_by_name(simulation.export_arrays(), "array", name);
        shape_ = dump.shape;
        values_ = dump.get_values();
    }

    int get_width() const { return static_cast<int>(shape_[1]); }
    int get_height() const { return static_cast<int>(shape_[0]); }
    double operator()(int x, int y) const { return values_.at(static_cast<std::size_t>(y) * get_width() + x); }

    /// Calls `visitor(x, y, value)` for every cell.
    template <class Visitor> void for_each_cell(Visitor visitor) const {
        for (int y = 0; y < get_height(); ++y) {
            for (int x = 0; x < get_width(); ++x) {
                visitor(x, y, (*this)(x, y));
            }
        }
    }

    /// Returns the sum over the cells for which `predicate(x, y)` is true.
    template <class Predicate> double compute_sum(Predicate predicate) const {
        double total = 0;
        for_each_cell([&](int x, int y, double value) { total += predicate(x, y) ? value : 0; });
        return total;
    }

    double compute_sum() const {
        return compute_sum([](int, int) { return true; });
    }

private:
    std::vector<std::size_t> shape_;
    std::vector<double> values_;
};

inline Vec2 compute_light_centroid(const Simulation& simulation) {
    const ExportedGrid magnitudes(simulation, "magnitude");
    Vec2 first_moment(0.0);
    magnitudes.for_each_cell([&](int x, int y, double magnitude) { first_moment += Vec2(x, y) * magnitude; });
    return first_moment / magnitudes.compute_sum();
}

/// Returns the message of the InputError that `function` throws, or "(no InputError)" if it throws none.
template <class Function> std::string capture_input_error(Function function) {
    try {
        function();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(no InputError)";
}

} // namespace motes::testing
