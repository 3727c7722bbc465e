#pragma once

#include "device/buffer.hpp"
#include "engine/engine.hpp"
#include "engines/lattice/axes.hpp"

namespace motes::lattice {

/// Owns the magnitudes and streams their planes.
template <class Real> class LightField {
public:
    LightField(Stream& stream, const Parameters& parameters, Tick tick);

    static std::size_t estimate_memory(const Parameters& parameters);

    std::span<const ChannelView<Real>> get_channels() const { return channels_; }

    /// Returns the layout of the first channel. All channels have the same dimensions.
    const ChannelLayout& get_layout() const { return channels_.front(); }
    Tick get_tick() const { return tick_; }

    /// Moves the origin of every plane by its step, which ends the tick.
    void stream_planes();
    void clear_magnitudes() { values_.fill_zero(); }

    /// Returns each cell's magnitude, summed over directions and `channels`.
    std::vector<Real> sum_cell_magnitudes(CellRect cells, std::span<const ChannelView<Real>> channels) const;

    /// `shape` lists the sizes of the channel axes, and then the directions, rows and columns.
    Field get_field(FieldShape shape);
    void set_tick(Tick tick);

private:
    std::vector<PitchedGrid> get_grids() const;
    void compute_steps();

    Stream* stream_;
    Buffer<Real> values_;
    std::vector<ChannelView<Real>> channels_;
    /// Cells per tick, multiplied by `fixed_point_scale`; indexed by channel and direction.
    std::vector<std::array<std::int64_t, 2>> velocities_;
    Tick tick_ = 0;
};

/// Returns the unit vector of one of `count` directions. The symmetries of the square hold exactly.
Vec2 get_direction_vector(int direction, int count);

} // namespace motes::lattice
