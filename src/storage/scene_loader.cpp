#include "storage/scene_loader.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "graphics/decoded_image.hpp"
#include "scene/scene_reader.hpp"
#include "storage/save_file.hpp"

#include <filesystem>

namespace motes {
namespace {

Scene read_toml_file(const Path& path, const EngineList& engines) {
    std::vector<Path> source_paths;
    const auto resolve_path = [&](const std::string& name) {
        return source_paths.emplace_back(path.parent_path() / name);
    };
    const SceneLoadContext context{
        [&](const std::string& name) { return read_file(resolve_path(name), max_image_file_bytes); },
        [&](const std::string& name) { return read_save(resolve_path(name), engines); }};
    Scene scene = parse_scene(read_file(path, max_scene_bytes), path, engines, context);
    scene.source_paths = source_paths;
    return scene;
}

/// Text editors and browsers append ".txt" to extensions that they do not know.
void reject_double_extension(const Path& path) {
    if (const std::string extension = get_extension(path.stem()); extension == ".toml" || extension == save_extension) {
        throw InputError(format_text("{}: the extension {} selects the board format; rename it to {}",
                                     escape_control_characters(path.string()), path.extension().string(),
                                     escape_control_characters(path.stem().string())));
    }
}

Scene read_scene_file(const std::string& path, const EngineList& engines) {
    const std::string extension = get_extension(path);
    NameList extensions{".toml", std::string(save_extension)};
    if (extension == extensions.front()) {
        return read_toml_file(path, engines);
    }
    if (extension == save_extension) {
        return read_save(path, engines);
    }
    for (const EngineDescriptor& engine : engines) {
        if (!engine.text_format) {
            continue;
        }
        if (extensions.emplace_back(engine.text_format->extension) == extension) {
            Scene scene = make_empty_scene(engine, engines);
            scene.actions = {engine.text_format->make_paste_action(read_file(path, max_scene_bytes), std::nullopt)};
            try {
                with_error_context(path,
                                   [&] { validate_action(scene.actions.front(), engine, engine.create_tools({})); });
            } catch (const InputError&) {
                reject_double_extension(path);
                throw;
            }
            scene.normalize_actions(true);
            return scene;
        }
    }
    throw InputError(format_text("{}: the name of a scene file must end in {}", escape_control_characters(path),
                                 join_text(extensions, " or ")));
}

} // namespace

Scene load_scene(const std::string& argument, const EngineList& engines) {
    if (argument.find_first_of("./") != std::string::npos) {
        Scene scene = read_scene_file(argument, engines);
        scene.source_paths.emplace_back(argument);
        scene.name = escape_control_characters(std::filesystem::path(argument).stem().string());
        return scene;
    }
    const std::vector<Scene> scenes = load_bundled_scenes(engines);
    for (const Scene& scene : scenes) {
        if (is_same_name(argument, scene.name) || is_same_name(argument, scene.engine->name)) {
            return scene;
        }
    }

    std::vector<std::string> valid_names = get_names(scenes);
    valid_names.append_range(get_names(engines));
    throw make_unknown_name_error("scene", argument, valid_names);
}

} // namespace motes
