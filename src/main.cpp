#include "base/diagnostics.hpp"
#include "base/error.hpp"
#include "cli/formats.hpp"
#include "cli/listings.hpp"
#include "cli/options.hpp"
#include "cli/output_paths.hpp"
#include "cli/run.hpp"
#include "engines/registry.hpp"
#include "gui/app.hpp"

#include <csignal>

namespace {

using namespace motes;

void run_command(const Options& options, const EngineList& engines) {
    switch (options.command) {
    case Options::Command::window:
        check_frame_log_path(options.frame_log_path);
        run_window(engines,
                   Workspace(engines, DeviceSelector(engines, options.device, options.cpu_config),
                             options.load_configured_scene(engines),
                             options.history_bytes.value_or(KeyframeCache::get_default_memory_budget())),
                   {options.capture_directory, options.frame_log_path});
        break;
    case Options::Command::run: run_scene(options, engines); break;
    case Options::Command::scenes: write_stdout(list_scenes(engines)); break;
    case Options::Command::parameters: write_stdout(list_parameters(engines, options.engine_name)); break;
    case Options::Command::devices: write_stdout(list_devices()); break;
    }
    flush_output();
}

} // namespace

int main(int argc, char** argv) {
    reserve_standard_descriptors();
    // With these signals ignored, a closed pipe or a file size limit causes a write error and not a silent exit.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        if (const std::optional<Options> options = parse_options(argc, argv)) {
            run_command(*options, get_registered_engines());
        }
        return 0;
    } catch (const std::exception& error) {
        print_diagnostic(get_error_message(error));
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
    }
}
