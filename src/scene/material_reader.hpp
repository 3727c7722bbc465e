#pragma once

#include "engine/descriptor.hpp"

namespace motes {

class TomlDocument;

/// Returns the bundled materials of `engine`, overridden and extended by the `[materials]` table of `document`. The
/// scene text inside a save lists every material in full and in order, so with `is_save` nothing is inherited.
std::vector<Material> read_scene_materials(TomlDocument& document, const EngineDescriptor& engine, bool is_save);

} // namespace motes
