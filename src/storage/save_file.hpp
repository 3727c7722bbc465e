#pragma once

#include "base/files.hpp"
#include "scene/scene.hpp"

namespace motes {

inline constexpr std::string_view save_extension = ".motes";

/// Writes `scene`, which must have a `start_checkpoint`, and returns the checksum. A past that exceeds a size limit is
/// omitted.
std::uint64_t write_save(const Scene& scene, AtomicFile& file);

/// Throws InputError for an invalid file. The engine validates the state only when a Simulation is created. A past that
/// is invalid, too large or from another physics version is ignored.
Scene read_save(const Path& path, const EngineList& engines);

/// Writes `scene` as TOML, and the save and images that it references to the same directory. Their names contain a
/// content hash, so they never overwrite a file that another scene needs.
Path export_scene(const Scene& scene, const Path& path, const EngineList& engines, OverwritePolicy existing);

} // namespace motes
