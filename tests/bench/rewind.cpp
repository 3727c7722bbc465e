#include "engines/registry.hpp"
#include "history/workspace.hpp"
#include "simulation/frame_builder.hpp"
#include "simulation/pacing.hpp"
#include "tests/bench/figures.hpp"

namespace motes::bench {

Metrics measure_rewind(const Scene& scene, double duration_seconds, DeviceChoice device) {
    constexpr Tick seek_count = 23; // A prime, so that the targets fall at different distances from their keyframes.
    const auto end_tick = static_cast<Tick>(duration_seconds * scene.engine->ticks_per_second);
    const auto recent_tick_count = static_cast<Tick>(10 * scene.engine->ticks_per_second);
    Workspace workspace(get_registered_engines(), DeviceSelector(get_registered_engines(), device, {}), scene);
    Metrics metrics;
    const auto record_maximum = [&](const char* name, double value) { metrics[name] = std::max(metrics[name], value); };
    AdaptiveBatchSize batch_size(0.04);
    const auto advance_to_tick = [&](Tick target) {
        while (workspace.get_simulation().get_tick() < target) {
            // Long batches also speed up the ticks before the last twenty seconds.
            const Tick remaining_tick_count = target - workspace.get_simulation().get_tick();
            const bool uses_long_batch =
                workspace.get_timeline().get_pending_tick_count() > 0 || remaining_tick_count > 2 * recent_tick_count;
            const Tick tick_count = std::min(remaining_tick_count, uses_long_batch ? batch_size.get_seek_tick_count()
                                                                                   : batch_size.get_tick_count());
            const Clock::time_point start = Clock::now();
            workspace.advance_ticks(tick_count);
            batch_size.record_batch(tick_count, get_elapsed_seconds(start));
            record_maximum("memory_bytes", static_cast<double>(workspace.get_keyframe_cache().get_memory_bytes()));
            record_maximum("disk_bytes", static_cast<double>(workspace.get_keyframe_cache().get_disk_bytes()));
        }
    };
    advance_to_tick(end_tick);

    FrameBuilder frame_builder;
    for (Tick index = 0; index < seek_count; ++index) {
        const Tick target = end_tick - 1 - (recent_tick_count - 1) * index / (seek_count - 1);
        const Clock::time_point start = Clock::now();
        workspace.get_timeline().seek_to_tick(target);
        advance_to_tick(target);
        frame_builder.build_frame(workspace.get_simulation(),
                                  {scene.get_view_name(RendererType::software), scene.camera, {1280, 720}});
        record_maximum("seek_seconds", get_elapsed_seconds(start));
    }
    return metrics;
}

} // namespace motes::bench
