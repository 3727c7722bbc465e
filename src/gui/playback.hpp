#pragma once

#include "gui/range_replay.hpp"
#include "gui/simulation_client.hpp"

namespace motes {

/// Controls time: the pause state and speed of each engine, seeks, and the marked range of the timeline.
class Playback {
public:
    static constexpr double min_speed = 1.0 / 16;
    static constexpr double max_speed = 16;

    struct State {
        double speed = 1;
        bool is_paused = false;
    };

    explicit Playback(SimulationClient& client) : client_(client) {}

    State& get_state() { return states_[client_.get_controlled_engine()]; }
    double get_target_tick_rate() { return snapshot_.engine->ticks_per_second * get_state().speed; }
    void scale_speed(double factor) {
        get_state().speed = std::clamp(get_state().speed * factor, min_speed, max_speed);
    }

    /// The pause takes effect before any command that is posted later.
    void pause() {
        get_state().is_paused = true;
        client_.send_controls();
    }

    void pause_engines(const EngineList& engines) {
        for (const EngineDescriptor& engine : engines) {
            states_[engine.name].is_paused = true;
        }
        pause();
    }

    void step_forward() {
        pause();
        client_.get_thread().step_one_tick();
    }

    /// Returns the target tick during a seek, and otherwise the current tick.
    Tick get_displayed_tick() const { return seek_target_.value_or(snapshot_.tick + snapshot_.pending_tick_count); }
    void step_back() { seek_to_tick(get_displayed_tick() - 1); }
    void clear_completed_seek() { seek_target_ = client_.has_pending_commands() ? seek_target_ : std::nullopt; }

    void seek_to_tick(Tick tick) {
        pause();
        client_.get_thread().seek_to_tick(seek_target_.emplace(clamp_tick(tick)));
    }

    void cancel_seek() {
        if (snapshot_.pending_tick_count > 0) {
            seek_target_.reset();
            client_.get_thread().cancel_seek();
        }
    }

    /// Returns `marked_range` within the timeline, or the whole timeline if no range is marked.
    TickRange get_export_range() const {
        const auto [from, to] = marked_range.value_or(TickRange{0, max_tick});
        return {clamp_tick(from), clamp_tick(to)};
    }

    /// Returns the range that plays in the `seconds` before the displayed tick.
    TickRange get_recent_range(double seconds) {
        const Tick end_tick = get_displayed_tick();
        return {clamp_tick(end_tick - static_cast<Tick>(seconds * get_target_tick_rate())), end_tick};
    }

    std::optional<TickRange> marked_range;

private:
    Tick clamp_tick(Tick tick) const { return std::clamp(tick, snapshot_.first_tick, snapshot_.last_tick); }

    SimulationClient& client_;
    const Snapshot& snapshot_ = client_.get_snapshot();
    std::map<std::string, State> states_;
    std::optional<Tick> seek_target_; ///< Set until the simulation thread has processed the seek.
};

} // namespace motes
