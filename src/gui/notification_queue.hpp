#pragma once

#include "simulation/pacing.hpp"

#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace motes {

struct Notification {
    std::string text;
    bool is_error = false;
    Clock::time_point post_time = Clock::now();
};

/// A thread-safe queue of messages for the user. Messages also go to standard error, which outlives the window.
class NotificationQueue {
public:
    void post_notification(const Notification& notification);

    /// Calls `function`, and posts any std::exception that it throws as an error.
    void run_and_report_errors(const std::function<void()>& function);

    /// Returns the unexpired notifications, oldest first.
    std::vector<Notification> get_active();
    void dismiss_all();

    /// If true, the scene's hint is shown while there is no notification. Only the GUI thread accesses this member.
    bool is_hint_visible = true;

private:
    std::mutex mutex_;
    std::vector<Notification> notifications_;
};

} // namespace motes
