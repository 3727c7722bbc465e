#pragma once

// Isotropic kernels: angular diffusion (blur), material interaction and fading.

#include "kernels/lattice/channel.hpp"
#include "kernels/lattice/material.hpp"

namespace motes::lattice {

/// Smaller magnitudes become zero on every device, because subnormal floats are slow on many CPUs.
inline constexpr float flush_to_zero_threshold = 1e-20F;

/// Maximum emission of one cell per tick. The cap keeps magnitudes finite when the stock is unlimited.
inline constexpr float max_emission = 1e18F;

enum LedgerTerm : std::uint8_t { total, injected, released, absorbed, escaped, faded, term_count };

/// The increments of the ledger on one tick, and the total magnitude after that tick.
template <class V> using LedgerTerms = std::array<V, term_count>;

/// The ledger terms, followed by one reading per detector.
inline constexpr int ledger_value_count = term_count + max_detector_count;
using LedgerValues = std::array<double, ledger_value_count>;

template <class Real> struct TickRates {
    Real blur_rate;
    Real retained_fraction; ///< Fraction of the magnitude that remains after fading.
};

template <class V> struct DiffusionTotals {
    V before;
    V after;
};

/// Diffuses each magnitude to the adjacent directions, scales it by `retained_fraction` and adds `source`. Returns the
/// cell's total before and after.
template <class Distribution, class Real, class V>
MOTES_HOST_DEVICE DiffusionTotals<V> diffuse_directions(const Distribution& distribution, Real blur_rate,
                                                        V retained_fraction, V source) {
    const int last = distribution.size() - 1;
    const V first = distribution.get(0);
    V current = first;
    V flow_to_previous = (first - distribution.get(last)) * blur_rate;
    DiffusionTotals<V> sums{};
    const auto update_direction = [&](int direction, V next) {
        // The flux form is conservative: one direction gains exactly what its neighbor loses.
        const V flow_from_next = (next - current) * blur_rate;
        const V scaled = (current + (flow_from_next - flow_to_previous)) * retained_fraction + source;
        const V magnitude = scaled < flush_to_zero_threshold ? V{} : scaled;
        distribution.set(direction, magnitude);
        sums.before += current;
        sums.after += magnitude;
        flow_to_previous = flow_from_next;
        current = next;
    };
    if constexpr (Distribution::load_batch_size == 1) {
        MOTES_UNROLL(4)
        for (int direction = 0; direction < last; ++direction) {
            update_direction(direction, distribution.get(direction + 1));
        }
        update_direction(last, first);
    } else {
        for (int start = 0; start <= last; start += Distribution::load_batch_size) {
            std::array<V, Distribution::load_batch_size> next_values;
            MOTES_UNROLL_ON_GPU
            for (int index = 0; index < Distribution::load_batch_size; ++index) {
                next_values[index] = start + index < last ? distribution.get(start + index + 1) : first;
            }
            MOTES_UNROLL_ON_GPU
            for (int index = 0; index < Distribution::load_batch_size; ++index) {
                if (start + index <= last) {
                    update_direction(start + index, next_values[index]);
                }
            }
        }
    }
    return sums;
}

/// Fast path whose result is bit-identical to `collide_in_material` for vacuum.
template <class Distribution, class Real, class V = Distribution::Value>
MOTES_HOST_DEVICE LedgerTerms<V> collide_in_vacuum(const Distribution& distribution, TickRates<Real> rates) {
    // Constant arguments let the compiler remove the unused arithmetic. Adding -0 can be folded away; adding +0 cannot.
    if (rates.retained_fraction == 1) {
        return {diffuse_directions(distribution, rates.blur_rate, V{} + 1, -V{}).after, V{}, V{}, V{}, V{}, V{}};
    }
    const auto sums = diffuse_directions(distribution, rates.blur_rate, V{} + rates.retained_fraction, -V{});
    return {sums.after, V{}, V{}, V{}, V{}, sums.before * (1 - rates.retained_fraction)};
}

/// Emission of one material cell on one tick.
template <class V> struct EmissionResult {
    V recycled; ///< Emission caused by the light that interacted.
    V uncapped; ///< `recycled` plus `source_magnitude`, before the `max_emission` cap.
    V emitted;
    LedgerTerms<V> ledger_terms;
};

template <class V>
MOTES_HOST_DEVICE EmissionResult<V> compute_emission(V cell_total, V interacting_total, const Reaction<V>& reaction,
                                                     V& stock) {
    const V requested = interacting_total * reaction.emission_gain;
    const V reemitted = min(requested, interacting_total);

    stock = min(stock + reaction.regrowth_rate, reaction.capacity);
    const V surplus = cell_total < reaction.threshold ? V{} : min(requested - reemitted, stock);
    stock -= surplus;

    const V uncapped = reemitted + surplus + reaction.source_magnitude;
    const V emitted = min(uncapped, V{} + max_emission);
    LedgerTerms<V> ledger_terms{};
    ledger_terms[injected] = reaction.source_magnitude;
    ledger_terms[released] = surplus;
    ledger_terms[absorbed] = (interacting_total - reemitted) + (uncapped - emitted);
    return {reemitted + surplus, uncapped, emitted, ledger_terms};
}

/// Removes `interaction_fraction` of the light from a cell that holds `cell_total`, and adds `emitted`. Sets the ledger
/// terms `total` and `faded`.
template <class Distribution, class Real, class V>
MOTES_HOST_DEVICE void collide_in_material(const Distribution& distribution, TickRates<Real> rates, V cell_total,
                                           V interaction_fraction, V emitted, LedgerTerms<V>& ledger_terms) {
    const V transmitted_fraction = 1 - interaction_fraction;
    const V retained_fraction = transmitted_fraction * rates.retained_fraction;
    const V source = emitted * rates.retained_fraction / static_cast<Real>(distribution.size());
    ledger_terms[total] = diffuse_directions(distribution, rates.blur_rate, retained_fraction, source).after;
    ledger_terms[faded] =
        cell_total * (transmitted_fraction - retained_fraction) + emitted * (1 - rates.retained_fraction);
}

} // namespace motes::lattice
