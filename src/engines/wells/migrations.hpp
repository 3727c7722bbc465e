#pragma once

#include "state/migration.hpp"

namespace motes::wells {

std::vector<Migration> create_migrations();

} // namespace motes::wells
