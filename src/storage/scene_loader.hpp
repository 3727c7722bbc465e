#pragma once

#include "scene/scene_catalog.hpp"

#include <string>

namespace motes {

/// `argument` is a bundled scene name, an engine name, or the path of a scene file, a save or a file in an engine's
/// text format.
Scene load_scene(const std::string& argument, const EngineList& engines);

} // namespace motes
