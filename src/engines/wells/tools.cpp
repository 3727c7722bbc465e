#include "engines/wells/tools.hpp"

#include "kernels/math/shape_sampling.hpp"
#include "schema/shapes.hpp"

#include <glm/geometric.hpp>

namespace motes::wells {
namespace {

constexpr double default_radius = 20;

/// The default strength of a well is this constant times its squared radius.
constexpr double strength_per_squared_radius = 40;

/// The `move` tool picks a well up to this distance outside its radius.
constexpr double pick_tolerance = 12;

struct WellArguments {
    Vec2 at{0.0};
    double radius = default_radius;
    double strength = -1;
};

struct SprayArguments {
    int count = 20;
    double orbit = 1;
    double scatter = 0;
    Vec2 velocity{0.0};
};

const Schema<WellArguments>& get_well_schema() {
    using W = WellArguments;
    static const Schema<W> schema{
        make_field(&W::at, "at").set_range(-max_coordinate, max_coordinate).set_required().set_help("Its centre."),
        make_field(&W::radius, "radius").set_range(0, 1e4).set_help("Where particles bounce."),
        make_field(&W::strength, "strength")
            .set_range(0, max_strength)
            .set_help("Acceleration times distance. Default: 40 x radius²."),
    };
    return schema;
}

SchemaField<SprayArguments> make_velocity_field(const char* help) {
    return make_field(&SprayArguments::velocity, "velocity").set_range(-1e7, 1e7).set_unit("per s").set_help(help);
}

const Schema<SprayArguments>& get_spray_schema() {
    static const Schema<SprayArguments> schema{
        make_field(&SprayArguments::count, "count")
            .set_range(1, 2e9)
            .set_logarithmic()
            .set_help("Particles each time. Over 1000 at once leave no trails."),
        make_field(&SprayArguments::orbit, "orbit")
            .set_range(-2, 2)
            .set_help("Their speed round the wells: 1 circles clockwise, and 0 falls."),
        make_field(&SprayArguments::scatter, "scatter")
            .set_range(0, 1e4)
            .set_unit("per s")
            .set_logarithmic()
            .set_help("Up to this much speed is added, at random."),
        make_velocity_field("Added to each."),
    };
    return schema;
}

std::size_t get_spray_count(const ValueMap& values) {
    return std::llround(get_spray_schema().read_values(values).count * get_value_or(values, "density", 1.0));
}

/// The new particles get trails unless `count` exceeds `max_trail_count`. Several threads call `make_particle`.
void add_particles(State& state, std::size_t count, const auto& make_particle) {
    const std::size_t first = state.particle_count;
    state.resize_particles(first + count);
    state.cpu.parallel_for(static_cast<int>(divide_up(count, batch_capacity)), [&](std::size_t task) {
        for (std::size_t index = task * batch_capacity; index < std::min(count, (task + 1) * batch_capacity); ++index) {
            state.set_particle(first + index, make_particle(index));
        }
    });
    for (std::size_t index = first; index < first + count && count <= max_trail_count; ++index) {
        if (state.trails.size() == max_trail_count) {
            state.trails.pop_front();
        }
        state.trails.emplace_back(static_cast<std::int64_t>(index)).add_point(state.get_particle(index).position);
    }
}

void launch_particle(State& state, const Action& action, Random /*random*/) {
    const Particle particle{get_value_or(action.values, "at", Vec2(0.0)),
                            get_value_or(action.values, "velocity", Vec2(0.0))};
    add_particles(state, 1, [&](std::size_t) { return particle; });
}

void spray_particles(State& state, const Action& action, Random random) {
    const std::vector<Shape> shapes = make_shapes(action.values, random);
    const SprayArguments spray = get_spray_schema().read_values(action.values);
    const Random spray_random = random.derive_stream(~std::uint64_t{0});
    add_particles(state, get_spray_count(action.values), [&](std::size_t index) {
        const Random particle_random = spray_random.derive_stream(index);
        const Vec2 position = sample_point(shapes[index % shapes.size()], particle_random);
        const Vec2 scatter =
            spray.scatter > 0 ? sample_unit_disc(particle_random.derive_stream(3)) * spray.scatter : Vec2(0.0);
        return Particle{position,
                        spray.velocity + scatter + compute_circular_velocity(state.wells, position) * spray.orbit};
    });
}

void erase_objects(State& state, const Action& action, Random random) {
    const std::vector<Shape> shapes = make_shapes(action.values, random);
    std::uint64_t draw_count = 0;
    const auto should_erase = [&](Vec2 point) {
        return std::ranges::any_of(shapes, [&](const Shape& shape) {
            return get_normalized_distance(shape, point, 0.5) <= 1 &&
                   shape.random.get_uniform(draw_count++) < shape.density;
        });
    };
    std::size_t retained_count = 0;
    auto trail = state.trails.begin();
    for (std::size_t index = 0; index < state.particle_count; ++index) {
        const Particle particle = state.get_particle(index);
        const bool is_removed = should_erase(particle.position);
        if (trail != state.trails.end() && std::cmp_equal(trail->particle_index, index)) {
            (trail++)->particle_index = is_removed ? -1 : static_cast<std::int64_t>(retained_count);
        }
        if (!is_removed) {
            state.set_particle(retained_count++, particle);
        }
    }
    state.resize_particles(retained_count);
    std::erase_if(state.trails, [](const Trail& entry) { return entry.particle_index < 0; });
    std::erase_if(state.wells, [&](const Well& well) { return should_erase(well.center); });
}

void add_well(State& state, const Action& action, Random /*random*/) {
    const auto [at, radius, strength] = get_well_schema().read_values(action.values);
    state.wells.push_back({at, radius, strength < 0 ? strength_per_squared_radius * radius * radius : strength});
}

void move_well(State& state, const Action& action, Random /*random*/) {
    const Vec2 from = get_value_or(action.values, "from", Vec2(0.0));
    const auto get_surface_distance = [&](const Well& well) { return glm::distance(well.center, from) - well.radius; };
    if (const auto nearest = std::ranges::min_element(state.wells, {}, get_surface_distance);
        nearest != state.wells.end() && get_surface_distance(*nearest) <= pick_tolerance) {
        nearest->center = clamp_coordinates(nearest->center + get_value_or(action.values, "to", from) - from);
    }
}

ToolTable<State> create_tool_table() {
    using enum Tool::Gesture;
    const auto make_well_arguments = [](Vec2 from, Vec2 to) {
        return ValueMap{{"at", from}, {"radius", from == to ? default_radius : std::min(glm::distance(from, to), 1e4)}};
    };
    const auto estimate_spray_memory = [](const ValueMap& values) {
        return get_spray_count(values) * sizeof(ParticleBatch) / batch_capacity;
    };
    ToolTable<State> table;
    table.add_tool(
        {.name = "particle",
         .help = "Drag to shoot one. The longer the drag, the faster it goes.",
         .gesture = drag,
         .settings = {make_point_setting("at", "Where it starts.", true),
                      make_velocity_field("Default: at rest.").setting},
         .make_drag_arguments = [](Vec2 from, Vec2 to) { return ValueMap{{"at", from}, {"velocity", to - from}}; }},
        launch_particle);
    table.add_tool({.name = "well",
                    .help = "Drag to size one. A larger well is stronger.",
                    .gesture = drag,
                    .settings = get_well_schema().get_settings(),
                    .make_drag_arguments = make_well_arguments},
                   add_well);
    table.add_tool({.name = "spray",
                    .help = "Pours particles.",
                    .settings = get_spray_schema().get_settings(),
                    .default_radius = 12,
                    .estimate_memory = estimate_spray_memory},
                   spray_particles);
    table.add_tool({.name = "move",
                    .label = "Move well",
                    .help = "Drag a well somewhere else.",
                    .gesture = drag,
                    .settings = {make_point_setting("from", "A point on the well.", true),
                                 make_point_setting("to", "Where that point goes.", true)},
                    .make_drag_arguments = [](Vec2 from, Vec2 to) { return ValueMap{{"from", from}, {"to", to}}; }},
                   move_well);
    table.add_tool(
        {.name = "erase", .help = "Removes particles, and wells whose centre it covers.", .default_radius = 24},
        erase_objects);
    table.add_tool({.name = "clear_particles",
                    .label = "No particles",
                    .help = "Removes every particle.",
                    .gesture = button,
                    .shortcut = 'p'},
                   [](State& state, const Action&, Random) { state = {state.cpu, state.parameters, state.wells}; });
    table.add_tool(
        {.name = "clear_wells", .label = "No wells", .help = "Removes every well.", .gesture = button, .shortcut = 'w'},
        [](State& state, const Action&, Random) { state.wells.clear(); });
    return table;
}

} // namespace

const ToolTable<State>& get_tool_table() {
    static const ToolTable<State> table = create_tool_table();
    return table;
}

} // namespace motes::wells
