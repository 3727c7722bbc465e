#pragma once

#include "graphics/frame.hpp"
#include "video/video_writer.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

namespace motes {

/// Renders and encodes frames on a worker thread while the simulation continues. No frame is dropped.
class Recorder {
public:
    Recorder(VideoWriter& writer, RenderFunction render_frame);

    /// Blocks while the queue is full. Rethrows any exception from the worker thread.
    void add_frame(Frame frame);

    /// Blocks until the writer has received every frame. Rethrows any exception from the worker thread.
    void drain_queue();

private:
    /// Returns when a stop has been requested and the queue is empty.
    void encode_frames(const std::stop_token& stop_token);

    VideoWriter& writer_;
    RenderFunction render_frame_;
    std::mutex mutex_;
    std::condition_variable_any queue_changed_;
    std::deque<Frame> queue_;
    std::exception_ptr error_;
    std::jthread thread_;
};

} // namespace motes
