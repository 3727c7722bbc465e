#pragma once

#include "engines/lattice/ledger.hpp"
#include "kernels/lattice/passes.hpp"

namespace motes::lattice {

/// Consecutive ticks that a stepper runs together.
template <class Real> struct TickBatch {
    std::vector<ChannelContext<Real>> contexts; ///< Indexed by tick and channel.
    std::size_t channel_count;
    /// The channels that must be processed together: all of them if a material moves light between them, or else 1.
    std::size_t coupled_channel_count;

    int get_tick_count() const { return static_cast<int>(contexts.size() / channel_count); }
    std::span<const ChannelContext<Real>> get_channels(int tick) const {
        return std::span(contexts).subspan(tick * channel_count, channel_count);
    }
};

template <class Real> class Stepper {
public:
    virtual ~Stepper() = default;

    /// Returns the best length of a batch, if `coupled_channel_count` channels must be processed together.
    virtual int get_batch_tick_count(const ChannelLayout& /*layout*/, std::size_t /*coupled_channel_count*/) const {
        return max_batch_tick_count;
    }

    /// Writes each tick's ledger increments to `increments`, which is device memory.
    virtual void run_batch(const TickBatch<Real>& batch, LedgerValues* increments) = 0;
};

} // namespace motes::lattice
