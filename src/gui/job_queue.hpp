#pragma once

#include "base/error.hpp"
#include "base/files.hpp"
#include "gui/notification_queue.hpp"

#include <atomic>
#include <future>
#include <list>

namespace motes {

template <class T> bool is_ready(const std::future<T>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Runs jobs that write files, each on its own thread. The destructor waits for all jobs.
class JobQueue {
public:
    struct Progress {
        std::atomic<double> fraction = -1; ///< Negative if the job reports no progress and cannot be canceled.
        std::atomic<bool> is_canceled = false;
    };

    explicit JobQueue(NotificationQueue& notifications) : notifications_(notifications) {}

    /// `function` returns the path of the written file, or an empty path if there is no file to report.
    void start_job(std::function<Path(Progress&)> function) {
        Job& job = jobs_.emplace_back();
        job.future = std::async(std::launch::async, [this, &progress = job.progress, function = std::move(function)] {
            notifications_.run_and_report_errors([&] {
                if (const Path output_path = function(progress); !output_path.empty()) {
                    notifications_.post_notification({"Saved " + escape_control_characters(output_path.string())});
                } else if (progress.is_canceled) {
                    notifications_.post_notification({"Cancelled"});
                }
            });
        });
    }

    void remove_finished_jobs() {
        jobs_.remove_if([](const Job& job) { return is_ready(job.future); });
    }
    void wait_for_all() { jobs_.clear(); }
    bool is_busy() const { return !jobs_.empty(); }

    /// Returns the progress of the oldest uncanceled job that reports progress, or null.
    Progress* get_progress() {
        const auto it = std::ranges::find_if(
            jobs_, [](const Job& job) { return job.progress.fraction >= 0 && !job.progress.is_canceled; });
        return it == jobs_.end() ? nullptr : &it->progress;
    }

private:
    struct Job {
        Progress progress;
        std::future<void> future;
    };

    NotificationQueue& notifications_;
    std::list<Job> jobs_;
};

} // namespace motes
