#include "engines/forces/descriptor.hpp"

#include "engines/forces/engine.hpp"
#include "engines/forces/migrations.hpp"
#include "engines/forces/tools.hpp"

namespace motes::forces {

EngineDescriptor create_descriptor() {
    const auto make_paste_action = [](std::string text, std::optional<Vec2> at) {
        return Action{
            .tool = "paste",
            .values = {{"text", std::move(text)}, {"at", at.value_or(Vec2(0.0))}, {"select", at.has_value()}}};
    };
    return {.name = "forces",
            .default_scene = "pinwheel",
            .ticks_per_second = 10,
            .parameters = get_parameter_schema().get_settings(),
            .views = {"board"},
            .text_format = TextFormat{".txt", make_paste_action, "delete"},
            .export_files = {{"objects.csv", "x,y,glyph,heading"}},
            .migrations = create_migrations(),
            .is_cpu_only = true,
            .supports_interpolation = true,
            .create_tools = [](const std::vector<Material>&) { return get_tool_table().get_tools(); },
            .estimate_memory = [](const ValueMap&) { return std::size_t{0}; },
            .create_engine = create_engine};
}

} // namespace motes::forces
