#pragma once

#include "engine/tool_table.hpp"
#include "engines/forces/state.hpp"

namespace motes::forces {

/// The handlers leave the selection unchanged; `get_selection_after` computes it.
const ToolTable<State>& get_tool_table();

} // namespace motes::forces
