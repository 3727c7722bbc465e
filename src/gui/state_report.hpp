#pragma once

#include "gui/panels/widgets.hpp"
#include "gui/playback.hpp"
#include "gui/viewport.hpp"

#include <fstream>
#include <malloc.h>

namespace motes {

/// If MOTES_STATE_REPORT names a file, atomically rewrites it after each frame for tests/e2e/driver.py. Each line has a
/// name, a tab and numbers: a state variable, or the rectangle that `widgets::record_widget` appended.
class StateReport {
public:
    StateReport() { ImGui::GetIO().UserData = path_ == nullptr ? nullptr : &widget_lines_; }

    /// The driver taps the unbound Pause key after its input, to detect when that input has been processed.
    void count_barrier(const SDL_Event& event) {
        if (event.type == SDL_KEYUP && event.key.keysym.sym == SDLK_PAUSE) {
            ++barrier_count_;
            idle_frame_count_ = 0;
        }
    }

    void write_report(const SimulationClient& client, Playback& playback, const ViewArea& area) {
        if (path_ == nullptr || !client.has_snapshot()) {
            return;
        }
        const Snapshot& snapshot = client.get_snapshot();
        const bool is_idle = !client.has_pending_commands() && snapshot.pending_tick_count == 0;
        idle_frame_count_ = is_idle ? idle_frame_count_ + 1 : 0;
        const auto heap = mallinfo2();
        const std::string temporary_path = std::string(path_) + ".part";
        std::ofstream(temporary_path) << format_text(
            "barriers\t{}\nidle_frames\t{}\ntick\t{}\npaused\t{:d}\nheap_bytes\t{}\nview\t{} 0 {} {}\n{}",
            barrier_count_, idle_frame_count_, snapshot.tick, playback.get_state().is_paused,
            heap.uordblks + heap.hblkhd, area.left, area.left + area.size.width, area.size.height,
            std::exchange(widget_lines_, {}));
        std::filesystem::rename(temporary_path, path_);
    }

private:
    const char* path_ = std::getenv("MOTES_STATE_REPORT");
    std::string widget_lines_;
    std::uint64_t barrier_count_ = 0;
    std::uint64_t idle_frame_count_ = 0; ///< Consecutive frames since the last barrier with no pending command or seek.
};

} // namespace motes
