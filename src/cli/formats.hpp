#pragma once

#include "base/files.hpp"
#include "simulation/simulation.hpp"

#include <string>
#include <string_view>

namespace motes {

std::string format_json_result(const Simulation& simulation, double step_seconds);

/// Writes `text` to standard output. Throws std::system_error on failure.
void write_stdout(std::string_view text);
void flush_output();

} // namespace motes
