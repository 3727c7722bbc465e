#include "gui/capture_manager.hpp"

#include "base/error.hpp"
#include "graphics/codecs/codecs.hpp"
#include "render/offscreen.hpp"
#include "video/recorder.hpp"

#include <cstdlib>
#include <system_error>

namespace motes {
namespace {

constexpr int min_side_pixels = 64;

Path get_default_directory() {
    const char* home_variable = std::getenv("HOME");
    const Path home = home_variable == nullptr ? "." : home_variable;
    Path videos = home / "Videos";
    try {
        // xdg-user-dir prints the home directory if the user has no videos directory.
        const auto [exit_status, output, errors] = Process({"xdg-user-dir", "VIDEOS"}).wait_for_exit();
        if (const Path xdg_videos = output.substr(0, output.find('\n'));
            exit_status == 0 && xdg_videos.is_absolute() && xdg_videos != home) {
            videos = xdg_videos;
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): xdg-user-dir is optional.
    }
    return videos / "Motes";
}

/// The GUI thread must not create an offscreen context, so creation is deferred to the first frame.
RenderFunction make_lazy_renderer() {
    return [render = RenderFunction()](const Frame& frame) mutable {
        if (!render) {
            render = create_offscreen_renderer().render_frame;
        }
        return render(frame);
    };
}

} // namespace

class CaptureManager::Recording {
public:
    Recording(const Path& path, const VideoSettings& settings)
        : settings_(settings), writer_(path, settings),
          recorder_(std::make_unique<Recorder>(writer_, make_lazy_renderer())) {}

    Size get_size() const { return settings_.size; }
    double get_duration_seconds() const { return static_cast<double>(frame_count_) / settings_.fps; }
    bool has_failed() const { return has_failed_; }

    void add_frame(Frame frame) {
        try {
            recorder_->add_frame(std::move(frame));
            ++frame_count_;
        } catch (const std::exception&) {
            has_failed_ = true; // `finish` rethrows the same error, which is reported then.
        }
    }

    Path finish() {
        try {
            std::exchange(recorder_, nullptr)->drain_queue();
            writer_.finish_encoding();
            return writer_.commit(OverwritePolicy::keep_existing);
        } catch (const std::exception& error) {
            throw std::runtime_error(get_error_message(error) + writer_.recover_partial_video());
        }
    }

private:
    VideoSettings settings_;
    VideoWriter writer_;
    std::unique_ptr<Recorder> recorder_;
    std::atomic<int> frame_count_ = 0;
    std::atomic<bool> has_failed_ = false;
};

ViewRequest CaptureManager::get_view_request() const {
    ViewRequest result = viewport_.get_request();
    const Rect& bounds = viewport_.geometry.bounds;
    const CaptureSize capture_size = preferences_.get_capture_size();
    // The content size is the view size without the letterbox bars around a world of another aspect ratio.
    const double scale = Projection(bounds, {.zoom = std::max(1.0, result.camera.zoom)}, result.size).get_scale();
    const Vec2 content_size = viewport_.geometry.is_unbounded ? result.size.to_vec2() : bounds.get_size() * scale;
    const auto fit_even_side = [](double side, double content_side) {
        return std::clamp(static_cast<int>(std::min(side, content_side + 0.5)) / 2 * 2, min_side_pixels,
                          max_image_side);
    };
    result.size = {fit_even_side(result.size.width, content_size.x), fit_even_side(result.size.height, content_size.y)};
    result.size = capture_size.size.width > 0 ? capture_size.size : result.size;
    result.size = is_recording() ? recording_->get_size() : result.size;
    if (capture_size.should_crop && !viewport_.geometry.get_ground_height) {
        result.camera.zoom *=
            result.size.height / bounds.get_size().y / Projection(bounds, {}, result.size).get_scale();
    }
    return result;
}

void CaptureManager::start_video() {
    client_.send_controls(); // The first frame needs the current camera.
    const VideoSettings settings = preferences_.get_video_settings(get_view_request().size);
    recording_ = std::make_shared<Recording>(make_output_path(preferences_.get_video_extension()), settings);
    client_.get_thread().set_recording(
        RecordingRequest{settings.fps, settings.size,
                         [recording = recording_](Frame frame) { recording->add_frame(std::move(frame)); }});
}

void CaptureManager::stop_video() {
    if (!is_recording()) {
        return;
    }
    client_.get_thread().set_recording(std::nullopt);
    const std::shared_future<void> last_frame_added =
        client_.get_thread().submit_command([](Workspace&) {}, SimulationThread::CommandTiming::during_seek);
    jobs_.start_job([=, recording = std::exchange(recording_, nullptr)](JobQueue::Progress&) {
        last_frame_added.wait();
        return recording->finish();
    });
}

void CaptureManager::export_video(TickRange range, double ticks_per_second) {
    if (range.from == range.to) {
        throw InputError(format_text(
            "there is nothing to export: the range from tick {} to tick {} is empty; run the simulation first",
            range.from, range.to));
    }
    const ViewRequest request = get_view_request();
    const VideoSettings settings = preferences_.get_video_settings(request.size);
    jobs_.start_job([=, path = make_output_path(preferences_.get_video_extension()),
                     replay = RangeReplay(client_.get_thread(), range)](JobQueue::Progress& progress) {
        Recording recording(path, settings);
        Simulation simulation = replay.create_simulation(progress);
        FrameBuilder frame_builder;
        const auto capture_frame = [&](double interpolation_delay) {
            recording.add_frame(frame_builder.build_frame(
                simulation, {request.view, request.camera, request.size, interpolation_delay}));
            progress.is_canceled = progress.is_canceled || recording.has_failed();
        };
        capture_frame(0);
        const bool is_complete = replay.create_batch_runner(simulation, progress)
                                     .record_frames(ticks_per_second / settings.fps, capture_frame);
        return is_complete || recording.has_failed() ? recording.finish() : Path();
    });
}

void CaptureManager::save_screenshot() {
    const ViewRequest request = get_view_request();
    const Path path = make_output_path(".png");
    const std::shared_future<Frame> frame = client_.get_thread().submit_command(
        [=](Workspace& workspace) { return build_single_frame(workspace.get_simulation(), request); });
    jobs_.start_job([=](JobQueue::Progress&) {
        return write_file(path, encode_png(DecodedImage(create_offscreen_renderer().render_frame(frame.get()))),
                          OverwritePolicy::keep_existing);
    });
}

void CaptureManager::save_text(const std::string& extension, const std::string& text) {
    jobs_.start_job([text, path = make_output_path(extension)](JobQueue::Progress&) {
        return write_file(path, text, OverwritePolicy::keep_existing);
    });
}

void CaptureManager::stop_failed_recording() {
    if (is_recording() && recording_->has_failed()) {
        stop_video();
    }
}

double CaptureManager::get_recorded_seconds() const {
    return is_recording() ? recording_->get_duration_seconds() : 0;
}

Path CaptureManager::make_output_path(const std::string& extension) {
    directory_ = std::filesystem::absolute(directory_.empty() ? get_default_directory() : directory_);
    with_error_context("--captures", [&] { create_directory_tree(directory_); });
    return directory_ / (append_timestamp(client_.get_snapshot().scene_name) + extension);
}

} // namespace motes
