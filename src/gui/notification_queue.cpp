#include "gui/notification_queue.hpp"

#include "base/diagnostics.hpp"
#include "base/error.hpp"
#include "gui/window.hpp"

namespace motes {
namespace {

constexpr double info_timeout_seconds = 8;
constexpr double error_timeout_seconds = 30;
constexpr std::size_t max_visible_count = 4;

} // namespace

void NotificationQueue::post_notification(const Notification& notification) {
    print_diagnostic(notification.text);
    const std::scoped_lock lock(mutex_);
    std::erase_if(notifications_, [&](const Notification& existing) { return existing.text == notification.text; });
    if (notifications_.size() == max_visible_count) {
        notifications_.erase(notifications_.begin());
    }
    notifications_.push_back(notification);
    Window::wake_event_loop();
}

void NotificationQueue::run_and_report_errors(const std::function<void()>& function) {
    try {
        function();
    } catch (const std::exception& error) {
        post_notification({get_error_message(error), true});
    }
}

std::vector<Notification> NotificationQueue::get_active() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(notifications_, [](const Notification& notification) {
        return get_elapsed_seconds(notification.post_time) >
               (notification.is_error ? error_timeout_seconds : info_timeout_seconds);
    });
    return notifications_;
}

void NotificationQueue::dismiss_all() {
    const std::scoped_lock lock(mutex_);
    notifications_.clear();
    is_hint_visible = false;
}

} // namespace motes
