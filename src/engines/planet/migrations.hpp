#pragma once

#include "state/migration.hpp"

namespace motes::planet {

void migrate_from_format_3(const SavedWorld& world);

} // namespace motes::planet
