// Every registered engine must pass these tests.

#include "device/cuda.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/random_actions.hpp"
#include "tests/support/state_comparison.hpp"

#include <cmath>
#include <gtest/gtest.h>

#include <set>

namespace motes::testing {
namespace {

constexpr Tick scene_tick_count = is_sanitizer_build ? 12 : 180;

/// The observable outputs of a run.
struct RunResult {
    bool is_from_cpu = true;
    std::uint64_t hash = 0;
    StatsTable stats_rows;
    std::vector<std::vector<std::uint32_t>> images;
    std::vector<std::vector<Sprite>> sprites;
    std::vector<PrimitiveList> primitives;
    std::vector<ExportedArray> arrays;
};

RunResult run_scene(const Scene& scene, const std::shared_ptr<Device>& device, Tick ticks_per_call = max_tick) {
    RunResult result{.is_from_cpu = device->is_cpu()};
    FrameBuilder frame_builder;
    Simulation simulation(scene, device);
    while (simulation.get_tick() < scene.ticks) {
        simulation.advance_ticks(std::min(ticks_per_call, scene.ticks - simulation.get_tick()),
                                 [&](Tick, const Stats& row) { result.stats_rows.push_back(row); });
    }
    for (const std::string& view : scene.engine->views) {
        for (const ViewRequest& view_request : {ViewRequest{view, {}, {320, 200}}, ViewRequest{view, {}, {31, 17}},
                                                ViewRequest{view, {.zoom = 3}, {90, 160}}}) {
            Frame frame = frame_builder.build_frame(simulation, view_request);
            for (const Frame::Layer& layer : frame.layers) {
                result.images.push_back(layer.image.pixels);
            }
            result.sprites.push_back(std::move(frame.sprites));
            result.primitives.push_back(std::move(frame.primitives));
        }
    }
    result.arrays = export_state(simulation);
    result.hash = simulation.compute_hash();
    return result;
}

void expect_same_result(const RunResult& actual, const RunResult& expected) {
    EXPECT_TRUE(compare_arrays(actual.arrays, expected.arrays));
    EXPECT_EQ(actual.hash, expected.hash);
    EXPECT_TRUE(compare_stats(actual.stats_rows, expected.stats_rows,
                              actual.is_from_cpu == expected.is_from_cpu ? 0 : device_stats_tolerance));
    EXPECT_TRUE(actual.images == expected.images) << "the images differ";
    EXPECT_TRUE(actual.sprites == expected.sprites && actual.primitives == expected.primitives)
        << "the sprites or primitives differ";
}

void expect_finite(const RunResult& result) {
    const auto are_finite = [](const auto& values) {
        return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
    };
    EXPECT_TRUE(std::ranges::all_of(result.stats_rows, are_finite));
    for (const ExportedArray& dump : result.arrays) {
        // Unlimited fuel has an infinite stock.
        EXPECT_TRUE(dump.name == "stock" || are_finite(dump.get_values())) << dump.name;
    }
}

class EngineContract : public ::testing::TestWithParam<std::string> {
protected:
    static const EngineDescriptor& get_descriptor() {
        return find_by_name(get_registered_engines(), "engine", GetParam());
    }
    static Scene load_test_scene() { return load_self_test_scene(get_descriptor(), get_registered_engines()); }
    static RunResult run_reference(const Scene& scene) {
        return run_scene(scene, create_cpu_device({1, Isa::baseline}), 1);
    }

    static std::vector<Scene> load_engine_scenes() {
        std::vector<Scene> scenes = load_bundled_scenes(get_registered_engines());
        std::erase_if(scenes, [](const Scene& scene) { return scene.engine != &get_descriptor(); });
        for (Scene& scene : scenes) {
            scene.ticks = scene_tick_count;
        }
        return scenes;
    }

