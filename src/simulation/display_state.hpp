#pragma once

#include "scene/scene.hpp"

namespace motes {

/// Holds the user's changes that affect only rendering. They apply to every tick and are not recorded in the timeline.
struct DisplayState {
    ValueMap options;            ///< These override the scene's values of parameters that have `is_display`.
    std::vector<Action> actions; ///< There is at most one action per tool.
};

/// Moves the display options out of `parameters`, and returns them.
ValueMap extract_display_options(ValueMap& parameters, const EngineDescriptor& engine);

/// Returns `scene` with `display` merged into its parameters and initial actions, except for the selection.
Scene include_display_state(Scene scene, const DisplayState& display);

} // namespace motes
