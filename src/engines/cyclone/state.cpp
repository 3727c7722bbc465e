#include "engines/cyclone/state.hpp"

#include <ranges>

namespace motes::cyclone {
namespace {

// The respawn limits scale with the height and the range of the helix.
constexpr double ceiling_fraction = 0.82;
constexpr double spawn_range_factor = 0.65;
constexpr double escape_range_factor = 1.8;
constexpr std::uint64_t cluster_interval_ticks = 24;

/// Returns a derived field of three columns. `get_element(index)` returns one or more of its rows.
template <class Scalar> Field make_mesh_field(std::string name, std::size_t element_count, auto get_element) {
    const std::size_t row_count = element_count * sizeof(get_element(0)) / (3 * sizeof(Scalar));
    return make_derived_field(make_layout<Scalar>(std::move(name), {row_count, 3}), [=](const ChunkSink& sink) {
        const auto indices = std::views::iota(0, static_cast<int>(element_count));
        send_values(sink, std::vector(std::from_range, indices | std::views::transform(get_element)));
    });
}

} // namespace

FieldList State::get_fields() {
    const FieldOptions pose_range{.min = -1e12, .max = 1e12};
    const FieldOptions height_range{.min = -1000, .max = 1000};
    const FieldShape terrain_shape{vertices_per_side, vertices_per_side};
    return {
        make_value_field<double>("home", pose.wander_center, {2}, pose_range),
        make_value_field<double>("crown", pose.top_position, {2}, pose_range),
        make_value_field<double>("roamed", pose.wander_phase, {}, pose_range),
        make_value_field<double>("angle", pose.angle, {}, pose_range),
        make_value_field<std::int32_t>("next_poured", next_emitted_id, {}, {.min = 0, .max = particles.count - 1.0}),
        make_value_field<float>("land", terrain.base_heights, terrain_shape, height_range),
        make_value_field<float>("sculpted", terrain.sculpted_offsets, terrain_shape, height_range),
        particles.make_field("position", particles.view.position, half_extent, 1e15),
        particles.make_field("velocity", particles.view.velocity, 2 * max_speed, 2 * max_speed),
        make_derived_field(make_layout<float>("helix", {parameters.segments + 1UZ, 3}),
                           [this](const ChunkSink& sink) { send_values(sink, make_helix().points); }),
        make_mesh_field<float>("vertices", vertex_count, [this](int index) { return terrain.get_vertex(index); }),
        make_mesh_field<std::int32_t>("triangles", cell_count, Terrain::get_cell_triangles),
    };
}

void State::initialize_particles() {
    const Helix helix = make_helix();
    FunnelWall wall{.radial_x = helix.radial_x, .radial_z = helix.radial_z};
    for (int ring = 0; ring <= FunnelWall::ring_count; ++ring) {
        wall.centers[ring] = helix.get_center(1.0 * ring / FunnelWall::ring_count);
        wall.radii[ring] = static_cast<float>(helix.get_radius(1.0 * ring / FunnelWall::ring_count));
    }
    const bool is_in_funnel = parameters.start == InitialPlacement::funnel;
    particles.for_each_particle(InitializeParticles{make_integrator(helix, placement_stream), is_in_funnel, wall});
    particles.stepper->invalidate_order();
    next_emitted_id = 0;
}

Integrator State::make_integrator(const Helix& helix, RandomStream random_stream) const {
    const Parameters& scaled = helix.parameters;
    const Random source = random.derive_stream(random_stream);
    const auto tick_index = static_cast<std::uint64_t>(tick);
    const auto to_float = [](double value) { return static_cast<float>(value); };
    return {.wind = helix.get_wind_field(),
            .heightfield = terrain.get_device_heightfield(),
            .gravity = to_float(parameters.gravity),
            .min_drag = to_float(parameters.drag / parameters.variety),
            .drag_range = to_float(parameters.drag * (parameters.variety - 1 / parameters.variety)),
            .should_respawn = parameters.rebirth,
            .ceiling_height = to_float(scaled.height * ceiling_fraction),
            .spawn_radius = to_float(scaled.base_radius + scaled.range * spawn_range_factor),
            .escape_radius = to_float(max(scaled.base_radius, scaled.top_radius) + scaled.range * escape_range_factor),
            .random = source.derive_stream(0).derive_stream(tick_index),
            .cluster_random = source.derive_stream(1).derive_stream(tick_index / cluster_interval_ticks),
            .respawn_seed = static_cast<std::uint32_t>(source.derive_stream(2).get_bits(tick_index))};
}

} // namespace motes::cyclone
