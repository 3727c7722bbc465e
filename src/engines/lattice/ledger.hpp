#pragma once

#include "device/buffer.hpp"
#include "device/launch.hpp"
#include "kernels/lattice/ledger_kernels.hpp"
#include "state/field.hpp"

namespace motes::lattice {

inline constexpr int max_batch_tick_count = 32;

/// Accumulates the sources and sinks of light in device memory, and holds the latest detector readings.
class Ledger {
public:
    explicit Ledger(Stream& stream) : stream_(&stream), values_(stream, 1), increments_(stream, max_batch_tick_count) {}

    /// Returns the device memory for the rows that `add_increments` reads.
    LedgerValues* get_increments() const { return increments_.data(); }

    void add_increments(int row_count, bool are_ticks) {
        for_each_index(*stream_, ledger_value_count,
                       AccumulateLedger{values_.data(), increments_.data(), row_count, are_ticks});
    }

    /// Returns the ledger after each row of the last `add_increments`.
    std::vector<LedgerValues> download_history(int row_count) const { return increments_.download_range(0, row_count); }
    LedgerValues download_values() const { return values_.download_range(0, 1).front(); }

    void absorb_all() {
        LedgerValues values = download_values();
        values[absorbed] += std::exchange(values[total], 0);
        std::ranges::fill(std::span(values).subspan(term_count), 0);
        values_.upload({&values, 1});
    }

    Field get_field() {
        return make_grid_field(make_layout<double>("ledger", {ledger_value_count}), *stream_, {values_.data(), 1, 1, 1},
                               {.role = FieldRole::auxiliary, .min = -1e300, .max = 1e300});
    }

private:
    Stream* stream_;
    Buffer<LedgerValues> values_;
    Buffer<LedgerValues> increments_;
};

/// Launches kernels over cells, and sums what they report to the ledger, in one row per tick.
class CellReduction {
public:
    CellReduction(Stream& stream, CellRect world, std::size_t max_row_count) : stream_(&stream) {
        const int multiprocessor_count = stream.get_device().get_limits().multiprocessor_count;
        max_block_count_ = std::max(min_block_limit, blocks_per_multiprocessor * multiprocessor_count);
        const GridSize grid = get_grid_size(world);
        max_block_count_ = grid.x * grid.y;
        block_sums_ = Buffer<double>(stream, max_row_count * ledger_value_count * max_block_count_);
    }

    /// `cells` must not be empty.
    template <class Function> void launch_function(CellRect cells, const Function& function, int row) {
        double* row_sums = block_sums_.data() + row * ledger_value_count * max_block_count_;
        launch_kernel(*stream_, get_grid_size(cells), SumCellsKernel{cells, function, row_sums, max_block_count_});
    }

    /// Writes the sums to device memory, and resets them.
    void reduce_rows(int row_count, LedgerValues* sums) {
        launch_kernel(*stream_, {ledger_value_count, row_count},
                      ReduceBlockSums{block_sums_.data(), max_block_count_, sums});
    }

private:
    static constexpr int min_block_limit = 256;

    /// With several waves of blocks, few multiprocessors are idle during the last.
    static constexpr int blocks_per_multiprocessor = 24;

    GridSize get_grid_size(CellRect cells) const {
        const int column_count = divide_up(cells.width(), sum_block_size.x);
        return {column_count, std::min(divide_up(cells.height(), sum_block_size.y), max_block_count_ / column_count)};
    }

    Stream* stream_;
    int max_block_count_;
    Buffer<double> block_sums_;
};

} // namespace motes::lattice