    /// Applies random actions to a small simulation. Returns the scene that replays them, and the final hash.
    static std::pair<Scene, std::uint64_t> generate_random_scene(unsigned seed) {
        Scene scene = load_test_scene();
        scene.actions.clear();
        Simulation simulation = create_simulation(scene);
        RandomActionGenerator generator(seed);
        for (int step = 0; step < 50; ++step) {
            simulation.apply_action(generator.generate_action(simulation));
            simulation.advance_ticks(generator.generate_tick_count());
        }
        scene = simulation.get_scene();
        scene.ticks = simulation.get_tick();
        return {scene, simulation.compute_hash()};
    }
};

TEST_P(EngineContract, ResultIsIdenticalOnAnyThreadCountAndInstructionSet) {
    const RunResult expected = run_reference(load_test_scene());
    for (const Isa isa : get_supported_isas()) {
        for (const int thread_count : {1, 2, 5}) {
            SCOPED_TRACE(std::string(get_isa_name(isa)) + ", threads: " + std::to_string(thread_count));
            expect_same_result(run_scene(load_test_scene(), create_cpu_device({thread_count, isa})), expected);
        }
    }
}

TEST_P(EngineContract, ResultIsIndependentOfBatchSize) {
    const RunResult expected = run_reference(load_test_scene());
    for (const Tick ticks_per_call : {2, 3, 7}) {
        expect_same_result(run_scene(load_test_scene(), create_cpu_device({.thread_count = 2}), ticks_per_call),
                           expected);
    }
}

TEST_P(EngineContract, ResultOnCudaEmulatorMatchesCpu) {
    expect_same_result(run_scene(load_test_scene(), std::make_shared<CudaEmulator>()),
                       run_reference(load_test_scene()));
}

TEST_P(EngineContract, ResultOnCudaGpuMatchesCpu) {
    if (const CudaDeviceList gpus = find_cuda_devices(); gpus.descriptions.empty()) {
        GTEST_SKIP() << "CUDA was not run: " << gpus.unavailable_reason;
    }
    std::vector<Scene> scenes = load_engine_scenes();
    scenes.push_back(load_test_scene());
    for (unsigned seed = 0; seed < 8; ++seed) {
        scenes.push_back(generate_random_scene(seed).first);
    }
    for (const Scene& scene : scenes) {
        SCOPED_TRACE(scene.name);
        expect_same_result(run_scene(scene, create_cuda_device()), run_scene(scene, create_cpu_device()));
    }
}

TEST_P(EngineContract, HashDependsOnSeedAndTick) {
    Scene reseeded_scene = load_test_scene();
    ++reseeded_scene.seed;
    Simulation simulation = create_simulation(load_test_scene());
    std::set hashes{create_simulation(reseeded_scene).compute_hash(), simulation.compute_hash()};
    simulation.advance_ticks(1);
    hashes.insert(simulation.compute_hash());
    EXPECT_EQ(hashes.size(), 3);
}

TEST_P(EngineContract, BundledScenesMatchOnOneAndFiveThreads) {
    ASSERT_EQ(load_engine_scenes().at(0).name, get_descriptor().default_scene);
    for (const Scene& scene : load_engine_scenes()) {
        SCOPED_TRACE(scene.name);
        EXPECT_FALSE(scene.about.empty() || scene.hint.empty());
        const RunResult result = run_scene(scene, create_cpu_device({.thread_count = 5}));
        expect_finite(result);
        expect_same_result(run_scene(scene, create_cpu_device({.thread_count = 1})), result);
    }
}

TEST_P(EngineContract, RandomActionsStayFiniteAndReplayExactly) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        const auto [scene, hash] = generate_random_scene(seed);
        const RunResult replayed =
            run_scene(scene, create_cpu_device({3, get_supported_isas()[seed % get_supported_isas().size()]}));
        EXPECT_EQ(replayed.hash, hash);
        expect_finite(replayed);
        if (seed % 2 == 0) {
            expect_same_result(run_scene(scene, std::make_shared<CudaEmulator>()), replayed);
        }
    }
}

