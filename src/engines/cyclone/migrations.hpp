#pragma once

#include "state/migration.hpp"

namespace motes::cyclone {

void migrate_from_version_3(const SavedWorld& world);

} // namespace motes::cyclone
