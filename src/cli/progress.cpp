#include "cli/progress.hpp"

#include "base/format.hpp"

#include <cstdio>
#include <unistd.h>

namespace motes {
namespace {

constexpr int bar_width = 30;
constexpr double refresh_seconds = 0.1;
constexpr const char* erase_line_sequence = "\r\x1b[K";

} // namespace

ProgressBar::ProgressBar(Tick total_tick_count)
    : total_tick_count_(total_tick_count), is_visible_(total_tick_count > 0 && isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
    if (is_visible_) {
        std::fputs(erase_line_sequence, stderr);
    }
}

void ProgressBar::update_progress(Tick completed_tick_count) {
    if (!is_visible_ || completed_tick_count == 0 ||
        (get_elapsed_seconds(last_update_time_) < refresh_seconds && completed_tick_count < total_tick_count_)) {
        return;
    }
    last_update_time_ = Clock::now();
    const double fraction = static_cast<double>(completed_tick_count) / static_cast<double>(total_tick_count_);
    const std::string filled(static_cast<std::size_t>(fraction * bar_width), '#');
    const std::string line = format_text("{}[{:-<{}}] {:3.0f}%  tick {} of {}, {:.0f} s left", erase_line_sequence,
                                         filled, bar_width, 100 * fraction, completed_tick_count, total_tick_count_,
                                         get_elapsed_seconds(start_time_) * (1 - fraction) / fraction);
    std::fputs(line.c_str(), stderr);
}

} // namespace motes
