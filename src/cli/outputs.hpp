#pragma once

#include "cli/dump_directory.hpp"
#include "cli/options.hpp"
#include "render/offscreen.hpp"
#include "simulation/frame_builder.hpp"
#include "video/recorder.hpp"

#include <memory>
#include <vector>

namespace motes {

/// The outputs of one `motes run`. All are opened before the run. After that they are independent: one that fails is
/// dropped, and its error is reported at the end.
class Outputs {
public:
    Outputs(const Options& options, const Scene& scene, const EngineList& engines);

    /// Writes the header and first row of the stats. Returns the sink for later rows, or null without `--stats`.
    Simulation::TickSink start_stats(const Simulation& simulation);
    void write_trace(const Simulation& simulation);

    bool has_video() const { return video_writer_ != nullptr; }
    void add_frame(const Simulation& simulation, double interpolation_delay);

    /// Returns whether outputs were requested and all have failed, so that the run can stop early.
    bool have_all_failed() const;

    /// Completes the stats and the video.
    void finish_streams(OverwritePolicy overwrite_policy);

    /// Writes the outputs that hold the current state.
    void write_final_state(const Simulation& simulation, OverwritePolicy overwrite_policy);
    void write_json(const Simulation& simulation, double step_seconds);

    const std::vector<std::string>& get_written_paths() const { return written_paths_; }
    const std::vector<std::exception_ptr>& get_errors() const { return errors_; }

private:
    /// Calls `write`. If `write` throws, records the exception and returns false.
    bool attempt_output(const std::function<void()>& write);

    /// Unless `file` is null, calls `write` and commits the file.
    void commit_output(std::unique_ptr<AtomicFile>& file, OverwritePolicy overwrite_policy,
                       const std::function<void()>& write);

    /// Calls `write` like `attempt_output`. After a failure, recovers the encoded frames and closes the video.
    void attempt_video_output(const std::function<void()>& write);
    Frame build_frame(const Simulation& simulation, double interpolation_delay = 0);

    const Options& options_;
    std::optional<DumpDirectory> dump_directory_; ///< Declared first, because it may contain the other outputs.
    OffscreenRenderer renderer_;
    FrameBuilder frame_builder_;
    std::unique_ptr<AtomicFile> stats_file_;
    std::unique_ptr<AtomicFile> png_file_;
    std::unique_ptr<AtomicFile> text_file_;
    std::unique_ptr<AtomicFile> save_file_;
    std::unique_ptr<VideoWriter> video_writer_;
    std::unique_ptr<Recorder> recorder_;
    bool is_tracing_;
    std::vector<std::string> written_paths_;
    std::vector<std::exception_ptr> errors_;
};

} // namespace motes
