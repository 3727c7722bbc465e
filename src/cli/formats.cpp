#include "cli/formats.hpp"

#include "base/format.hpp"

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

namespace motes {
namespace {

void check_stdout_error() {
    if (std::ferror(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
}

} // namespace

std::string format_json_result(const Simulation& simulation, double step_seconds) {
    nlohmann::ordered_json result{{"engine", simulation.get_scene().engine->name},
                                  {"tick", simulation.get_tick()},
                                  {"device", simulation.get_device().is_cpu() ? "cpu" : "cuda"},
                                  {"threads", simulation.get_device().get_cpu_config().thread_count},
                                  {"hash", format_text("{:016x}", simulation.compute_hash())},
                                  {"step_seconds", step_seconds}};
    const std::vector<std::string> names = simulation.get_engine().get_stat_names();
    const Stats stats = simulation.get_engine().get_stats();
    for (std::size_t index = 0; index < names.size(); ++index) {
        result["stats"][names[index]] = stats[index];
    }
    return result.dump() + "\n";
}

void write_stdout(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    check_stdout_error();
}

void flush_output() {
    std::fflush(stdout);
    check_stdout_error();
}

} // namespace motes
