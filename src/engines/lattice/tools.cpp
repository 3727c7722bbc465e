#include "engines/lattice/tools.hpp"

#include "base/error.hpp"
#include "graphics/stencil.hpp"
#include "kernels/lattice/paint.hpp"
#include "schema/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace motes::lattice {
namespace {

Tool create_material_tool(const Material& material) {
    const MaterialKeys keys = get_material_schema().read_values(material.values);
    Tool tool{.name = material.name, .help = keys.help, .default_radius = 3, .color = parse_hex_color(keys.color)};
    if (keys.aimed) {
        tool.gesture = Tool::Gesture::aim;
        tool.default_radius = 1;
        tool.settings = {find_by_name(get_emitter_schema().get_settings(), "key", "angle")};
    }
    return tool;
}

template <bool IsBeam> void inject_light(State& state, const Action& action, Random random) {
    const EmitterArguments arguments = get_emitter_schema().read_values(action.values);
    const int direction =
        IsBeam ? find_nearest_direction(arguments.get_angle(), state.parameters.direction_count) : all_directions;
    const std::vector<bool> selected = arguments.select_channels(Axes(state.parameters));
    const double magnitude = arguments.magnitude / static_cast<double>(std::ranges::count(selected, true));
    state.visit_grids([&]<class Real>(Grids<Real>& grids) {
        for (const Shape& shape : make_shapes(action.values, random)) {
            const CellRect cells = shape.get_bounds().intersect(state.parameters.get_cell_bounds());
            for (const ChannelView<Real>& light : grids.field.get_channels()) {
                if (selected[light.channel] && !cells.empty()) {
                    grids.injection.launch_function(
                        cells, InjectLight<Real>{light, shape, direction, static_cast<Real>(magnitude)}, 0);
                }
            }
        }
        grids.injection.reduce_rows(1, state.ledger.get_increments());
    });
    state.ledger.add_increments(1, false);
}

void paint_shape(State& state, const Shape& shape, std::uint8_t material_id, Angle angle) {
    state.visit_grids([&](auto& grids) { grids.material_grid.paint_shape(shape, material_id, angle); });
}

void paint_material(State& state, const Action& action, Random random) {
    const Angle angle = get_emitter_schema().read_values(action.values).get_angle();
    for (const Shape& shape : make_shapes(action.values, random)) {
        paint_shape(state, shape, state.find_material_id(action.tool), angle);
    }
}

void paint_from_image(State& state, const Action& action, Random /*random*/) {
    std::vector<std::uint8_t> material_ids{0};
    std::vector<Rgb> colors{Rgb(0.0F)};
    for (const Material& material : state.materials) {
        if (const MaterialKeys keys = get_material_schema().read_values(material.values); keys.pictured) {
            material_ids.push_back(state.find_material_id(material.name));
            colors.push_back(parse_hex_color(keys.color));
        }
    }
    paint_image(
        state.stream, action, state.parameters.get_cell_bounds(), colors,
        [&](std::size_t color_index, const Shape& shape) { paint_shape(state, shape, material_ids[color_index], 0); });
}

void rearm_fuel(State& state, const Action& /*action*/, Random /*random*/) {
    state.visit_grids([](auto& grids) {
        grids.field.clear_magnitudes();
        grids.material_grid.refill_stock();
    });
    state.ledger.absorb_all();
}

} // namespace

Angle EmitterArguments::get_angle() const {
    return static_cast<Angle>(std::llround(angle / 360 * full_turn));
}

const Schema<EmitterArguments>& get_emitter_schema() {
    static const Schema<EmitterArguments> schema{
        make_field(&EmitterArguments::magnitude, "magnitude")
            .set_range(0, max_source_magnitude)
            .set_logarithmic()
            .set_help("The light put in each cell."),
        make_field(&EmitterArguments::angle, "angle")
            .set_range(-1e6, 1e6)
            .set_unit("degrees")
            .set_help("From +x towards +y. The nearest direction is used."),
        make_field(&EmitterArguments::speed, "speed")
            .set_choices_parameter("speeds")
            .set_help("Which of the world's speeds share the light. By default, all."),
        make_field(&EmitterArguments::band, "band")
            .set_choices_parameter("bands")
            .set_help("Which of its bands. By default all, which is white."),
        make_field(&EmitterArguments::type, "type")
            .set_choices_parameter("types")
            .set_help("Which of its types. By default, all."),
    };
    return schema;
}

std::vector<bool> EmitterArguments::select_channels(const Axes& axes) const {
    std::vector<bool> selected = axes.select_channels(speed, Axes::speeds);
    for (const auto& axis_selection :
         {axes.select_channels(band, Axes::bands), axes.select_channels(type, Axes::types)}) {
        std::transform(selected.begin(), selected.end(), axis_selection.begin(), selected.begin(), std::logical_and());
    }
    return selected;
}

ToolTable<State> create_tool_table(const std::vector<Material>& materials) {
    SettingList burst_settings = get_emitter_schema().get_settings();
    std::erase_if(burst_settings, [](const Setting& setting) { return setting.name == "angle"; });
    ToolTable<State> tools;
    tools.add_tool({.name = "burst",
                    .help = "A flash in every direction. Click for a burst, or drag for a beam.",
                    .gesture = Tool::Gesture::click,
                    .settings = burst_settings,
                    .drag_tool = "beam",
                    .color = {1.0F, 0.85F, 0.45F}},
                   inject_light<false>);
    tools.add_tool({.name = "beam",
                    .help = "One pulse in one direction. Drag to aim it.",
                    .gesture = Tool::Gesture::aim,
                    .settings = get_emitter_schema().get_settings(),
                    .default_radius = 1,
                    .color = {1.0F, 0.55F, 0.25F}},
                   inject_light<true>);
    for (const Material& material : materials) {
        tools.add_tool(create_material_tool(material), paint_material);
    }
    tools.add_tool({.name = "erase", .help = "Removes matter.", .default_radius = 12, .color = {0.1F, 0.1F, 0.13F}},
                   paint_material);
    tools.add_tool({.name = "rearm",
                    .label = "Re-arm",
                    .help = "Clears the light and refills the fuel, keeping what was painted.",
                    .gesture = Tool::Gesture::button,
                    .shortcut = 'a'},
                   rearm_fuel);
    tools.add_tool(make_picture_tool(), paint_from_image);
    return tools;
}

} // namespace motes::lattice
