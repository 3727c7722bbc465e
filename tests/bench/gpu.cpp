#include "device/cuda.hpp"
#include "engines/registry.hpp"
#include "scene/scene_reader.hpp"
#include "simulation/frame_builder.hpp"
#include "simulation/pacing.hpp"
#include "simulation/simulation.hpp"
#include "storage/scene_loader.hpp"
#include "tests/bench/figures.hpp"

#include <print>

namespace motes::bench {
namespace {

struct Workload {
    const char* name;
    const char* scene;
    double item_count;
    Tick ticks_per_call;
    double h100_target_rate; ///< Billions of items per second, derived from the H100's memory bandwidth.
};

constexpr const char* filled_lattice_toml = R"(engine = "lattice"
    params = { width = 4096, height = 4096 }
    actions = [{ tool = "burst", shape = "box", from = [0, 0], to = [4095, 4095], magnitude = 32 }])";

constexpr std::array<Workload, 4> workloads{{
    {"Lattice, tick by tick", filled_lattice_toml, 32 << 24, 1, 330},
    {"Lattice, 32 ticks a call", filled_lattice_toml, 32 << 24, 32, 670},
    {"Cyclone", R"(engine = "cyclone"
        [params]
        particles = 16_777_216
        segments = 256
        height = 60
        base_radius = 2
        top_radius = 14
        flare = 1
        range = 9
        start = "funnel"
        rebirth = false)",
     1 << 24, 32, 25},
    {"Planet", "engine = 'planet'\nparams = { size = 8192 }", 1 << 26, 32, 40},
}};

/// Returns the mean over a fixed number of ticks, because a tick's cost depends on how far the state has evolved.
double measure_tick_seconds(Simulation& simulation, Tick ticks_per_call, const Simulation::TickSink& stats_sink = {}) {
    constexpr Tick tick_count = 256;
    const Clock::time_point start = Clock::now();
    for (Tick tick = 0; tick < tick_count; tick += ticks_per_call) {
        simulation.advance_ticks(ticks_per_call, stats_sink);
    }
    return get_elapsed_seconds(start) / tick_count;
}

void print_scene_row(const Scene& scene, const std::shared_ptr<Device>& gpu) {
    const auto measure_milliseconds = [&](Tick ticks_per_call, const Simulation::TickSink& stats_sink) {
        Simulation simulation(scene, gpu);
        simulation.advance_ticks(128);
        return 1000 * measure_tick_seconds(simulation, ticks_per_call, stats_sink);
    };
    Simulation simulation(scene, gpu);
    simulation.advance_ticks(256);
    FrameBuilder frame_builder;
    double frame_seconds = INFINITY;
    for (int repetition = 0; repetition < 10; ++repetition) {
        const Clock::time_point start = Clock::now();
        frame_builder.build_frame(simulation,
                                  {scene.get_view_name(RendererType::hardware), scene.camera, {1920, 1080}});
        frame_seconds = std::min(frame_seconds, get_elapsed_seconds(start));
    }
    std::println(
        "| `{}`: a tick alone / in batches / with stats; a 1080p frame | {:.3f} / {:.3f} / {:.3f}; {:.1f} ms | | | |",
        scene.name, measure_milliseconds(1, {}), measure_milliseconds(32, {}),
        measure_milliseconds(32, [](Tick, const Stats&) {}), 1000 * frame_seconds);
}

} // namespace

void print_gpu_rows() {
    const std::shared_ptr<Device> gpu = create_cuda_device();
    for (const Workload& workload : workloads) {
        Simulation simulation(parse_scene(workload.scene, workload.name, get_registered_engines()), gpu);
        simulation.advance_ticks(4);
        const double rate = workload.item_count / measure_tick_seconds(simulation, workload.ticks_per_call) / 1e9;
        std::println("| {}, {} | {:.1f} G/s | {} G/s on an H100 | {:.2f} | 1 or more |", workload.name,
                     gpu->get_description(), rate, workload.h100_target_rate, rate / workload.h100_target_rate);
    }
    for (const char* name : {"chain-reaction", "reactor", "prism", "tornado", "living-planet"}) {
        print_scene_row(load_scene(name, get_registered_engines()), gpu);
    }
}

void run_gpu_checks() {
    for (const EngineDescriptor& engine : get_registered_engines()) {
        const Scene scene = load_self_test_scene(engine, get_registered_engines());
        Simulation simulation(scene, create_cuda_device());
        simulation.advance_ticks(scene.ticks, [](Tick, const Stats&) {});
        for (const std::string& view : engine.views) {
            build_single_frame(simulation, {view, {}, {320, 200}});
        }
        simulation.export_arrays();
    }
}

} // namespace motes::bench
