#pragma once

#include "base/files.hpp"
#include "simulation/device_selector.hpp"
#include "video/video_writer.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace motes {

/// The path that replaces the file name "-". It differs from /dev/stdout, which may be combined with `--json`.
inline constexpr std::string_view standard_output_path = "/dev/fd/1";

/// The parsed command line. Checks that depend on the scene are deferred to `load_configured_scene`.
struct Options {
    enum class Command : std::uint8_t { window, run, scenes, parameters, devices };

    Command command = Command::window;
    std::string engine_name; ///< The argument of `motes params`.

    std::string scene_source; ///< A name or path. An empty string selects the first engine's default scene.
    std::vector<std::string> assignments;
    std::optional<std::uint64_t> seed;
    std::optional<std::string> view;
    DeviceChoice device = DeviceChoice::automatic;
    CpuConfig cpu_config;

    // These options apply only to the window.
    Path capture_directory;
    Path frame_log_path;
    std::optional<std::size_t> history_bytes;

    // These options apply only to `motes run`.
    std::optional<Tick> tick_count;
    VideoSettings video_settings; ///< The size also applies to `--png`.
    std::optional<double> ticks_per_frame;
    Path video_path;
    Path png_path;
    Path stats_path;
    Path dump_directory;
    Path text_path;
    Path save_path;
    bool should_print_json = false;
    bool should_trace = false;

    /// Loads `scene_source` and applies the overrides from the command line.
    Scene load_configured_scene(const EngineList& engines) const;
};

/// Returns std::nullopt after printing the help or the version. Throws InputError for an invalid command line.
std::optional<Options> parse_options(int argc, const char* const* argv);

} // namespace motes
