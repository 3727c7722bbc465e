// The default mode prints the minimum seconds per tick of one scene:
//     motes_bench SCENE cpu|cuda THREADS TICKS_PER_CALL FIRST_TICK TICKS
// `history` runs the scene with a timeline, as the window does. It prints the slowdown ratio of the first and the
// last minute, the maximum seek time in seconds within the last minute, and the peak keyframe memory in bytes:
//     motes_bench SCENE history MINUTES
// `track` runs a lattice scene with MonteCarloReference, writes the magnitudes as raw doubles, and prints the seconds:
//     motes_bench SCENE track PARTICLES SEED FILE
// The other modes call the functions of figures.hpp. Metrics are printed as one name and value per line:
//     motes_bench SCENE operations
//     motes_bench SCENE rewind SECONDS cpu|cuda
//     motes_bench THREADS limits
//     motes_bench all gpu|gpu-checks

#include "base/error.hpp"
#include "base/format.hpp"
#include "engines/registry.hpp"
#include "history/workspace.hpp"
#include "simulation/device_selector.hpp"
#include "simulation/frame_builder.hpp"
#include "simulation/pacing.hpp"
#include "storage/scene_loader.hpp"
#include "tests/bench/figures.hpp"
#include "tests/support/monte_carlo_reference.hpp"

#include <cstdio>
#include <limits>
#include <print>

namespace {

using namespace motes;

double measure_min_tick_seconds(const std::vector<std::string>& arguments) {
    const EngineList& engines = get_registered_engines();
    const Scene scene = load_scene(arguments.at(1), engines);
    DeviceSelector device_selector(engines, arguments.at(2) == "cuda" ? DeviceChoice::cuda : DeviceChoice::cpu,
                                   {.thread_count = std::stoi(arguments.at(3))});
    const Tick ticks_per_call = std::stoll(arguments.at(4));
    Simulation simulation(scene, device_selector.select_device(scene));
    simulation.advance_ticks(std::stoll(arguments.at(5)));

    double min_seconds = std::numeric_limits<double>::infinity();
    for (Tick remaining_tick_count = std::stoll(arguments.at(6)); remaining_tick_count > 0;
         remaining_tick_count -= ticks_per_call) {
        const Clock::time_point start = Clock::now();
        simulation.advance_ticks(ticks_per_call);
        min_seconds = std::min(min_seconds, get_elapsed_seconds(start) / static_cast<double>(ticks_per_call));
    }
    return min_seconds;
}

std::string measure_history(const std::vector<std::string>& arguments) {
    const EngineList& engines = get_registered_engines();
    const Scene scene = load_scene(arguments.at(1), engines);
    const auto ticks_per_minute = static_cast<Tick>(60 * scene.engine->ticks_per_second);
    const Tick end_tick = ticks_per_minute * std::stoll(arguments.at(3));
    Simulation baseline(scene, create_cpu_device());
    Workspace workspace(engines, DeviceSelector(engines, DeviceChoice::cpu, {}), scene);
    std::size_t peak_memory_bytes = 0;
    // The two runs are interleaved, so that background load affects both equally.
    const auto measure_overhead_ratio = [&] {
        std::array<double, 2> seconds{};
        for (int round = 0; round < 20; ++round) {
            const Clock::time_point start = Clock::now();
            for (Tick tick = 0; tick < ticks_per_minute / 10; tick += 2) {
                round % 2 == 0 ? baseline.advance_ticks(2) : workspace.advance_ticks(2);
            }
            seconds.at(round % 2) += get_elapsed_seconds(start);
        }
        return seconds[1] / seconds[0];
    };
    const double first_minute_ratio = measure_overhead_ratio();
    while (workspace.get_simulation().get_tick() < end_tick - ticks_per_minute) {
        workspace.advance_ticks(4);
        peak_memory_bytes = std::max(peak_memory_bytes, workspace.get_keyframe_cache().get_memory_bytes());
    }
    baseline = Simulation(workspace.get_timeline().capture_snapshot_scene(), create_cpu_device());
    const double last_minute_ratio = measure_overhead_ratio();

    double max_seek_seconds = 0;
    for (Tick tick = end_tick - 1; tick > end_tick - ticks_per_minute; tick -= ticks_per_minute / 37) {
        const Clock::time_point start = Clock::now();
        workspace.get_timeline().seek_to_tick(tick);
        workspace.advance_ticks(workspace.get_timeline().get_pending_tick_count());
        build_single_frame(workspace.get_simulation(),
                           {scene.get_view_name(RendererType::software), scene.camera, {1280, 720}});
        max_seek_seconds = std::max(max_seek_seconds, get_elapsed_seconds(start));
    }
    return format_text("{} {} {} {}", first_minute_ratio, last_minute_ratio, max_seek_seconds, peak_memory_bytes);
}

double run_monte_carlo_reference(const std::vector<std::string>& arguments) {
    const Scene scene = load_scene(arguments.at(1), get_registered_engines());
    motes::testing::MonteCarloReference reference(scene, std::stoull(arguments.at(3)), std::stoull(arguments.at(4)));
    const Clock::time_point start = Clock::now();
    reference.advance_ticks(scene.ticks);
    const double seconds = get_elapsed_seconds(start);
    const std::vector<double> magnitudes = reference.get_cell_magnitudes();
    write_file(arguments.at(5), {reinterpret_cast<const char*>(magnitudes.data()), magnitudes.size() * sizeof(double)},
               OverwritePolicy::replace);
    return seconds;
}

void print_metrics(const bench::Metrics& metrics) {
    for (const auto& [name, value] : metrics) {
        std::println("{} {}", name, value);
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv, argv + argc);
        const std::string& mode = arguments.at(2);
        if (mode == "gpu") {
            bench::print_gpu_rows();
        } else if (mode == "gpu-checks") {
            bench::run_gpu_checks();
        } else if (mode == "limits") {
            print_metrics(bench::measure_hardware_limits({.thread_count = std::stoi(arguments[1])}));
        } else if (mode == "operations") {
            print_metrics(bench::measure_operations(load_scene(arguments[1], get_registered_engines())));
        } else if (mode == "rewind") {
            const DeviceChoice device = arguments.at(4) == "cuda" ? DeviceChoice::cuda : DeviceChoice::cpu;
            print_metrics(bench::measure_rewind(load_scene(arguments[1], get_registered_engines()),
                                                std::stod(arguments.at(3)), device));
        } else if (mode == "history") {
            std::println("{}", measure_history(arguments));
        } else {
            std::println("{}",
                         mode == "track" ? run_monte_carlo_reference(arguments) : measure_min_tick_seconds(arguments));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fputs(("motes_bench: " + get_error_message(error) + "\n").c_str(), stderr);
        return 1;
    }
}