TEST_P(EngineContract, ParametersAtLimitsGiveFiniteResults) {
    constexpr std::size_t max_bytes = 200'000'000;
    for (const Setting& parameter : get_descriptor().parameters) {
        if (!std::holds_alternative<double>(parameter.default_value)) {
            continue;
        }
        for (const double limit : {parameter.min, parameter.max}) {
            SCOPED_TRACE(parameter.name + " = " + format_value(limit));
            Scene scene = load_test_scene();
            scene.ticks = 8;
            scene.parameters[parameter.name] = limit;
            if (get_descriptor().estimate_memory(scene.parameters) < max_bytes) {
                expect_finite(run_scene(scene, create_cpu_device({.thread_count = 2})));
            }
        }
    }
}

TEST_P(EngineContract, RenderingAndInspectionPreserveHash) {
    Simulation simulation = create_simulation(load_test_scene());
    simulation.advance_ticks(9);
    const std::uint64_t expected_hash = simulation.compute_hash();
    for (const Vec2 center : {Vec2(-1e6), Vec2(0.0), simulation.get_engine().get_bounds().max, Vec2(1e6)}) {
        for (const double zoom : {Camera::min_zoom, 1.0, Camera::max_zoom}) {
            build_single_frame(simulation, {get_descriptor().views.back(), {center, zoom}, {1, 1}});
            build_single_frame(simulation, {get_descriptor().views.front(), {center, zoom}, {300, 7}});
        }
        simulation.get_engine().inspect_point(center);
    }
    EXPECT_EQ(simulation.compute_hash(), expected_hash);
    EXPECT_EQ(simulation.get_engine().inspect_point(Vec2(-1e6)).text, "");
    EXPECT_NE(simulation.get_engine().inspect_point(simulation.get_engine().get_bounds().get_center()).text, "");
}

TEST_P(EngineContract, ReusedVisualizerMatchesNewOne) {
    Simulation simulation = create_simulation(load_test_scene());
    FrameBuilder frame_builder;
    RandomActionGenerator generator(1);
    const std::vector<std::string>& views = get_descriptor().views;
    for (std::size_t step = 0; step < 24; ++step) {
        simulation.apply_action(generator.generate_action(simulation));
        simulation.advance_ticks(1);
        const ViewRequest request{views[step % views.size()], {}, {48, 32}};
        const Frame actual = frame_builder.build_frame(simulation, request);
        const Frame expected = build_single_frame(simulation, request);
        const auto get_pixels = [](const Frame::Layer& layer) { return layer.image.pixels; };
        ASSERT_TRUE(std::ranges::equal(actual.layers, expected.layers, {}, get_pixels, get_pixels)) << step;
        ASSERT_TRUE(actual.sprites == expected.sprites && actual.primitives == expected.primitives) << step;
    }
}

TEST_P(EngineContract, FieldsHaveTheSizeOfTheirLayouts) {
    Simulation simulation = create_simulation(load_test_scene());
    simulation.advance_ticks(12);
    for (const Field& field : simulation.get_fields()) {
        if (field.layout.type != ScalarType::text) {
            EXPECT_EQ(export_field(field).bytes.size(), field.layout.get_byte_count()) << field.layout.name;
        }
    }
}

TEST_P(EngineContract, ParametersAndToolsHaveHelpText) {
    for (const Setting& parameter : get_descriptor().parameters) {
        EXPECT_NE(parameter.help, "") << parameter.name;
        EXPECT_NO_THROW(parameter.validate_value(parameter.default_value));
    }
    const Simulation simulation = create_simulation(parse_test_scene("engine = '" + GetParam() + "'"));
    for (const Tool& tool : simulation.get_tools()) {
        EXPECT_NE(tool.help, "") << tool.name;
    }
    EXPECT_EQ(simulation.get_engine().get_stats().size(), simulation.get_engine().get_stat_names().size());
}

INSTANTIATE_TEST_SUITE_P(Contract, EngineContract, ::testing::ValuesIn(get_names(get_registered_engines())),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace motes::testing
