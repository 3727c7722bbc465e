#pragma once

#include "engine/tool_table.hpp"
#include "engines/planet/state.hpp"

namespace motes::planet {

ToolTable<PlanetState> create_tool_table(const std::vector<Material>& materials);

} // namespace motes::planet
