#pragma once

// The passes of a tick, written once for a cell and for a SIMD vector of cells. No pass reads another cell's light, so
// cells are updated in place and in any order. A pass reports to the ledger by calling `add_term(index, value)`.

#include "kernels/lattice/exchange.hpp"

#include <span>

namespace motes::lattice {

/// One cell of one channel. `VectorCells` in simd_row.hpp has the same members for a SIMD vector of adjacent cells.
template <class Real> struct ScalarCells {
    using Value = Real;
    static constexpr int lane_count = 1;

    CellDistribution<Real> distribution;
    int x;
    int y;
    int index; ///< Of the first lane, in the planes of MaterialGridView.

    MOTES_HOST_DEVICE Real load(const Real* plane) const { return plane[index]; }
    MOTES_HOST_DEVICE void store(Real* plane, Real value) const { plane[index] = value; }
    MOTES_HOST_DEVICE bool is_any_nonzero(const std::uint8_t* plane) const { return plane[index] != 0; }
    MOTES_HOST_DEVICE int get_lane_indices() const { return 0; }
    MOTES_HOST_DEVICE CellDistribution<Real> get_lane_distribution(int /*lane*/) const { return distribution; }

    /// Calls `visitor(material_id, lane_mask)` for each material other than vacuum.
    MOTES_HOST_DEVICE void for_each_material(const MaterialGridView& materials, const auto& visitor) const {
        if (const int material_id = materials.material_ids[index]; material_id != 0) {
            visitor(material_id, true);
        }
    }
};

MOTES_HOST_DEVICE bool is_at_open_edge(const MaterialGridView& materials, int x, int y, int lane_count) {
    return materials.edges == Edges::open &&
           (x == 0 || x + lane_count >= materials.width || y == 0 || y == materials.height - 1);
}

/// The materials of `Cells` for one channel. A flag is set if it holds in any lane.
template <class V> struct CellMaterials {
    V interaction_fraction{};
    Reaction<V> reaction{};
    bool needs_cell_total = false;
    bool is_magnet = false;
    bool has_optics = false;
};

template <class Cells, class Real, class V = Cells::Value>
MOTES_HOST_DEVICE CellMaterials<V> load_materials(const Cells& cells, const ChannelContext<Real>& context) {
    CellMaterials<V> result;
    cells.for_each_material(context.materials, [&](int material_id, auto mask) {
        const MaterialTraits& traits = context.materials.traits[material_id];
        const Reaction<Real>& reaction = context.interactions.reactions[material_id];
        const auto set_masked = [&](V& values, Real value) { values = mask ? value - V{} : values; };
        set_masked(result.interaction_fraction, context.get_coefficients(material_id).interaction_fraction);
        set_masked(result.reaction.emission_gain, reaction.emission_gain);
        set_masked(result.reaction.capacity, reaction.capacity);
        set_masked(result.reaction.regrowth_rate, reaction.regrowth_rate);
        set_masked(result.reaction.threshold, reaction.threshold);
        set_masked(result.reaction.source_magnitude, reaction.source_magnitude);
        result.needs_cell_total = result.needs_cell_total || traits.needs_cell_total;
        result.is_magnet = result.is_magnet || traits.is_magnet;
        result.has_optics = result.has_optics || traits.is_laser ||
                            (traits.is_glass && cells.is_any_nonzero(context.materials.refracting_steps));
    });
    return result;
}

/// Refracts one channel, and stores its total in `interactions.incoming`.
struct GatherPass {
    static constexpr const char* name = "lattice.gather";
    static constexpr int ledger_value_count = 0;

    template <class Cells, class Real>
    MOTES_HOST_DEVICE static void process_cells(const Cells& cells, const ChannelContext<Real>& context,
                                                const auto& /*add_term*/) {
        const auto& [light, materials, interactions, rates] = context;
        if (cells.is_any_nonzero(materials.refracting_steps)) {
            for (int lane = 0; lane < Cells::lane_count; ++lane) {
                if (materials.refracting_steps[cells.index + lane] != 0) {
                    apply_refraction(cells.get_lane_distribution(lane), context, cells.x + lane, cells.y);
                }
            }
        }
        if (load_materials(cells, context).needs_cell_total) {
            const std::size_t offset = light.channel * interactions.cell_count;
            cells.store(interactions.incoming + offset, sum_magnitudes(cells.distribution));
            cells.store(interactions.outgoing + offset, typename Cells::Value{});
        }
    }
};

/// Computes the emission into every channel from the totals of GatherPass.
struct ExchangePass {
    static constexpr const char* name = "lattice.exchange";
    static constexpr int ledger_value_count = lattice::ledger_value_count;

