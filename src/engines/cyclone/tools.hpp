#pragma once

#include "engine/tool_table.hpp"
#include "engines/cyclone/state.hpp"

namespace motes::cyclone {

const ToolTable<State>& get_tool_table();

} // namespace motes::cyclone
