#include "simulation/display_state.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace motes {

ValueMap extract_display_options(ValueMap& parameters, const EngineDescriptor& engine) {
    ValueMap options;
    for (const Setting& parameter : engine.parameters) {
        if (parameter.is_display) {
            options.insert(parameters.extract(parameter.name));
        }
    }
    return options;
}

Scene include_display_state(Scene scene, const DisplayState& display) {
    scene.parameters = merge_values(scene.parameters, display.options);
    if (scene.start_checkpoint) {
        scene.start_checkpoint->parameters = scene.parameters;
    }
    for (Action& action : scene.actions) {
        std::erase_if(action.values,
                      [&](const auto& entry) { return action.tool.empty() && display.options.contains(entry.first); });
    }
    std::erase_if(scene.actions, [](const Action& action) { return action.tool.empty() && action.values.empty(); });

    // The selection is omitted, because the scene's later actions would act on it.
    const std::vector<Tool> tools = scene.engine->create_tools(scene.materials);
    for (Action action : display.actions) {
        if (find_by_name(tools, "tool", action.tool).runs_on_load) {
            // The action is inserted last on its tick, so that the other actions keep their random streams.
            action.tick = scene.get_first_tick();
            scene.actions.insert(std::ranges::upper_bound(scene.actions, action.tick, {}, &Action::tick), action);
        }
    }
    return scene;
}

} // namespace motes