    template <class Cells, class Real>
    MOTES_HOST_DEVICE static void process_cells(const Cells& cells, const ChannelContext<Real>& context,
                                                const auto& add_term) {
        cells.for_each_material(context.materials, [&](int material_id, auto mask) {
            if (const MaterialTraits& traits = context.materials.traits[material_id]; traits.needs_cell_total) {
                const auto detected_total = exchange_channels(cells, context.interactions, material_id, mask, add_term);
                if (traits.detector_id != 0) {
                    add_term(term_count + traits.detector_id - 1, detected_total);
                }
            }
        });
    }
};

/// Applies diffusion, material interaction and fading to one channel, then magnets, lasers, mirrors and open edges. The
/// caller applies a periodic boundary afterward, because that writes outside the cell.
struct CollidePass {
    static constexpr const char* name = "lattice.collide";
    static constexpr int ledger_value_count = term_count;

    template <class Cells, class Real, class V = Cells::Value>
    MOTES_HOST_DEVICE static void process_cells(const Cells& cells, const ChannelContext<Real>& context,
                                                const auto& add_term) {
        const auto& [light, materials, interactions, rates] = context;
        const CellMaterials<V> material = load_materials(cells, context);
        const V fraction = material.interaction_fraction;
        LedgerTerms<V> terms{};
        if (!material.needs_cell_total) {
            terms = collide_in_vacuum(cells.distribution, rates);
        } else if (interactions.uses_exchange_pass()) {
            const std::size_t offset = light.channel * interactions.cell_count;
            collide_in_material(cells.distribution, rates, cells.load(interactions.incoming + offset), fraction,
                                cells.load(interactions.outgoing + offset), terms);
        } else {
            // A single channel needs no exchange pass, so emission and collision are computed together.
            V stock = cells.load(interactions.stock);
            const V cell_total = sum_magnitudes(cells.distribution);
            const auto emission = compute_emission(cell_total, cell_total * fraction, material.reaction, stock);
            terms = emission.ledger_terms;
            collide_in_material(cells.distribution, rates, cell_total, fraction, emission.emitted, terms);
            cells.store(interactions.stock, stock);
        }
        if (material.is_magnet) {
            cells.for_each_material(materials, [&](int material_id, auto mask) {
                const std::int64_t rate = context.get_coefficients(material_id).rotation_rate;
                rotate_directions(cells.distribution, count_steps_on_tick(rate, context.light.phase), mask);
            });
        }
        if (material.has_optics || cells.is_any_nonzero(materials.blocked_steps)) {
            apply_lane_optics(cells, context, terms);
        }
        if (is_at_open_edge(materials, cells.x, cells.y, Cells::lane_count)) {
            apply_open_boundary(cells.distribution, light, cells.get_lane_indices() + cells.x, cells.y, terms);
        }
        MOTES_UNROLL_ON_GPU
        for (int term = 0; term < term_count; ++term) {
            add_term(term, terms[term]);
        }
    }

private:
    template <class Cells, class Real, class V>
    MOTES_HOST_DEVICE static void apply_lane_optics(const Cells& cells, const ChannelContext<Real>& context,
                                                    LedgerTerms<V>& terms) {
        for (int lane = 0; lane < Cells::lane_count; ++lane) {
            if (needs_optics(context.materials, cells.index + lane)) {
                const LedgerTerms<Real> lane_terms =
                    apply_optics(cells.get_lane_distribution(lane), context, cells.x + lane, cells.y);
                const auto mask = cells.get_lane_indices() == lane;
                terms[total] = mask ? lane_terms[total] - V{} : terms[total];
                terms[injected] += mask ? lane_terms[injected] - V{} : V{};
                terms[absorbed] += mask ? lane_terms[absorbed] - V{} : V{};
            }
        }
    }
};

/// Calls `run_pass(pass, context)` for each pass of one tick, in order. Streaming follows, and moves no data.
template <class Real> void for_each_pass(std::span<const ChannelContext<Real>> channels, const auto& run_pass) {
    if (channels.front().interactions.uses_exchange_pass()) {
        for (const ChannelContext<Real>& context : channels) {
            run_pass(GatherPass{}, context);
        }
        run_pass(ExchangePass{}, channels.front());
    }
    for (const ChannelContext<Real>& context : channels) {
        run_pass(CollidePass{}, context);
    }
}

/// Runs `Pass` for one cell, as a function object of SumCellsKernel.
template <class Pass, class Real> struct CellPass : Pass {
    using Value = Real;

    ChannelContext<Real> context;

    MOTES_HOST_DEVICE void operator()(int x, int y, const auto& add_term) const {
        const ScalarCells<Real> cells{{context.light, x, y}, x, y, context.materials.get_index(x, y)};
        Pass::process_cells(cells, context, add_term);
        if (std::is_same_v<Pass, CollidePass> && context.materials.edges == Edges::wrap &&
            (x == 0 || x == context.light.width - 1)) {
            apply_periodic_boundary(cells.distribution, context.light, x);
        }
    }
};

} // namespace motes::lattice
