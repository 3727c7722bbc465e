#pragma once

#include "engines/lattice/stepper.hpp"

namespace motes::lattice {

template <class Real> class GpuStepper final : public Stepper<Real> {
public:
    GpuStepper(Stream& stream, CellRect world) : reduction_(stream, world, max_batch_tick_count) {}

    void run_batch(const TickBatch<Real>& batch, LedgerValues* increments) override {
        for (int tick = 0; tick < batch.get_tick_count(); ++tick) {
            for_each_pass(batch.get_channels(tick), [&]<class Pass>(Pass pass, const ChannelContext<Real>& context) {
                reduction_.launch_function(context.light.get_cell_bounds(), CellPass<Pass, Real>{pass, context}, tick);
            });
        }
        reduction_.reduce_rows(batch.get_tick_count(), increments);
    }

private:
    CellReduction reduction_;
};

} // namespace motes::lattice
