#include "scene/scene_writer.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace motes {
namespace {

std::string serialize_string(std::string_view text) {
    const bool is_multiline = text.contains('\n');
    const std::string quotes(is_multiline ? 3 : 1, '"');
    std::string result = is_multiline ? quotes + '\n' : quotes;
    for (const char character : text) {
        if (character == '"' || character == '\\') {
            result += '\\';
        }
        const bool is_control = (character >= 0 && character < ' ' && character != '\n') || character == '\x7f';
        result += is_control ? format_text("\\u{:04x}", static_cast<int>(character)) : std::string(1, character);
    }
    return result + quotes;
}

struct ValueWriter {
    const ImageNameFunction& get_image_name;

    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(double number) const {
        return number == 0 && std::signbit(number) ? "-0.0" : format_number(number);
    }
    std::string operator()(const std::string& text) const { return serialize_string(text); }
    std::string operator()(Vec2 point) const { return format_text("[{}, {}]", (*this)(point.x), (*this)(point.y)); }
    std::string operator()(const std::shared_ptr<const DecodedImage>& image) const {
        return (*this)(get_image_name(*image));
    }
    std::string operator()(NameList names) const {
        std::ranges::transform(names, names.begin(), *this);
        return format_text("[{}]", join_text(names, ", "));
    }
};

NameList serialize_assignments(const ValueMap& values, const ImageNameFunction& get_image_name) {
    NameList result;
    for (const auto& [key, value] : values) {
        result.push_back(key + " = " + std::visit(ValueWriter{get_image_name}, value));
    }
    return result;
}

std::string serialize_inline_table(const ValueMap& values) {
    return format_text("{{ {} }}", join_text(serialize_assignments(values, {}), ", "));
}

std::string serialize_material(const Material& material, bool replaces_bundled) {
    std::string text = format_text("\n[materials.{}]\n{}{}", serialize_string(material.name),
                                   replaces_bundled ? "inherit = false\n" : "", serialize_values(material.values));
    if (!material.reactions.empty()) {
        text += "reactions = [\n";
        for (const ValueMap& reaction : material.reactions) {
            text += "    " + serialize_inline_table(reaction) + ",\n";
        }
        text += "]\n";
    }
    return text;
}

std::string serialize_view(const Scene& scene) {
    const Camera& camera = scene.camera;
    ValueMap values{{"name", scene.view}, {"zoom", camera.zoom}, {"yaw", camera.yaw}, {"pitch", camera.pitch}};
    const ValueMap defaults{{"name", ""}, {"zoom", Camera().zoom}, {"yaw", Camera().yaw}, {"pitch", Camera().pitch}};
    std::erase_if(values, [&](const auto& entry) { return defaults.at(entry.first) == entry.second; });
    if (camera.center) {
        values["center"] = *camera.center;
    }
    return values.empty() ? "" : "\n[view]\n" + serialize_values(values);
}

} // namespace

std::string serialize_values(const ValueMap& values, const ImageNameFunction& get_image_name) {
    return values.empty() ? "" : format_text("{}\n", join_text(serialize_assignments(values, get_image_name), "\n"));
}

std::string serialize_scene(const Scene& scene, const std::vector<Material>& bundled, const std::string& save_name,
                            const ImageNameFunction& get_image_name) {
    ValueMap header{{"about", scene.about}, {"hint", scene.hint}, {"save", save_name}};
    std::erase_if(header, [](const auto& entry) { return entry.second == Value(""); });
    std::string text = format_text("engine = \"{}\"\n{}seed = {}\nticks = {}\n", scene.engine->name,
                                   serialize_values(header), scene.seed, scene.ticks);
    if (save_name.empty()) {
        text += "\n[params]\n" + serialize_values(scene.parameters);
        for (const Material& material : scene.materials) {
            if (!std::ranges::contains(bundled, material)) {
                text += serialize_material(material, std::ranges::contains(bundled, material.name, &Material::name));
            }
        }
    }
    text += serialize_view(scene);
    for (const Action& action : scene.actions) {
        text += format_text("\n[[actions]]\ntick = {}\n", action.tick);
        text += action.tool.empty()
                    ? "set = " + serialize_inline_table(action.values) + "\n"
                    : serialize_values({{"tool", action.tool}}) + serialize_values(action.values, get_image_name);
    }
    return text;
}

} // namespace motes
