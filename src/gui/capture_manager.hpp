#pragma once

#include "gui/preferences.hpp"
#include "gui/range_replay.hpp"
#include "gui/simulation_client.hpp"
#include "gui/viewport.hpp"

namespace motes {

/// Creates the window's videos and screenshots. Rendering, encoding and writing run in background jobs.
class CaptureManager {
public:
    CaptureManager(Path directory, SimulationClient& client, const Viewport& viewport, JobQueue& jobs,
                   const Preferences& preferences)
        : directory_(std::move(directory)), client_(client), viewport_(viewport), jobs_(jobs),
          preferences_(preferences) {}
    CaptureManager(const CaptureManager&) = delete;
    CaptureManager& operator=(const CaptureManager&) = delete;
    ~CaptureManager() { stop_video(); }

    /// Returns the view to capture, which follows the viewport. The size is fixed during a recording.
    ViewRequest get_view_request() const;

    bool is_recording() const { return recording_ != nullptr; }
    double get_recorded_seconds() const;
    void toggle_recording() { is_recording() ? stop_video() : start_video(); }
    void stop_video();
    void stop_failed_recording();

    /// Throws InputError if `range` is empty.
    void export_video(TickRange range, double ticks_per_second);
    void save_screenshot();
    void save_text(const std::string& extension, const std::string& text);

private:
    class Recording;

    void start_video();
    Path make_output_path(const std::string& extension);

    Path directory_;
    SimulationClient& client_;
    const Viewport& viewport_;
    JobQueue& jobs_;
    const Preferences& preferences_;
    std::shared_ptr<Recording> recording_;
};

} // namespace motes
