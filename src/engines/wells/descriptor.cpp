#include "engines/wells/descriptor.hpp"

#include "engines/wells/engine.hpp"
#include "engines/wells/migrations.hpp"
#include "engines/wells/tools.hpp"

namespace motes::wells {

EngineDescriptor create_descriptor() {
    return {.name = "wells",
            .default_scene = "rosette",
            .ticks_per_second = ticks_per_second,
            .parameters = get_parameter_schema().get_settings(),
            .views = {"speed", "potential"},
            .export_files = {{"position.npy"}, {"velocity.npy"}},
            .migrations = create_migrations(),
            .is_cpu_only = true,
            .supports_interpolation = true,
            .has_tool_menu = true,
            .create_tools = [](const std::vector<Material>&) { return get_tool_table().get_tools(); },
            .estimate_memory = [](const ValueMap&) { return std::size_t{0}; },
            .create_engine = create_engine};
}

} // namespace motes::wells
