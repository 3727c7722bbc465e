#include "cli/run.hpp"

#include "base/diagnostics.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/signals.hpp"
#include "cli/formats.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "simulation/batch_runner.hpp"

#include <atomic>
#include <csignal>
#include <unistd.h>

namespace motes {
namespace {

// A signal handler can access only global state.
std::atomic<Clock::time_point> first_signal_time;
static_assert(decltype(first_signal_time)::is_always_lock_free);

bool is_interrupted() {
    return first_signal_time.load() != Clock::time_point();
}

/// Records the first signal. A SIGINT more than one second later terminates the process immediately. The delay is
/// needed because shells and `timeout` send a signal twice in quick succession.
void handle_signal(int signal_number) {
    if (!is_interrupted()) {
        first_signal_time = Clock::now();
    } else if (signal_number == SIGINT && get_elapsed_seconds(first_signal_time) > 1) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
}

/// Advances until the last tick, a signal, or the failure of every output. Returns the seconds spent advancing.
double run_simulation(Simulation& simulation, Outputs& outputs, const Options& options) {
    const Scene& scene = simulation.get_scene();
    // Rows printed to the same terminal would interleave with the progress bar.
    const bool has_row_output =
        options.should_trace || find_descriptor(options.stats_path.empty() ? "." : options.stats_path);
    ProgressBar progress_bar(has_row_output && isatty(STDOUT_FILENO) == 1 ? 0 : scene.ticks);
    const auto finish_batch = [&](const Simulation&) {
        outputs.write_trace(simulation);
        progress_bar.update_progress(simulation.get_tick() - scene.get_first_tick());
        return !is_interrupted() && !outputs.have_all_failed();
    };
    BatchRunner batch_runner(simulation, scene.get_first_tick() + scene.ticks, finish_batch,
                             outputs.start_stats(simulation), options.should_trace ? 1 : max_tick);
    outputs.write_trace(simulation);
    if (outputs.has_video()) {
        batch_runner.record_frames(
            options.ticks_per_frame.value_or(scene.engine->ticks_per_second / options.video_settings.fps),
            [&](double interpolation_delay) { outputs.add_frame(simulation, interpolation_delay); });
    } else {
        batch_runner.run_to_end();
    }
    return batch_runner.get_step_seconds();
}

/// Combines `errors` into one line. The first error determines the exit status.
[[noreturn]] void throw_errors(const std::vector<std::exception_ptr>& errors,
                               const std::vector<std::string>& written_paths) {
    std::vector<std::string> messages;
    bool is_input_error = false;
    for (const std::exception_ptr& exception : errors) {
        try {
            std::rethrow_exception(exception);
        } catch (const std::exception& error) {
            is_input_error = messages.empty() ? dynamic_cast<const InputError*>(&error) != nullptr : is_input_error;
            messages.push_back(get_error_message(error));
        }
    }
    if (!written_paths.empty()) {
        messages.push_back("wrote " + join_text(written_paths, ", "));
    }
    if (is_input_error) {
        throw InputError(join_text(messages, "; "));
    }
    throw std::runtime_error(join_text(messages, "; "));
}

} // namespace

void run_scene(const Options& options, const EngineList& engines) {
    Scene scene = options.load_configured_scene(engines);
    DeviceSelector device_selector(engines, options.device, options.cpu_config);
    const std::shared_ptr<Device> device = device_selector.select_device(scene);
    validate_scene_resources(scene, *device);
    print_diagnostic(device_selector.take_warning());

    install_termination_handler(handle_signal);
    const Tick end_tick = scene.get_first_tick() + scene.ticks;
    Outputs outputs(options, scene, engines);
    Simulation simulation(std::move(scene), device);
    std::vector<std::exception_ptr> errors;
    bool has_valid_state = true;
    double step_seconds = 0;
    try {
        step_seconds = run_simulation(simulation, outputs, options);
        if (simulation.get_tick() < end_tick && is_interrupted()) {
            errors.push_back(std::make_exception_ptr(
                std::runtime_error(format_text("interrupted at tick {}", simulation.get_tick()))));
        }
    } catch (const std::exception& error) {
        // A rejected action changes nothing, but a failure within a tick leaves the state partially updated.
        has_valid_state = dynamic_cast<const InputError*>(&error) != nullptr;
        errors.push_back(std::current_exception());
    }

    // The results of an incomplete run do not replace those of a complete one.
    const OverwritePolicy overwrite_policy = errors.empty() ? OverwritePolicy::replace : OverwritePolicy::keep_existing;
    outputs.finish_streams(overwrite_policy);
    if (has_valid_state) {
        outputs.write_final_state(simulation, overwrite_policy);
        outputs.write_json(simulation, step_seconds);
    }
    errors.append_range(outputs.get_errors());
    if (!errors.empty()) {
        throw_errors(errors, outputs.get_written_paths());
    }
}

} // namespace motes
