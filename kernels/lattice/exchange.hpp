#pragma once

// Materials couple the channels of a cell: light that one channel loses can be emitted into others.

#include "kernels/lattice/optics.hpp"

namespace motes::lattice {

/// Adds the emission of `material_id` to `interactions.outgoing` and to the ledger, in the lanes of `cells` where
/// `mask` is true. Returns the magnitude that the material detects.
template <class Cells, class Real, class V = Cells::Value>
MOTES_HOST_DEVICE V exchange_channels(const Cells& cells, const InteractionView<Real>& interactions, int material_id,
                                      auto mask, const auto& add_term) {
    const auto get_masked = [&](auto value) { return mask ? value - V{} : V{}; };
    const auto get_incoming = [&](int channel) {
        return get_masked(cells.load(interactions.incoming + channel * interactions.cell_count));
    };
    const auto add_outgoing = [&](int channel, V magnitude) {
        Real* plane = interactions.outgoing + channel * interactions.cell_count;
        cells.store(plane, cells.load(plane) + magnitude);
    };
    const auto* coefficient_table = interactions.coefficient_table + material_id * interactions.channel_count;
    V detected_total{};
    V interacting_total{};
    for (int channel = 0; channel < interactions.channel_count; ++channel) {
        if (coefficient_table[channel].is_detected) {
            detected_total += get_incoming(channel);
            interacting_total += get_incoming(channel) * coefficient_table[channel].interaction_fraction;
        }
    }
    const Reaction<Real>& reaction = interactions.reactions[material_id];
    const Reaction<V> masked_reaction{get_masked(reaction.emission_gain), get_masked(reaction.capacity),
                                      get_masked(reaction.regrowth_rate), get_masked(reaction.threshold),
                                      get_masked(reaction.source_magnitude)};
    const V old_stock = cells.load(interactions.stock);
    V stock = old_stock;
    const EmissionResult<V> emission = compute_emission(detected_total, interacting_total, masked_reaction, stock);
    cells.store(interactions.stock, mask ? stock : old_stock);
    const V cap_scale = emission.uncapped > 0 ? emission.emitted / emission.uncapped : V{};
    for (int channel = 0; channel < interactions.channel_count; ++channel) {
        const ChannelCoefficients<Real>& coefficients = coefficient_table[channel];
        if (coefficients.interaction_fraction > 0 && reaction.emission_gain > 0) {
            const V interacting = get_incoming(channel) * coefficients.interaction_fraction;
            const V fraction = interacting_total > 0 ? interacting / interacting_total : V{};
            const V magnitude = emission.recycled * cap_scale * fraction / static_cast<Real>(coefficients.output_count);
            for (int index = 0; index < coefficients.output_count; ++index) {
                add_outgoing(coefficients.output_base + coefficient_table[index].output_offset, magnitude);
            }
        }
        if (coefficients.source_fraction > 0) {
            add_outgoing(channel, emission.ledger_terms[injected] * cap_scale * coefficients.source_fraction);
        }
    }
    add_term(injected, emission.ledger_terms[injected]);
    add_term(released, emission.ledger_terms[released]);
    add_term(absorbed, emission.ledger_terms[absorbed]);
    return detected_total;
}

} // namespace motes::lattice
