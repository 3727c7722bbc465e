#pragma once

#include "scene/scene.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace motes {

/// Resolves the external files that a scene's text references.
struct SceneLoadContext {
    std::function<std::string(const std::string& name)> read_image;
    std::function<Scene(const std::string& name)> read_save;

    /// These are set for the scene text inside a save, which lists all of its materials in order.
    std::optional<Tick> saved_tick;
    std::optional<std::uint32_t> save_version;
};

/// Throws an InputError whose message starts with `source_name` and the line number.
Scene parse_scene(std::string_view toml, const std::string& source_name, const EngineList& engines,
                  const SceneLoadContext& context = {});

/// Parses a TOML document that consists of one table of `settings`.
ValueMap parse_values(std::string_view toml, const std::string& source_name, const SettingList& settings);

} // namespace motes
