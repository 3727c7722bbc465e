#pragma once

#include "gui/thread/tick_scheduler.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace motes {

/// Runs a workspace on a dedicated thread: commands and controls go in, and snapshots come out.
class SimulationThread {
public:
    using Command = std::function<void(Workspace&)>;

    /// An `after_seek` command waits for any seek in progress, so that it acts on the tick that the user requested.
    enum class CommandTiming : std::uint8_t { after_seek, during_seek };

    /// Both callbacks run on the simulation thread.
    struct Listener {
        std::function<void()> on_snapshot_ready;
        std::function<void(const std::string&)> on_error;
    };

    SimulationThread(Workspace workspace, RendererType renderer_type, Listener listener);

    /// Executes the commands that are still queued, then joins the thread.
    ~SimulationThread();

    /// Queues `command`. Commands run in FIFO order, between ticks. Exceptions are reported to `Listener::on_error`.
    void post_command(Command command, CommandTiming timing = CommandTiming::after_seek) {
        enqueue_command({std::move(command), timing});
    }

    /// Queues `function` as a command. The returned future holds its result or exception.
    template <class Function> auto submit_command(Function function, CommandTiming timing = CommandTiming::after_seek) {
        using Task = std::packaged_task<std::invoke_result_t<Function, Workspace&>(Workspace&)>;
        const auto task = std::make_shared<Task>(std::move(function));
        auto future = task->get_future();
        post_command([task](Workspace& workspace) { (*task)(workspace); }, timing);
        return future;
    }

    /// Queues a seek to `tick`. It replaces a seek that is last in the queue.
    void seek_to_tick(Tick tick);

    /// Cancels the seek in progress, ahead of any commands that are waiting for it.
    void cancel_seek();
    std::uint64_t get_posted_command_count() const { return posted_command_count_; }

    void set_controls(const Controls& controls);

    /// Applies `action` before every batch of ticks, until it is replaced or cleared.
    void set_repeating_action(const std::optional<Action>& action, std::uint64_t gesture_id = no_gesture);
    void step_one_tick() {
        post_command([this](Workspace&) { scheduler_.step_one_tick(); });
    }

    /// Starts `recording` with a frame of the current state. Passing nullopt stops the recording.
    void set_recording(const std::optional<RecordingRequest>& recording) {
        post_command([this, recording](Workspace&) { scheduler_.set_recording(recording); });
    }

    /// Returns the pending snapshot, if any. No new snapshot is built until the pending one has been taken.
    std::optional<Snapshot> take_snapshot();

private:
    struct QueuedCommand {
        Command command;
        CommandTiming timing;
        bool is_seek = false;
    };

    void enqueue_command(QueuedCommand queued);
    void run_loop();

    /// Blocks until there is work, then returns the next command if it can run now.
    std::optional<QueuedCommand> wait_for_work();
    bool is_seeking() const { return workspace_.get_timeline().get_pending_tick_count() > 0; }

    /// Reports any exception from `function` to the listener, and returns whether the simulation can continue.
    bool run_with_error_handling(const std::function<void()>& function);
    void publish_snapshot();

    // `mutex_` guards these members.
    std::mutex mutex_;
    std::condition_variable work_available_;
    std::deque<QueuedCommand> command_queue_;
    Controls requested_controls_;
    std::optional<Snapshot> snapshot_;
    bool is_stopping_ = false;

    // Only the calling thread accesses this member.
    std::uint64_t posted_command_count_ = 0;

    // Only the simulation thread accesses these members.
    Workspace workspace_;
    Listener listener_;
    Controls controls_;
    TickScheduler scheduler_;
    SnapshotBuilder snapshot_builder_;
    Clock::time_point last_snapshot_time_;
    std::optional<Clock::time_point> seek_start_time_;
    std::uint64_t completed_command_count_ = 0;
    bool is_snapshot_stale_ = true;
    bool is_interpolating_ = false; ///< The last snapshot had a nonzero interpolation delay.
    bool has_failed_ = false;       ///< A tick threw; ticking resumes after the next command.

    std::jthread thread_;
};

} // namespace motes
