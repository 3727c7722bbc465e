#include "engines/cyclone/descriptor.hpp"

#include "engines/cyclone/engine.hpp"
#include "engines/cyclone/migrations.hpp"
#include "engines/cyclone/tools.hpp"

namespace motes::cyclone {

EngineDescriptor create_descriptor() {
    return {.name = "cyclone",
            .default_scene = "tornado",
            .parameters = get_parameter_schema().get_settings(),
            .views = {"sprites", "density"},
            .software_view = "density",
            .export_files = {{"position.npy"}, {"velocity.npy"}, {"helix.npy"}, {"vertices.npy"}, {"triangles.npy"}},
            .migrations = {{3, migrate_from_version_3}},
            .create_tools = [](const std::vector<Material>& /*materials*/) { return get_tool_table().get_tools(); },
            .estimate_memory = estimate_memory,
            .create_engine = create_engine};
}

} // namespace motes::cyclone
