#pragma once

#include "state/migration.hpp"

namespace motes::lattice {

std::vector<Migration> get_migrations();

} // namespace motes::lattice
