#include "scene/scene_catalog.hpp"

#include "base/assets.hpp"
#include "scene/scene_reader.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace motes {

std::vector<Scene> load_bundled_scenes(const EngineList& engines) {
    std::vector<Scene> scenes;
    for (const auto& [path, text] : get_assets()) {
        if (path.starts_with("assets/scenes/")) {
            scenes.push_back(parse_scene(text, std::filesystem::path(path).stem(), engines));
        }
    }
    std::ranges::sort(scenes, {}, [](const Scene& scene) {
        return std::tuple(scene.engine, scene.name != scene.engine->default_scene, scene.name);
    });
    return scenes;
}

Scene load_self_test_scene(const EngineDescriptor& engine, const EngineList& engines) {
    return parse_scene(get_assets().at("assets/checks/" + engine.name + ".toml"), engine.name + " check", engines);
}

Scene make_empty_scene(const EngineDescriptor& engine, const EngineList& engines) {
    return parse_scene("engine = '" + engine.name + "'", engine.name, engines);
}

} // namespace motes
