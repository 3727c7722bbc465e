#pragma once

#include "base/subprocess.hpp"
#include "gui/job_queue.hpp"

namespace motes {

/// A non-blocking native file dialog, run through zenity or kdialog.
class FileDialog {
public:
    struct Request {
        std::string title;
        Path initial_path;
        std::string patterns; ///< Space-separated globs, such as "*.a *.b".
        bool is_save_dialog = false;
    };

    /// Throws if neither program is installed.
    explicit FileDialog(const Request& request);
    ~FileDialog();

    bool is_closed() const { return is_ready(result_); }

    /// Returns the selected path, or an empty path if the user canceled. Throws if the dialog program failed.
    Path take_result() { return result_.get(); }

private:
    std::unique_ptr<Process> process_;
    std::future<Path> result_;
};

} // namespace motes
