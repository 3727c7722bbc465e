#pragma once

#include "engines/lattice/stepper.hpp"

namespace motes::lattice {

/// The SIMD row loop, whose magnitudes are bit-identical to those of the per-cell kernels.
template <class Real> struct RowFunctions {
    /// Runs every pass of one tick on row `y`, and adds the row's ledger increments to `increments`.
    void (*advance_row)(std::span<const ChannelContext<Real>> channels, int y, LedgerValues& increments);

    template <Isa> static RowFunctions create();
};

/// Uses temporal blocking: one pass over memory computes all the ticks of a batch.
template <class Real> class CpuStepper final : public Stepper<Real> {
public:
    explicit CpuStepper(const CpuConfig& cpu) : cpu_(cpu) {}

    int get_batch_tick_count(const ChannelLayout& layout, std::size_t coupled_channel_count) const override;
    void run_batch(const TickBatch<Real>& batch, LedgerValues* increments) override;

private:
    CpuConfig cpu_;
    std::vector<LedgerValues> row_increments_; ///< Indexed by tick and row.
};

} // namespace motes::lattice
