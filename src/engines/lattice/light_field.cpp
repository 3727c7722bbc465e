#include "engines/lattice/light_field.hpp"

#include "device/launch.hpp"
#include "kernels/lattice/shade.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace motes::lattice {
namespace {

/// Cells between rows. The gap is wide enough that rows updated concurrently in one pass never access the same part of
/// it.
constexpr int row_gap = 16;

constexpr double max_saved_magnitude = 1e35;

template <class Real> ChannelLayout make_channel_layout(const Parameters& parameters) {
    ChannelLayout layout{
        .width = parameters.width, .height = parameters.height, .direction_count = parameters.direction_count};
    layout.pitch = parameters.get_padded_width() + row_gap;
    // Each ring buffer is followed by a spare row. A stride of an odd number of cache lines avoids cache set conflicts
    // between planes.
    layout.plane_stride = static_cast<std::size_t>(layout.get_ring_size() + layout.pitch) | 64 / sizeof(Real);
    return layout;
}

} // namespace

Vec2 get_direction_vector(int direction, int count) {
    const auto compute_component = [&](int quarters) {
        // `angle` is in units of 1 / `count` of a quarter turn; `abs_value` folds it into the first quadrant.
        const int angle = std::abs((quarters + 6 * count) % (4 * count) - 2 * count);
        const double abs_value = std::sin(std::abs(count - angle) * std::numbers::pi / (2 * count));
        return angle > count ? -abs_value : abs_value;
    };
    return {compute_component(4 * direction), compute_component(4 * direction - count)};
}

template <class Real>
LightField<Real>::LightField(Stream& stream, const Parameters& parameters, Tick tick)
    : stream_(&stream), values_(stream, estimate_memory(parameters) / sizeof(Real)) {
    const Axes axes(parameters);
    ChannelView<Real> light{make_channel_layout<Real>(parameters), values_.data()};
    for (; light.channel < axes.get_channel_count(); ++light.channel) {
        channels_.push_back(light);
        light.values = light.get_plane(parameters.direction_count);
        const double speed = axes.get_speed(light.channel) * static_cast<double>(fixed_point_scale);
        for (int direction = 0; direction < parameters.direction_count; ++direction) {
            const Vec2 velocity = get_direction_vector(direction, parameters.direction_count) * speed;
            velocities_.push_back({std::llround(velocity.x), std::llround(velocity.y)});
        }
    }
    set_tick(tick);
}

template <class Real> std::size_t LightField<Real>::estimate_memory(const Parameters& parameters) {
    return make_channel_layout<Real>(parameters).plane_stride * parameters.direction_count *
           Axes(parameters).get_channel_count() * sizeof(Real);
}

template <class Real> void LightField<Real>::set_tick(Tick tick) {
    // Computing the steps of the preceding tick initializes `previous_steps`.
    tick_ = tick + fixed_point_scale - 1;
    compute_steps();
    tick_ = tick;
    compute_steps();
}

template <class Real> void LightField<Real>::compute_steps() {
    auto velocity = velocities_.begin();
    for (ChannelLayout& layout : channels_) {
        layout.phase = static_cast<int>(tick_ % fixed_point_scale);
        layout.previous_steps = layout.steps;
        const auto count_steps = [&](int axis) {
            return static_cast<std::int8_t>(count_steps_on_tick((*velocity)[axis], layout.phase));
        };
        for (int direction = 0; direction < layout.direction_count; ++direction, ++velocity) {
            layout.steps[direction] = {count_steps(0), count_steps(1)};
        }
    }
}

template <class Real> void LightField<Real>::stream_planes() {
    for (ChannelLayout& layout : channels_) {
        for (int direction = 0; direction < layout.direction_count; ++direction) {
            const NeighborOffset step = layout.steps[direction];
            int& origin = layout.origins[direction];
            origin = wrap_index(wrap_index(origin - step.y * layout.pitch, layout.get_ring_size()) - step.x,
                                layout.get_ring_size());
        }
    }
    ++tick_;
    compute_steps();
}

template <class Real>
std::vector<Real> LightField<Real>::sum_cell_magnitudes(CellRect cells,
                                                        std::span<const ChannelView<Real>> channels) const {
    Buffer<Real> totals(*stream_, static_cast<std::size_t>(cells.width()) * cells.height());
    for (const ChannelView<Real>& light : channels) {
        for_each_cell(*stream_, cells, SumDirections<Real>{light, cells, totals.data()});
    }
    return totals.download_range(0, totals.size());
}

template <class Real> std::vector<PitchedGrid> LightField<Real>::get_grids() const {
    std::vector<PitchedGrid> grids;
    for (const ChannelView<Real>& light : channels_) {
        for (int direction = 0; direction < light.direction_count; ++direction) {
            // The end of the ring buffer can split one row.
            Real* plane = light.get_plane(direction);
            const int origin = light.origins[direction];
            const int split_row = std::min((light.get_ring_size() - origin) / light.pitch, light.height - 1);
            const int split_start = origin + split_row * light.pitch;
            const int head_width = std::min(light.get_ring_size() - split_start, light.width);
            grids.emplace_back(plane + origin, light.width, split_row, light.pitch);
            grids.emplace_back(plane + split_start, head_width, 1, light.pitch);
            grids.emplace_back(plane, light.width - head_width, 1, light.pitch);
            grids.emplace_back(plane + (split_start + light.pitch - light.get_ring_size()), light.width,
                               light.height - 1 - split_row, light.pitch);
        }
    }
    return grids;
}

// A restore keeps the origins, so the gaps between rows stay zero.
template <class Real> Field LightField<Real>::get_field(FieldShape shape) {
    return {make_layout<Real>("light", std::move(shape)),
            {.min = -max_saved_magnitude, .max = max_saved_magnitude},
            [this](const ChunkSink& sink) { download_grids(*stream_, get_grids(), sink); },
            [this](const FieldShape&, const ChunkSource& source) { upload_grids(*stream_, get_grids(), source); }};
}

template class LightField<float>;
template class LightField<double>;

} // namespace motes::lattice
