#include "engines/cyclone/tools.hpp"

#include "schema/shapes.hpp"

namespace motes::cyclone {
namespace {

constexpr double default_dust_share = 0.002;
constexpr double default_dust_height = 8;
constexpr double default_sculpt_amount = 0.2;
constexpr double default_image_height = 12;

void move_cyclone(State& state, const Action& action, Random random) {
    const Shape shape = make_shapes(action.values, random).back();
    state.pose.move_to(shape.to, shape.from != shape.to);
}

void emit_particles(State& state, const Action& action, Random random) {
    const std::vector<Shape> shapes = make_shapes(action.values, random);
    const double share = get_value_or(action.values, "share", default_dust_share) * shapes.front().density;
    const auto height = static_cast<float>(get_value_or(action.values, "height", default_dust_height));
    const auto total_count = static_cast<std::int64_t>(std::ceil(share * state.parameters.particles));
    const auto get_start = [&](std::int64_t shape_index) { return total_count * shape_index / std::ssize(shapes); };
    for (std::int64_t index = 0; index < std::ssize(shapes); ++index) {
        const int first_id = state.next_emitted_id;
        const auto count = static_cast<int>(get_start(index + 1) - get_start(index));
        const EmitParticles emitter{state.terrain.get_device_heightfield(), shapes[index], height, first_id, count};
        state.particles.for_each_particle(emitter, first_id, count);
        state.next_emitted_id = static_cast<int>((std::int64_t{first_id} + count) % state.parameters.particles);
    }
}

template <int Sign> void sculpt_terrain(State& state, const Action& action, Random random) {
    const double amount = get_value_or(action.values, "amount", default_sculpt_amount);
    state.terrain.raise_shapes(make_shapes(action.values, random), Sign * amount);
    state.resolve_penetration();
}

void apply_height_image(State& state, const Action& action, Random /*random*/) {
    const double height = get_value_or(action.values, "height", default_image_height);
    state.terrain.apply_height_image({action.values, state.terrain.get_geometry().bounds}, height);
    state.resolve_penetration();
}

Setting make_setting(const char* name, double value, double min, double max, bool is_logarithmic, const char* help) {
    return {
        .name = name, .default_value = value, .min = min, .max = max, .help = help, .is_logarithmic = is_logarithmic};
}

ToolTable<State> create_tool_table() {
    const Setting share = make_setting("share", default_dust_share, 0, 1, true, "Of all the grains, poured each time.");
    const Setting height =
        make_setting("height", default_dust_height, 0, 100, false, "They fall from this far above the ground.");
    const Setting amount =
        make_setting("amount", default_sculpt_amount, 0, 100, true, "The change each time, at the brush's centre.");
    SettingList image_settings = ImagePlacement::get_settings();
    image_settings.push_back(make_setting("height", default_image_height, -40, 60, false, "Of white. Black is at 0."));

    ToolTable<State> table;
    const auto add_brush = [&](const char* name, const char* help, const SettingList& settings, double radius,
                               Rgb color, ToolTable<State>::Handler handler) {
        table.add_tool({.name = name, .help = help, .settings = settings, .default_radius = radius, .color = color},
                       handler);
    };
    table.add_tool({.name = "move",
                    .help = "Drags the cyclone over the ground.",
                    .gesture = Tool::Gesture::steer,
                    .color = {0.6F, 0.7F, 0.85F}},
                   move_cyclone);
    add_brush("dust", "Pours grains, which are taken in turn from the rest.", {share, height}, 3, {0.8F, 0.66F, 0.45F},
              emit_particles);
    add_brush("raise", "Builds a hill.", {amount}, 8, {0.45F, 0.7F, 0.3F}, sculpt_terrain<1>);
    add_brush("lower", "Digs a hollow.", {amount}, 8, {0.45F, 0.3F, 0.2F}, sculpt_terrain<-1>);
    table.add_tool({.name = "picture",
                    .help = "Makes the ground as high as a picture is bright.",
                    .gesture = Tool::Gesture::none,
                    .settings = image_settings},
                   apply_height_image);
    return table;
}

} // namespace

const ToolTable<State>& get_tool_table() {
    static const ToolTable<State> table = create_tool_table();
    return table;
}

} // namespace motes::cyclone
