#include "gui/thread/simulation_thread.hpp"

#include "base/error.hpp"

namespace motes {

SimulationThread::SimulationThread(Workspace workspace, RendererType renderer_type, Listener listener)
    : workspace_(std::move(workspace)), listener_(std::move(listener)),
      scheduler_(workspace_, controls_, renderer_type), snapshot_builder_(workspace_, renderer_type),
      thread_([this] { run_loop(); }) {}

SimulationThread::~SimulationThread() {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    work_available_.notify_one();
}

void SimulationThread::seek_to_tick(Tick tick) {
    enqueue_command({[tick](Workspace& workspace) { workspace.get_timeline().seek_to_tick(tick); },
                     CommandTiming::during_seek, true});
}

void SimulationThread::cancel_seek() {
    ++posted_command_count_;
    const std::scoped_lock lock(mutex_);
    command_queue_.push_front({[this](Workspace& workspace) {
                                   if (is_seeking()) {
                                       workspace.get_timeline().cancel_seek();
                                   }
                               },
                               CommandTiming::during_seek});
    work_available_.notify_one();
}

void SimulationThread::enqueue_command(QueuedCommand queued) {
    const std::scoped_lock lock(mutex_);
    if (queued.is_seek && !command_queue_.empty() && command_queue_.back().is_seek) {
        command_queue_.pop_back();
    } else {
        ++posted_command_count_;
    }
    command_queue_.push_back(std::move(queued));
    work_available_.notify_one();
}

void SimulationThread::set_controls(const Controls& controls) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(requested_controls_, controls) != controls) {
        work_available_.notify_one();
    }
}

void SimulationThread::set_repeating_action(const std::optional<Action>& action, std::uint64_t gesture_id) {
    post_command([=, this](Workspace&) { scheduler_.set_repeating_action(action, gesture_id); },
                 CommandTiming::during_seek);
}

std::optional<Snapshot> SimulationThread::take_snapshot() {
    const std::scoped_lock lock(mutex_);
    work_available_.notify_one();
    return std::exchange(snapshot_, std::nullopt);
}

void SimulationThread::run_loop() {
    while (true) {
        if (const std::optional<QueuedCommand> queued = wait_for_work()) {
            has_failed_ = false;
            run_with_error_handling([&] {
                if (queued->timing == CommandTiming::after_seek && is_seeking()) {
                    workspace_.get_timeline().seek_to_tick(workspace_.get_simulation().get_tick());
                }
                queued->command(workspace_);
            });
            ++completed_command_count_;
            is_snapshot_stale_ = true;
        }
        std::unique_lock lock(mutex_);
        if (is_stopping_ && command_queue_.empty()) {
            return;
        }
        // Queued commands take priority, unless they are waiting for a seek or would starve snapshot publication.
        const bool is_snapshot_overdue = get_elapsed_seconds(last_snapshot_time_) > TickScheduler::max_backlog_seconds;
        if (!has_failed_ && !is_stopping_ && (command_queue_.empty() || is_seeking() || is_snapshot_overdue)) {
            lock.unlock();
            has_failed_ = !run_with_error_handling([&] {
                is_snapshot_stale_ = scheduler_.advance_due_ticks() || is_snapshot_stale_;
                publish_snapshot();
            });
        }
    }
}

std::optional<SimulationThread::QueuedCommand> SimulationThread::wait_for_work() {
    std::unique_lock lock(mutex_);
    const auto has_work = [&] {
        const bool can_publish = is_snapshot_stale_ && !snapshot_ && requested_controls_.view_request.size.width > 0;
        return is_stopping_ || !command_queue_.empty() ||
               (!has_failed_ && (requested_controls_ != controls_ || can_publish || is_seeking()));
    };
    const bool is_idle = controls_.is_paused || has_failed_ || is_seeking();
    if (is_interpolating_ && !is_snapshot_stale_ && !has_failed_) {
        const Clock::time_point frame_time = last_snapshot_time_ + to_duration(TickScheduler::min_batch_seconds);
        work_available_.wait_until(lock, is_idle ? frame_time : std::min(scheduler_.get_next_due_time(), frame_time),
                                   has_work);
        is_snapshot_stale_ = Clock::now() >= frame_time;
    } else if (is_idle) {
        work_available_.wait(lock, has_work);
    } else {
        work_available_.wait_until(lock, scheduler_.get_next_due_time(), has_work);
    }
    if (is_idle) {
        scheduler_.restart_clock();
    }
    // While the simulation runs, the next tick publishes a snapshot soon enough to update the readout.
    is_snapshot_stale_ = is_snapshot_stale_ || requested_controls_.view_request != controls_.view_request ||
                         (requested_controls_.is_paused && requested_controls_ != controls_);
    controls_ = requested_controls_;
    // If the seek cannot complete, an `after_seek` command runs at the current tick.
    if (command_queue_.empty() ||
        (command_queue_.front().timing == CommandTiming::after_seek && is_seeking() && !has_failed_ && !is_stopping_)) {
        return std::nullopt;
    }

    QueuedCommand queued = std::move(command_queue_.front());
    command_queue_.pop_front();
    return queued;
}

bool SimulationThread::run_with_error_handling(const std::function<void()>& function) {
    try {
        try {
            function();
        } catch (const DeviceError& error) {
            listener_.on_error(get_error_message(error) +
                               ". The simulation resumes from its last keyframe, on the CPU.");
            workspace_.move_to_cpu();
        }
    } catch (const std::exception& error) {
        listener_.on_error(get_error_message(error));
        return false;
    }
    if (const std::string warning = workspace_.take_warning(); !warning.empty()) {
        listener_.on_error(warning);
    }
    return true;
}

void SimulationThread::publish_snapshot() {
    // Snapshots are throttled during a seek, because intermediate ticks would flicker.
    constexpr double seek_report_seconds = 0.4;
    seek_start_time_ = is_seeking() ? seek_start_time_.value_or(Clock::now()) : std::optional<Clock::time_point>();
    if (seek_start_time_ &&
        get_elapsed_seconds(std::max(*seek_start_time_, last_snapshot_time_)) < seek_report_seconds) {
        return;
    }
    if (const std::scoped_lock lock(mutex_);
        !is_snapshot_stale_ || snapshot_ || controls_.view_request.size.width == 0) {
        return;
    }
    ViewRequest request = controls_.view_request;
    request.interpolation_delay = scheduler_.get_interpolation_delay();
    is_interpolating_ = request.interpolation_delay > 0;
    last_snapshot_time_ = Clock::now();
    Snapshot snapshot = snapshot_builder_.build_snapshot(request, controls_.pointer_position);
    snapshot.completed_command_count = completed_command_count_;
    snapshot.ticks_per_second = scheduler_.get_measured_tick_rate();
    {
        const std::scoped_lock lock(mutex_);
        snapshot_ = std::move(snapshot);
    }
    is_snapshot_stale_ = false;
    listener_.on_snapshot_ready();
}

} // namespace motes
