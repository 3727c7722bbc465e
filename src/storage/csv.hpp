#pragma once

#include "engine/engine.hpp"

namespace motes {

// Both results end in a newline. The first column is the tick.
std::string format_csv_header(const std::vector<std::string>& stat_names);
std::string format_csv_row(Tick tick, const Stats& stats);

} // namespace motes
