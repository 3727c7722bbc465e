#pragma once

#include "scene/scene.hpp"

#include <functional>
#include <string>

namespace motes {

/// Returns the file name by which the scene text references an image.
using ImageNameFunction = std::function<std::string(const DecodedImage&)>;

/// Returns TOML "key = value" lines that parse back to bit-identical values.
std::string serialize_values(const ValueMap& values, const ImageNameFunction& get_image_name = {});

/// Returns `scene` as TOML, omitting materials that are in `bundled`. A non-empty `save_name` names the file that holds
/// the scene's start checkpoint, parameters and materials.
std::string serialize_scene(const Scene& scene, const std::vector<Material>& bundled, const std::string& save_name,
                            const ImageNameFunction& get_image_name);

} // namespace motes
