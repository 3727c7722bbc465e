#pragma once

#include "gui/thread/snapshot_builder.hpp"

#include <utility>

namespace motes {

inline Clock::duration to_duration(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// Describes a recording. `add_frame` may block, which stalls the simulation instead of dropping a frame.
struct RecordingRequest {
    int fps = 30;
    Size size;
    std::function<void(Frame)> add_frame;
};

/// Decides when a workspace advances, and by how many ticks: in real time, or frame by frame during a recording.
class TickScheduler {
public:
    /// A simulation that falls further behind real time than this slows down instead of catching up.
    static constexpr double max_backlog_seconds = 0.1;

    /// Batches start at least this far apart, because the ticks of one batch share passes over memory.
    static constexpr double min_batch_seconds = 1.0 / 60;

    TickScheduler(Workspace& workspace, const Controls& controls, RendererType renderer_type)
        : workspace_(workspace), controls_(controls), recording_builder_(workspace, renderer_type) {}

    /// Returns the time at which the next tick, or recorded frame, is due.
    Clock::time_point get_next_due_time() const { return next_due_time_; }
    double get_measured_tick_rate() const { return controls_.is_paused ? 0 : ticks_per_second_; }

    /// Returns the fraction of the last tick that interpolation has yet to display.
    double get_interpolation_delay() const {
        const double rate = std::max(get_target_tick_rate(), controls_.is_paused ? min_step_interpolation_rate : 0);
        const double delay = std::clamp(-get_elapsed_seconds(interpolation_end_time_) * rate, 0.0, 1.0);
        return workspace_.get_simulation().get_scene().engine->supports_interpolation ? delay : 0;
    }

    /// Discards the backlog that has accumulated during a pause or a seek.
    void restart_clock() {
        next_due_time_ = rate_window_start_time_ = Clock::now();
        rate_window_tick_count_ = 0;
    }

    void set_repeating_action(const std::optional<Action>& action, std::uint64_t gesture_id) {
        repeating_action_ = action;
        repeating_gesture_id_ = gesture_id;
    }

    void set_recording(const std::optional<RecordingRequest>& recording) {
        recording_ = recording;
        ticks_until_frame_ = 0;
        frame_pacer_ = {};
        capture_frame();
    }

    void step_one_tick() {
        advance_batch(1);
        interpolation_end_time_ =
            Clock::now() + to_duration(1 / std::max(min_step_interpolation_rate, get_target_tick_rate()));
        frame_pacer_ = {};
        capture_frame();
    }

    /// Runs one batch of a seek, or of the ticks that are due. Returns whether any tick ran.
    bool advance_due_ticks() {
        if (const Tick pending_tick_count = workspace_.get_timeline().get_pending_tick_count();
            pending_tick_count > 0) {
            return advance_batch(std::min(pending_tick_count, batch_size_.get_seek_tick_count()));
        }
        const Clock::time_point now = Clock::now();
        if (controls_.is_paused || now < next_due_time_) {
            return false;
        }
        next_due_time_ = std::max(next_due_time_, now - to_duration(max_backlog_seconds));
        if (std::optional<Action> action = std::exchange(repeating_action_, std::nullopt)) {
            workspace_.apply_action(*action, repeating_gesture_id_); // If this throws, the action stops repeating.
            repeating_action_ = std::move(action);
        }
        const double rate = get_target_tick_rate();
        if (!recording_) {
            const double due_seconds = std::chrono::duration<double>(now - next_due_time_).count() + min_batch_seconds;
            const auto tick_count = std::clamp<Tick>(due_seconds * rate, 1, batch_size_.get_tick_count());
            advance_batch(tick_count);
            interpolation_end_time_ = next_due_time_ += to_duration(static_cast<double>(tick_count) / rate);
            return true;
        }
        if (ticks_until_frame_ == 0) {
            ticks_until_frame_ = frame_pacer_.advance_frame(rate / recording_->fps);
        }
        const Tick tick_count = std::min(ticks_until_frame_, batch_size_.get_tick_count());
        const bool has_advanced = advance_batch(tick_count);
        ticks_until_frame_ -= tick_count;
        if (ticks_until_frame_ == 0) {
            next_due_time_ += to_duration(1.0 / recording_->fps);
            interpolation_end_time_ = now + to_duration(frame_pacer_.get_interpolation_delay() / rate);
            capture_frame();
        }
        return has_advanced;
    }

private:
    static constexpr double min_step_interpolation_rate = 1 / 0.15; ///< A single step animates for at most 0.15 s.
    static constexpr double rate_window_seconds = 0.5;

    double get_target_tick_rate() const {
        return workspace_.get_simulation().get_scene().engine->ticks_per_second * controls_.speed;
    }

    bool advance_batch(Tick tick_count) {
        if (tick_count == 0) {
            return false;
        }
        const Clock::time_point start_time = Clock::now();
        workspace_.advance_ticks(tick_count);
        batch_size_.record_batch(tick_count, get_elapsed_seconds(start_time));
        rate_window_tick_count_ += tick_count;
        if (const double seconds = get_elapsed_seconds(rate_window_start_time_); seconds >= rate_window_seconds) {
            ticks_per_second_ = static_cast<double>(std::exchange(rate_window_tick_count_, 0)) / seconds;
            rate_window_start_time_ = Clock::now();
        }
        return true;
    }

    void capture_frame() {
        if (recording_) {
            recording_->add_frame(
                recording_builder_.build_frame({controls_.view_request.view, controls_.recording_camera,
                                                recording_->size, frame_pacer_.get_interpolation_delay()}));
        }
    }

    Workspace& workspace_;
    const Controls& controls_;
    std::optional<Action> repeating_action_;
    std::uint64_t repeating_gesture_id_ = no_gesture;
    std::optional<RecordingRequest> recording_;
    SnapshotBuilder recording_builder_;
    FramePacer frame_pacer_;
    Tick ticks_until_frame_ = 0;
    AdaptiveBatchSize batch_size_{0.04};
    Clock::time_point next_due_time_ = Clock::now();
    Clock::time_point interpolation_end_time_;
    Clock::time_point rate_window_start_time_ = Clock::now();
    Tick rate_window_tick_count_ = 0;
    double ticks_per_second_ = 0;
};

} // namespace motes
