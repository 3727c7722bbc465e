#pragma once

#include "scene/scene.hpp"

#include <vector>

namespace motes {

/// Returns the bundled scenes sorted by engine and then by name, with each engine's default scene first.
std::vector<Scene> load_bundled_scenes(const EngineList& engines);

/// Returns a short, small scene that exercises all of `engine`'s kernels, for comparing devices.
Scene load_self_test_scene(const EngineDescriptor& engine, const EngineList& engines);

/// Returns a scene that has only the defaults of `engine`.
Scene make_empty_scene(const EngineDescriptor& engine, const EngineList& engines);

} // namespace motes
