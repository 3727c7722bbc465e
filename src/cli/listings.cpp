#include "cli/listings.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "device/cuda.hpp"
#include "scene/scene_catalog.hpp"
#include "schema/shapes.hpp"

namespace motes {
namespace {

std::string format_settings(const SettingList& settings, int indent) {
    std::string text;
    for (const Setting& setting : settings) {
        const std::string default_text = format_value(setting.default_value);
        const auto* number = std::get_if<double>(&setting.default_value);
        const bool is_default_in_range = number == nullptr || (*number >= setting.min && *number <= setting.max);
        const bool has_default = !setting.is_required && setting.type != Setting::Type::point &&
                                 !default_text.empty() && is_default_in_range;
        text += format_text("{:{}}{:<12} {}{}{}\n{:{}}{}\n", "", indent, setting.name,
                            has_default ? "default " + default_text + "; " : "", setting.describe_allowed_values(),
                            setting.unit.empty() ? "" : " (" + setting.unit + ")", "", indent + 13, setting.help);
    }
    return text;
}

} // namespace

std::string list_scenes(const EngineList& engines) {
    std::string text;
    for (const Scene& scene : load_bundled_scenes(engines)) {
        text += format_text("{:<16} {:<8} {}\n", scene.name, scene.engine->name, scene.about);
    }
    return text;
}

std::string list_parameters(const EngineList& engines, const std::string& engine_name) {
    const EngineDescriptor& engine = resolve_name(engines, "engine", engine_name);
    const Scene scene = make_empty_scene(engine, engines);
    std::string text = "Parameters\n" + format_settings(engine.parameters, 2) + "\nTools\n";
    const std::vector<Tool> tools = engine.create_tools(scene.materials);
    for (auto tool = tools.begin(); tool != tools.end(); ++tool) {
        // Consecutive tools with the same arguments list them once, after the last tool.
        const bool has_shared_arguments = !tool->group.empty() && tool + 1 != tools.end() && !tool[1].group.empty();
        text += format_text("  {:<12} {}\n{}", tool->name, tool->help,
                            has_shared_arguments ? "" : format_settings(tool->settings, 15));
    }
    text += "\nShapes, for every tool that lists no place of its own and is not a button\n" +
            format_settings(get_shape_settings(), 2);
    if (!engine.material_keys.empty()) {
        text += "\nMaterial keys\n" + format_settings(engine.material_keys, 2);
    }
    if (!engine.reaction_keys.empty()) {
        text += "\nKeys of each of a material's reactions\n" + format_settings(engine.reaction_keys, 2);
    }
    return text + format_text("\nViews\n  {}\n", join_text(engine.views, ", "));
}

std::string list_devices() {
    std::string text = format_text("cpu   {}\n", create_cpu_device()->get_description());
    const CudaDeviceList gpus = find_cuda_devices();
    for (const std::string& description : gpus.descriptions) {
        text += format_text("cuda  {}\n", description);
    }
    return gpus.descriptions.empty() ? text + format_text("cuda  none: {}\n", gpus.unavailable_reason) : text;
}

} // namespace motes
