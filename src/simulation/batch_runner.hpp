#pragma once

#include "simulation/pacing.hpp"
#include "simulation/simulation.hpp"

namespace motes {

/// Advances a simulation to `end_tick` without a window. Between batches it reports progress and can be canceled.
class BatchRunner {
public:
    /// The runner calls this after every batch. Returning false cancels the run.
    using ProgressCallback = std::function<bool(const Simulation&)>;

    BatchRunner(Simulation& simulation, Tick end_tick, ProgressCallback on_progress, Simulation::TickSink sink = {},
                Tick max_batch_ticks = max_tick);

    /// Returns whether `end_tick` was reached.
    bool run_to_end();

    /// Calls `capture_frame` after every `ticks_per_frame` ticks; the last frame shows `end_tick`. Returns whether
    /// `end_tick` was reached.
    bool record_frames(double ticks_per_frame, const std::function<void(double interpolation_delay)>& capture_frame);

    /// Returns the wall-clock time spent advancing the simulation, excluding callbacks.
    double get_step_seconds() const { return step_seconds_; }

private:
    void advance_to_tick(Tick target_tick);

    Simulation& simulation_;
    Tick end_tick_;
    ProgressCallback on_progress_;
    Simulation::TickSink sink_;
    Tick max_batch_ticks_;
    AdaptiveBatchSize batch_size_{0.25};
    double step_seconds_ = 0;
    bool is_stopped_ = false;
};

} // namespace motes
