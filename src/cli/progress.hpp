#pragma once

#include "simulation/pacing.hpp"

namespace motes {

/// Draws a progress bar on standard error if that is a terminal. The destructor erases the bar.
class ProgressBar {
public:
    explicit ProgressBar(Tick total_tick_count);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void update_progress(Tick completed_tick_count);

private:
    Tick total_tick_count_;
    bool is_visible_;
    Clock::time_point start_time_ = Clock::now();
    Clock::time_point last_update_time_;
};

} // namespace motes
