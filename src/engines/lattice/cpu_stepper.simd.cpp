#include "engines/lattice/cpu_stepper.hpp"

#include "engines/lattice/parameters.hpp"
#include "engines/lattice/simd_row.hpp"

namespace motes::lattice {
namespace {

/// Sums along a row in an order that does not depend on the vector width.
template <class Real, int ValueCount> class RowSums {
public:
    void add_term(int term, std::ptrdiff_t x, Vector<Real> values) {
        Real* sums = &sums_[term][x & (column_count - 1)];
        simd::store(sums, simd::load<Vector<Real>>(sums) + values);
    }

    void add_to_ledger(LedgerValues& increments) {
        for (int term = 0; term < ValueCount; ++term) {
            MOTES_UNROLL(8)
            for (int half = column_count / 2; half > 0; half /= 2) {
                for (int column = 0; column < half; ++column) {
                    sums_[term][column] += sums_[term][column + half];
                }
            }
            increments[term] += sums_[term][0];
        }
    }

private:
    static constexpr int column_count = 128;

    alignas(64) std::array<std::array<Real, column_count>, ValueCount> sums_{};
};

/// Updates the cells from `distribution.x` up to `end`. The function is not inlined, so that its loop can use every
/// register.
template <class Real>
[[gnu::noinline, gnu::flatten]] void collide_vacuum_cells(VectorDistribution<Real> distribution, int end,
                                                          TickRates<Real> rates, RowSums<Real, term_count>& sums) {
    for (; distribution.x < end; distribution.x += lane_count_for<Real>) {
        const auto terms = collide_in_vacuum(distribution, rates);
        sums.add_term(total, distribution.x, terms[total]);
        sums.add_term(faded, distribution.x, terms[faded]);
    }
}

template <class Real>
[[gnu::noinline, gnu::flatten]] void process_row(CollidePass /*pass*/, const ChannelContext<Real>& context, int y,
                                                 std::span<const std::uint16_t> /*columns*/, LedgerValues& increments) {
    const ChannelView<Real>& light = context.light;
    const MaterialGridView materials = context.materials;
    const ContiguousRow<Real> row(light, y);
    const auto is_plain_vacuum = [&](const VectorCells<Real>& cells) {
        return !cells.is_any_nonzero(materials.material_ids) && !cells.is_any_nonzero(materials.blocked_steps) &&
               !is_at_open_edge(materials, cells.x, y, lane_count_for<Real>);
    };
    RowSums<Real, term_count> sums;
    for (int x = 0; x < light.width;) {
        const VectorCells<Real> cells = row.get_cells(materials, x, y);
        while (x < light.width && is_plain_vacuum(row.get_cells(materials, x, y))) {
            x += lane_count_for<Real>;
        }
        if (x > cells.x) {
            collide_vacuum_cells(cells.distribution, x, context.rates, sums);
            continue;
        }
        CollidePass::process_cells(cells, context,
                                   [&](int term, Vector<Real> values) { sums.add_term(term, x, values); });
        x += lane_count_for<Real>;
    }
    if (materials.edges == Edges::wrap) {
        apply_periodic_boundary(row.get_cells(materials, 0, y).get_lane_distribution(0), light, 0);
        if (const int last = light.width - 1; last > 0) {
            apply_periodic_boundary(row.get_cells(materials, 0, y).get_lane_distribution(last), light, last);
        }
    }
    row.write_back();
    sums.add_to_ledger(increments);
}

/// The other passes process only the vectors that start at `columns`.
template <class Pass, class Real>
[[gnu::noinline, gnu::flatten]] void process_row(Pass /*pass*/, const ChannelContext<Real>& context, int y,
                                                 std::span<const std::uint16_t> columns, LedgerValues& increments) {
    if (columns.empty()) {
        return;
    }
    const ContiguousRow<Real> row(context.light, y);
    RowSums<Real, Pass::ledger_value_count> sums;
    for (const int x : columns) {
        Pass::process_cells(row.get_cells(context.materials, x, y), context,
                            [&](int term, Vector<Real> values) { sums.add_term(term, x, values); });
    }
    row.write_back();
    sums.add_to_ledger(increments);
}

template <class Real>
[[gnu::flatten]] void run_row_passes(std::span<const ChannelContext<Real>> channels, int y, LedgerValues& increments) {
    const ChannelContext<Real>& first = channels.front();
    std::array<std::uint16_t, max_grid_size> columns;
    std::size_t column_count = 0;
    for (int x = 0; first.interactions.uses_exchange_pass() && x < first.light.width; x += lane_count_for<Real>) {
        const VectorCells<Real> cells{{}, x, y, first.materials.get_index(x, y)};
        if (cells.is_any_nonzero(first.materials.refracting_steps) || load_materials(cells, first).needs_cell_total) {
            columns[column_count++] = static_cast<std::uint16_t>(x);
        }
    }
    for_each_pass(channels, [&](auto pass, const ChannelContext<Real>& context) {
        process_row(pass, context, y, std::span(columns).first(column_count), increments);
    });
}

} // namespace

template <class Real> template <Isa> RowFunctions<Real> RowFunctions<Real>::create() {
    return {run_row_passes<Real>};
}

template RowFunctions<float> RowFunctions<float>::create<simd::compiled_isa>();
template RowFunctions<double> RowFunctions<double>::create<simd::compiled_isa>();

} // namespace motes::lattice
