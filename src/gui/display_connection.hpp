#pragma once

// Xlib exits the process when it loses the X server, unless its error handler does not return.

#include <functional>

namespace motes {

/// Thrown by any SDL or OpenGL call after the X server disconnects. DisplayLost is not a std::exception, so that
/// ordinary error handlers do not catch it. No SDL or OpenGL call may follow.
struct DisplayLost {};

/// Makes Xlib throw DisplayLost. Does nothing under Wayland.
void watch_display_connection();

/// Calls `function` from a thread other than the GUI thread, and discards any DisplayLost that it throws.
void call_if_display_is_connected(const std::function<void()>& function);

/// Makes any later loss of the display exit the process with status 0. Call it only after all work is saved.
void exit_if_display_is_lost();

} // namespace motes
