#pragma once

#include "engine/tool_table.hpp"
#include "engines/wells/state.hpp"

namespace motes::wells {

const ToolTable<State>& get_tool_table();

} // namespace motes::wells
