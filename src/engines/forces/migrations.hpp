#pragma once

#include "state/migration.hpp"

namespace motes::forces {

std::vector<Migration> create_migrations();

} // namespace motes::forces
