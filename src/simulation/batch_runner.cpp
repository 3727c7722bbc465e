#include "simulation/batch_runner.hpp"

namespace motes {

BatchRunner::BatchRunner(Simulation& simulation, Tick end_tick, ProgressCallback on_progress, Simulation::TickSink sink,
                         Tick max_batch_ticks)
    : simulation_(simulation), end_tick_(end_tick), on_progress_(std::move(on_progress)), sink_(std::move(sink)),
      max_batch_ticks_(max_batch_ticks) {}

bool BatchRunner::run_to_end() {
    advance_to_tick(end_tick_);
    return simulation_.get_tick() == end_tick_;
}

bool BatchRunner::record_frames(double ticks_per_frame,
                                const std::function<void(double interpolation_delay)>& capture_frame) {
    FramePacer pacer;
    double interpolation_delay = 0;
    do {
        const Tick target_tick = simulation_.get_tick() + pacer.advance_frame(ticks_per_frame);
        advance_to_tick(std::min(target_tick, end_tick_));
        interpolation_delay = simulation_.get_tick() == target_tick ? pacer.get_interpolation_delay() : 0;
        capture_frame(interpolation_delay);
    } while (!is_stopped_ && (simulation_.get_tick() < end_tick_ || interpolation_delay > 0));
    return simulation_.get_tick() == end_tick_;
}

void BatchRunner::advance_to_tick(Tick target_tick) {
    while (simulation_.get_tick() < target_tick && !is_stopped_) {
        std::vector<std::pair<Tick, Stats>> rows;
        const Simulation::TickSink buffer_row = [&](Tick tick, const Stats& stats) { rows.emplace_back(tick, stats); };
        const Tick tick_count =
            std::min({target_tick - simulation_.get_tick(), batch_size_.get_tick_count(), max_batch_ticks_});
        const Clock::time_point start_time = Clock::now();
        const auto write_rows = [&] {
            for (const auto& [tick, stats] : rows) {
                sink_(tick, stats);
            }
        };
        try {
            simulation_.advance_ticks(tick_count, sink_ ? buffer_row : nullptr);
        } catch (const std::exception&) {
            write_rows();
            throw;
        }
        const double elapsed_seconds = get_elapsed_seconds(start_time);
        step_seconds_ += elapsed_seconds;
        batch_size_.record_batch(tick_count, elapsed_seconds);
        write_rows();
        is_stopped_ = !on_progress_(simulation_);
    }
}

} // namespace motes
