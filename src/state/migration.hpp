#pragma once

#include "schema/action.hpp"
#include "state/snapshot.hpp"

namespace motes {

/// The contents of a save, after its scene has been parsed.
struct SavedWorld {
    ValueMap& parameters;
    std::vector<Material>& materials;
    StateSnapshot& state;
};

/// Converts a save of format `from_version` to the next format. Only migrations know old layouts. The save can be
/// damaged; restoring the result validates it. Before format 4, every entry is an array of uint8, and an empty one is
/// missing.
struct Migration {
    std::uint32_t from_version;
    void (*migrate_world)(const SavedWorld& world);
};

} // namespace motes
