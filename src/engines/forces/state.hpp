#pragma once

#include "engines/forces/parameters.hpp"
#include "engines/forces/selection.hpp"
#include "engines/forces/tick_solver.hpp"

namespace motes::forces {

struct State {
    Parameters parameters;
    Board board;
    TickSolver solver; ///< Holds the tick that produced `board`, for interpolation.
    EditorView editor; ///< Only a scene's actions set it. The window's edits are in `display_actions`.
    std::vector<Action> display_actions;

    /// Returns `editor` as `display_actions` change it.
    EditorView get_displayed_view() const;
    FieldList get_fields();
};

} // namespace motes::forces
