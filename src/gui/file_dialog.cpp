#include "gui/file_dialog.hpp"

#include "base/format.hpp"

#include <cstdlib>
#include <system_error>

namespace motes {
namespace {

std::unique_ptr<Process> spawn_dialog(const FileDialog::Request& request) {
    std::vector<std::string> zenity{"zenity",
                                    "--file-selection",
                                    "--title=" + request.title,
                                    "--filename=" + request.initial_path.string(),
                                    "--file-filter=" + request.patterns,
                                    "--file-filter=*"};
    if (request.is_save_dialog) {
        zenity.insert(zenity.end(), {"--save", "--confirm-overwrite"});
    }
    const char* mode = request.is_save_dialog ? "--getsavefilename" : "--getopenfilename";
    const std::vector<std::string> kdialog{"kdialog",       "--title", request.title, mode, request.initial_path,
                                           request.patterns};
    const bool is_kde = std::getenv("KDE_FULL_SESSION") != nullptr;
    for (const std::vector<std::string>& command : {is_kde ? kdialog : zenity, is_kde ? zenity : kdialog}) {
        try {
            return std::make_unique<Process>(command);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the next program may be installed.
        }
    }
    throw std::runtime_error(
        "there is no file dialog; install zenity or kdialog. Ctrl+S, the gallery and dropping a file work without one");
}

Path wait_for_selection(Process& dialog) {
    constexpr double min_cancel_seconds = 0.4;
    const Clock::time_point start_time = Clock::now();
    const auto [exit_status, output, errors] = dialog.wait_for_exit();
    if (exit_status == 0) {
        return output.substr(0, output.rfind('\n'));
    }
    // Status 1 means Cancel, but GTK also uses it when it cannot start, and prints warnings in either case.
    const bool has_start_failed =
        !errors.empty() && (get_elapsed_seconds(start_time) < min_cancel_seconds || errors.contains("open display"));
    if (exit_status == 1 && !has_start_failed) {
        return {};
    }
    const std::string_view all_lines = std::string_view(errors).substr(0, errors.find_last_not_of('\n') + 1);
    throw std::runtime_error(format_text(
        "the file dialog failed with exit status {} ({}). Ctrl+S, the gallery and dropping a file work without it",
        exit_status, errors.empty() ? "no message" : all_lines.substr(all_lines.rfind('\n') + 1)));
}

} // namespace

FileDialog::FileDialog(const Request& request)
    : process_(spawn_dialog(request)),
      result_(std::async(std::launch::async, wait_for_selection, std::ref(*process_))) {}

FileDialog::~FileDialog() {
    if (result_.valid() && !is_ready(result_)) {
        process_->terminate();
    }
}

} // namespace motes
