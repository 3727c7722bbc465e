#include "video/recorder.hpp"

#include <utility>

namespace motes {
namespace {

constexpr std::size_t max_queue_size = 4;

} // namespace

Recorder::Recorder(VideoWriter& writer, RenderFunction render_frame)
    : writer_(writer), render_frame_(std::move(render_frame)),
      thread_([this](const std::stop_token& stop_token) { encode_frames(stop_token); }) {}

void Recorder::add_frame(Frame frame) {
    std::unique_lock lock(mutex_);
    queue_changed_.wait(lock, [&] { return queue_.size() < max_queue_size || error_; });
    if (error_) {
        std::rethrow_exception(error_);
    }
    queue_.push_back(std::move(frame));
    queue_changed_.notify_all();
}

void Recorder::drain_queue() {
    thread_ = {};
    if (error_) {
        std::rethrow_exception(error_);
    }
}

void Recorder::encode_frames(const std::stop_token& stop_token) {
    try {
        while (true) {
            std::unique_lock lock(mutex_);
            if (!queue_changed_.wait(lock, stop_token, [&] { return !queue_.empty(); })) {
                return;
            }
            const Frame frame = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            queue_changed_.notify_all();
            writer_.add_frame(render_frame_(frame));
        }
    } catch (const std::exception&) {
        const std::scoped_lock lock(mutex_);
        error_ = std::current_exception();
        queue_changed_.notify_all();
    }
}

} // namespace motes
