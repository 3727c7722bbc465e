#include "engines/lattice/descriptor.hpp"

#include "engines/lattice/engine.hpp"
#include "engines/lattice/migrations.hpp"
#include "engines/lattice/tools.hpp"

namespace motes::lattice {
namespace {

std::size_t estimate_memory(const ValueMap& values) {
    const Parameters parameters = get_parameter_schema().read_values(values);
    return parameters.precision == Precision::float32
               ? LightField<float>::estimate_memory(parameters) + MaterialGrid<float>::estimate_memory(parameters)
               : LightField<double>::estimate_memory(parameters) + MaterialGrid<double>::estimate_memory(parameters);
}

void validate_channel_names(const ValueMap& values, const std::vector<Material>& materials, const Action& action) {
    const Axes axes(get_parameter_schema().read_values(values));
    if (action.tool.empty()) {
        validate_material_channels(materials, axes);
    } else {
        get_emitter_schema().read_values(action.values).select_channels(axes);
    }
}

} // namespace

EngineDescriptor create_descriptor() {
    return {
        .name = "lattice",
        .default_scene = "chain-reaction",
        .ticks_per_second = 60,
        .parameters = get_parameter_schema().get_settings(),
        .material_keys = get_material_schema().get_settings(),
        .max_material_count = 255,
        .views = {"magnitude", "direction", "speed", "type"},
        .export_files = {{"magnitude.npy"}, {"channels.npy"}},
        .migrations = get_migrations(),
        .validate_material = validate_material,
        .validate_names = validate_channel_names,
        .create_tools = [](const std::vector<Material>& materials) { return create_tool_table(materials).get_tools(); },
        .estimate_memory = estimate_memory,
        .create_engine = create_engine};
}

} // namespace motes::lattice
