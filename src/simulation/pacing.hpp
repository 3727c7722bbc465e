#pragma once

#include "schema/action.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace motes {

using Clock = std::chrono::steady_clock;

inline double get_elapsed_seconds(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Estimates, from measured throughput, how many ticks one batch can run within `target_seconds`.
class AdaptiveBatchSize {
public:
    explicit AdaptiveBatchSize(double target_seconds) : target_seconds_(target_seconds) {}

    Tick get_tick_count() const { return estimate_tick_count(target_seconds_); }

    /// A seek renders no frames, so it uses longer batches, in which several ticks share one pass over memory.
    Tick get_seek_tick_count() const { return estimate_tick_count(std::max(target_seconds_, seek_batch_seconds)); }

    void record_batch(Tick tick_count, double elapsed_seconds) {
        // The growth is limited, because one fast measurement may be noise.
        ticks_per_second_ = std::min(static_cast<double>(tick_count) / std::max(elapsed_seconds, 1e-6),
                                     16 * static_cast<double>(get_tick_count()) / target_seconds_);
    }

private:
    static constexpr double seek_batch_seconds = 0.35;

    Tick estimate_tick_count(double seconds) const {
        return static_cast<Tick>(std::max(1.0, ticks_per_second_ * seconds));
    }

    double target_seconds_;
    double ticks_per_second_ = 0;
};

/// Distributes whole ticks among video frames when `ticks_per_frame` is fractional.
class FramePacer {
public:
    Tick advance_frame(double ticks_per_frame) {
        accumulated_ticks_ += ticks_per_frame;
        const double tick_count = std::ceil(accumulated_ticks_ - tolerance);
        accumulated_ticks_ -= tick_count;
        return static_cast<Tick>(tick_count);
    }

    /// Returns the fraction of a tick by which the simulation is ahead of the current frame.
    double get_interpolation_delay() const { return accumulated_ticks_ < -tolerance ? -accumulated_ticks_ : 0; }

private:
    /// This tolerance prevents rounding error, as in 1/3 + 1/3 + 1/3, from adding a tick.
    static constexpr double tolerance = 1e-6;

    double accumulated_ticks_ = 0;
};

} // namespace motes
