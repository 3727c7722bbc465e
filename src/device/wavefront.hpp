#pragma once

#include "device/cpu.hpp"
#include "kernels/math/arithmetic.hpp"

namespace motes {

struct WavefrontSchedule {
    int row_count;
    int step_count;
    int band_count; ///< Bands run in parallel. With several steps, each needs at least 2 * `step_count` rows.
};

/// Calls `run_step(step, row)` for every step of every row, after the previous step of that row and of both adjacent
/// rows. The first and last rows are adjacent.
///
/// Each band runs its steps as a wavefront, so that a row stays in the cache for all of them. Each step skips one more
/// row at both ends of the band, and a second pass completes those triangles.
template <class Function>
void run_wavefront(const CpuConfig& cpu, WavefrontSchedule schedule, const Function& run_step) {
    const auto get_first_row = [&](int band) { return band * schedule.row_count / schedule.band_count; };
    cpu.parallel_for(schedule.band_count, [&](int band) {
        for (int front = get_first_row(band); front < get_first_row(band + 1); ++front) {
            for (int step = 0; step < schedule.step_count && front - step >= get_first_row(band) + step; ++step) {
                run_step(step, front - step);
            }
        }
    });
    cpu.parallel_for(schedule.step_count > 1 ? schedule.band_count : 0, [&](int band) {
        for (int front = 0; front < 2 * schedule.step_count - 2; ++front) {
            for (int step = front / 2 + 1; step < schedule.step_count; ++step) {
                run_step(step, wrap_index(get_first_row(band) + front - step, schedule.row_count));
            }
        }
    });
}

} // namespace motes
