#pragma once

#include "engine/tool_table.hpp"
#include "engines/lattice/state.hpp"

namespace motes::lattice {

/// Arguments of the burst and beam tools, and of aimed materials.
struct EmitterArguments {
    double magnitude = 1000;
    double angle = 0;
    NameList speed;
    NameList band;
    NameList type;

    Angle get_angle() const;

    /// Returns, for each channel, whether it receives light. Throws InputError for a name that is not in `axes`.
    std::vector<bool> select_channels(const Axes& axes) const;
};

const Schema<EmitterArguments>& get_emitter_schema();
ToolTable<State> create_tool_table(const std::vector<Material>& materials);

} // namespace motes::lattice
