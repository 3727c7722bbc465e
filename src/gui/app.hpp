#pragma once

#include "base/files.hpp"
#include "history/workspace.hpp"

namespace motes {

/// Output paths of the window. Either path may be empty.
struct WindowOutputPaths {
    Path capture_directory; ///< The destination of videos and screenshots.
    Path frame_log;         ///< The CSV file that receives one row per new frame.
};

/// Opens the window and returns when it is closed.
void run_window(const EngineList& engines, Workspace workspace, const WindowOutputPaths& output_paths);

} // namespace motes
