#include "engines/wells/state.hpp"

#include <ranges>

namespace motes::wells {
namespace {

constexpr double max_magnitude = 1e17; ///< The square of this limit fits in a float.

/// Restoring "x" sets the particle count, which the later columns must match.
Field make_column_field(State& state, const char* name, std::array<float, batch_capacity> ParticleBatch::* column) {
    const auto read_column = [&state, column](const ChunkSink& sink) {
        for (const ParticleBatch& batch : state.batches) {
            send_values(sink, std::span(batch.*column).first(batch.size));
        }
    };
    const auto write_column = [&state, name, column](const FieldShape& shape, const ChunkSource& source) {
        if (column != &ParticleBatch::x) {
            validate_row_count(name, shape[0], state.particle_count);
        }
        state.resize_particles(shape[0]);
        for (ParticleBatch& batch : state.batches) {
            source(std::as_writable_bytes(std::span(batch.*column).first(batch.size)));
        }
    };
    const FieldOptions options{.min = -max_magnitude, .max = max_magnitude};
    return {make_layout<float>(name, {state.particle_count}), options, read_column, write_column, 1};
}

Field make_trails_field(State& state) {
    using Row = std::array<std::int64_t, 2>;
    const auto read_trails = [&state](const ChunkSink& sink) {
        for (const Trail& trail : state.trails) {
            send_values(sink, Row{trail.particle_index, trail.get_point_count()});
        }
    };
    const auto write_trails = [&state](const FieldShape& shape, const ChunkSource& source) {
        validate_row_count("trails", shape[0], std::min(shape[0], max_trail_count));
        state.trails.clear();
        for (const auto [particle_index, point_count] : receive_values<Row>(source, shape[0])) {
            const std::int64_t min_index = state.trails.empty() ? 0 : state.trails.back().particle_index + 1;
            validate_field_value("trails", 2 * state.trails.size(), particle_index, min_index,
                                 state.particle_count - 1.0);
            validate_field_value("trails", 2 * state.trails.size() + 1, point_count, 1, Trail::max_point_count);
            state.trails.emplace_back(particle_index, point_count);
        }
    };
    const FieldOptions options{.role = FieldRole::auxiliary};
    return {make_layout<std::int64_t>("trails", {state.trails.size(), 2}), options, read_trails, write_trails, 1};
}

/// The points of each trail are stored oldest first.
Field make_trail_points_field(State& state) {
    const auto count_points = [&state] {
        return std::ranges::fold_left(state.trails | std::views::transform(&Trail::get_point_count), 0UZ, std::plus());
    };
    const auto read_points = [&state](const ChunkSink& sink) {
        for (const Trail& trail : state.trails) {
            const std::span ring = std::span(trail.ring).first(trail.get_point_count());
            send_values(sink, ring.subspan(trail.total_point_count % ring.size()));
            send_values(sink, ring.first(trail.total_point_count % ring.size()));
        }
    };
    const auto write_points = [&state, count_points](const FieldShape& shape, const ChunkSource& source) {
        validate_row_count("trail_points", shape[0], count_points());
        for (Trail& trail : state.trails) {
            source(std::as_writable_bytes(std::span(trail.ring).first(trail.get_point_count())));
        }
    };
    const FieldOptions options{.role = FieldRole::auxiliary, .min = -max_magnitude, .max = max_magnitude};
    return {make_layout<float>("trail_points", {count_points(), 2}), options, read_points, write_points, 1};
}

Field make_dump_field(const State& state, const char* name, glm::vec2 Particle::* member) {
    return make_derived_field(make_layout<float>(name, {state.particle_count, 2}), [&state, member](const auto& sink) {
        for (const ParticleBatch& batch : state.batches) {
            const auto get_value = [&](int index) { return batch.get_particle(index).*member; };
            send_values(
                sink, std::vector(std::from_range, std::views::iota(0, batch.size) | std::views::transform(get_value)));
        }
    });
}

} // namespace

void State::resize_particles(std::size_t count) {
    batches.resize(divide_up(count, batch_capacity));
    for (std::size_t index = std::min(particle_count, count) / batch_capacity; index < batches.size(); ++index) {
        batches[index].size = static_cast<int>(std::min<std::size_t>(count - index * batch_capacity, batch_capacity));
    }
    particle_count = count;
}

FieldList State::get_fields() {
    return {make_vector_field<double>("wells", wells, {}),
            make_column_field(*this, "x", &ParticleBatch::x),
            make_column_field(*this, "y", &ParticleBatch::y),
            make_column_field(*this, "velocity_x", &ParticleBatch::velocity_x),
            make_column_field(*this, "velocity_y", &ParticleBatch::velocity_y),
            make_trails_field(*this),
            make_trail_points_field(*this),
            make_dump_field(*this, "position", &Particle::position),
            make_dump_field(*this, "velocity", &Particle::velocity)};
}

} // namespace motes::wells
