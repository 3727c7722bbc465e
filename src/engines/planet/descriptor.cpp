#include "engines/planet/descriptor.hpp"

#include "engines/planet/engine.hpp"
#include "engines/planet/migrations.hpp"
#include "engines/planet/tools.hpp"
#include "engines/planet/visualizer.hpp"

namespace motes::planet {

EngineDescriptor create_descriptor() {
    std::vector<ExportFile> export_files{{"material.npy"}, {"temperature.npy"}, {"materials.txt", "vacuum"}};
    for (const PlaneSpec& spec : plane_table) {
        if (spec.is_dumped) {
            export_files.push_back({std::string(spec.name) + ".npy"});
        }
    }
    return {.name = "planet",
            .default_scene = "living-planet",
            .parameters = get_parameter_schema().get_settings(),
            .material_keys = get_material_schema().get_settings(),
            .reaction_keys = get_reaction_schema().get_settings(),
            .max_material_count = wall_rank - 1, // Vacuum takes one rank.
            .views = {view_names.begin(), view_names.end()},
            .export_files = export_files,
            .migrations = {{3, migrate_from_format_3}},
            .validate_material = validate_material,
            .create_tools = [](const auto& materials) { return create_tool_table(materials).get_tools(); },
            .estimate_memory = estimate_memory,
            .create_engine = create_engine};
}

} // namespace motes::planet
