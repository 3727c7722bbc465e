#include "engines/registry.hpp"
#include "history/workspace.hpp"
#include "simulation/batch_runner.hpp"
#include "simulation/frame_builder.hpp"
#include "storage/csv.hpp"
#include "tests/bench/figures.hpp"

#include <fstream>
#include <limits>

namespace motes::bench {
namespace {

constexpr int round_count = 5;
constexpr double min_batch_seconds = 0.06;

double measure_seconds(const std::function<void()>& function) {
    const Clock::time_point start = Clock::now();
    function();
    return get_elapsed_seconds(start);
}

/// Times the same ticks in every configuration, interleaved so that background load affects all of them equally.
void measure_ticks(const Scene& scene, Metrics& metrics) {
    const Isa best_isa = get_supported_isas().back();
    std::map<std::string, Simulation> simulations;
    for (const auto& [name, cpu] :
         {std::pair("tick", CpuConfig{2, best_isa}), std::pair("tick_with_stats", CpuConfig{2, best_isa}),
          std::pair("tick_on_one", CpuConfig{1, best_isa}),
          std::pair("tick_on_avx2", CpuConfig{1, std::min(best_isa, Isa::avx2)})}) {
        simulations.try_emplace(name, scene, create_cpu_device(cpu));
        metrics[name] = 0;
    }
    Tick tick_count = 8;
    while (measure_seconds([&] { simulations.at("tick").advance_ticks(tick_count); }) < min_batch_seconds &&
           tick_count < 4096) {
        tick_count *= 2;
    }
    std::ofstream null_stream("/dev/null");
    const Simulation::TickSink write_row = [&](Tick tick, const Stats& stats) {
        null_stream << format_csv_row(tick, stats);
    };
    const Tick first_tick = simulations.at("tick").get_tick();
    std::map<std::string, std::vector<double>> ratios;
    for (int round = 0; round < round_count; ++round) {
        Metrics seconds;
        for (auto& [name, entry] : simulations) {
            Simulation& simulation = entry;
            simulation.advance_ticks(first_tick + round * tick_count - simulation.get_tick());
            const Simulation::TickSink stats_sink = name == "tick_with_stats" ? write_row : nullptr;
            seconds[name] = measure_seconds([&] { simulation.advance_ticks(tick_count, stats_sink); }) /
                            static_cast<double>(tick_count);
        }
        for (const auto& [name, tick_seconds] : seconds) {
            ratios[name].push_back(name == "tick" ? tick_seconds : tick_seconds / seconds["tick"]);
        }
    }
    for (auto& [name, samples] : ratios) {
        std::ranges::sort(samples);
        metrics[name] = samples[round_count / 2] * (name == "tick" ? 1 : metrics["tick"]);
    }
}

/// Returns a horizontal line through the center of the world, at most 1000 units long.
Action make_large_stroke(const Simulation& simulation) {
    const Rect bounds = simulation.get_engine().get_bounds();
    const Vec2 half_length(std::min(bounds.get_size().x / 2, 500.0), 0);
    const auto tool = std::ranges::find(simulation.get_tools(), Tool::Gesture::paint, &Tool::gesture);
    return {.tool = tool->name,
            .values = merge_values(get_default_values(tool->settings),
                                   {{"shape", "line"},
                                    {"from", bounds.get_center() - half_length},
                                    {"to", bounds.get_center() + half_length},
                                    {"radius", std::min(bounds.get_size().y / 10, 50.0)}})};
}

} // namespace

Metrics measure_operations(const Scene& scene) {
    Metrics metrics;
    measure_ticks(scene, metrics);

    const EngineList& engines = get_registered_engines();
    Workspace workspace(engines, DeviceSelector(engines, DeviceChoice::cpu, {.thread_count = 2}), scene);
    FrameBuilder frame_builder;
    const auto build_frame = [&] {
        frame_builder.build_frame(workspace.get_simulation(),
                                  {scene.get_view_name(RendererType::software), scene.camera, {1280, 720}});
    };
    const Tick end_tick = std::clamp<Tick>(static_cast<Tick>(2 / metrics["tick"]), 8, 3600);
    while (workspace.get_simulation().get_tick() < end_tick) {
        workspace.advance_ticks(2);
    }
    metrics["frame"] = std::numeric_limits<double>::infinity();
    for (int round = 0; round < round_count; ++round) {
        metrics["frame"] = std::min(metrics["frame"], measure_seconds(build_frame));
        metrics["seek"] = std::max(metrics["seek"], measure_seconds([&] {
                                       workspace.get_timeline().seek_to_tick(
                                           end_tick * (2 * (round_count - round) - 1) / (2 * round_count));
                                       workspace.advance_ticks(workspace.get_timeline().get_pending_tick_count());
                                       build_frame();
                                   }));
    }
    for (const Field& field : workspace.get_simulation().get_fields()) {
        metrics["state_bytes"] +=
            field.options.role == FieldRole::derived ? 0 : static_cast<double>(field.layout.get_byte_count());
    }
    metrics["stroke"] =
        measure_seconds([&] { workspace.apply_action(make_large_stroke(workspace.get_simulation()), no_gesture); });
    return metrics;
}

} // namespace motes::bench
