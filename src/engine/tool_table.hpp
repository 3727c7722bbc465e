#pragma once

#include "schema/action.hpp"

#include <algorithm>
#include <vector>

namespace motes {

/// Declares each of an engine's tools together with the function that applies it to the engine's `State`.
template <class State> class ToolTable {
public:
    using Handler = void (*)(State& state, const Action& action, Random random);

    void add_tool(Tool tool, Handler handler) {
        tools_.push_back(std::move(tool));
        handlers_.push_back(handler);
    }

    const std::vector<Tool>& get_tools() const { return tools_; }

    /// `action` must have been validated against `get_tools`.
    void apply_action(State& state, const Action& action, Random random) const {
        const auto tool = std::ranges::find(tools_, action.tool, &Tool::name);
        handlers_.at(tool - tools_.begin())(state, action, random);
    }

private:
    std::vector<Tool> tools_;
    std::vector<Handler> handlers_;
};

} // namespace motes
