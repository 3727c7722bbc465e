#include "engines/lattice/cpu_stepper.hpp"

#include "device/wavefront.hpp"

#include <algorithm>

namespace motes::lattice {
namespace {

/// Cache budget per core. A batch has a working set of about one row per tick, which should fit in this budget.
constexpr std::size_t cache_bytes = std::size_t{8} << 20U;

/// Below this number of magnitudes per band, waking another thread costs more than it saves.
constexpr std::size_t min_values_per_band = std::size_t{1} << 17U;

/// With more bands than threads, one delayed thread does not stall the batch.
constexpr int bands_per_thread = 2;

/// A batch with fewer ticks is memory-bound, so it may use twice `cache_bytes` to reach this count.
constexpr int min_efficient_tick_count = 6;

} // namespace

template <class Real>
int CpuStepper<Real>::get_batch_tick_count(const ChannelLayout& layout, std::size_t coupled_channel_count) const {
    const std::size_t row_bytes = sizeof(Real) * layout.pitch * layout.direction_count * coupled_channel_count;
    const int cached_tick_count =
        std::max(static_cast<int>(cache_bytes / row_bytes),
                 std::min(static_cast<int>(2 * cache_bytes / row_bytes), min_efficient_tick_count));
    return std::clamp(std::min(cached_tick_count, layout.height / (2 * cpu_.thread_count)), 1, max_batch_tick_count);
}

template <class Real> void CpuStepper<Real>::run_batch(const TickBatch<Real>& batch, LedgerValues* increments) {
    // Uncoupled channels are processed one at a time, so that more ticks fit in the cache.
    const std::size_t group_size = batch.coupled_channel_count;
    const ChannelLayout& layout = batch.contexts.front().light;
    const int tick_count = batch.get_tick_count();
    const std::size_t value_count = tick_count * group_size * layout.get_ring_size() * layout.direction_count;
    const int max_band_count = std::min(cpu_.thread_count == 1 ? 1 : cpu_.thread_count * bands_per_thread,
                                        static_cast<int>(value_count / min_values_per_band));
    const int band_count = std::max(1, std::min(max_band_count, layout.height / (2 * tick_count)));

    const auto advance_row = get_simd_functions<RowFunctions<Real>>(cpu_.isa).advance_row;
    row_increments_.assign(static_cast<std::size_t>(tick_count) * layout.height, {});
    for (std::size_t first = 0; first < batch.channel_count; first += group_size) {
        run_wavefront(cpu_, {layout.height, tick_count, band_count}, [&](int tick, int y) {
            advance_row(batch.get_channels(tick).subspan(first, group_size), y,
                        row_increments_[tick * layout.height + y]);
        });
    }
    for (int tick = 0; tick < tick_count; ++tick) {
        LedgerValues sums{};
        for (const LedgerValues& row : std::span(row_increments_).subspan(tick * layout.height, layout.height)) {
            std::ranges::transform(sums, row, sums.begin(), std::plus());
        }
        increments[tick] = sums;
    }
}

template class CpuStepper<float>;
template class CpuStepper<double>;

} // namespace motes::lattice
