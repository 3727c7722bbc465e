#include "gui/display_connection.hpp"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>

namespace motes {
namespace {

// Xlib's error handler takes no context argument, so these flags are global.
std::atomic<bool> is_lost = false;
std::atomic<bool> should_exit = false;

int handle_io_error(void* /*display*/) {
    if (should_exit) {
        std::_Exit(EXIT_SUCCESS);
    }
    is_lost = true;
    throw DisplayLost(); // NOLINT(bugprone-std-exception-baseclass): see its declaration.
}

} // namespace

void watch_display_connection() {
    if (void* xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD)) {
        using Handler = int (*)(void*);
        reinterpret_cast<Handler (*)(Handler)>(dlsym(xlib, "XSetIOErrorHandler"))(handle_io_error);
    }
}

void call_if_display_is_connected(const std::function<void()>& function) {
    // DisplayLost leaves SDL's internal mutex locked, so no second thread may block on that mutex.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    try {
        if (!is_lost) {
            function();
        }
    } catch (const DisplayLost&) { // NOLINT(bugprone-empty-catch): the GUI thread gets the same error.
    }
}

void exit_if_display_is_lost() {
    should_exit = true;
}

} // namespace motes
