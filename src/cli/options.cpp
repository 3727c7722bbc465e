#include "cli/options.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "storage/scene_loader.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

namespace motes {
namespace {

constexpr int max_thread_count = 1024;

// Setting parses the value, because CLI11 would read "010" as octal and accept NaN.
template <class Store>
void add_validated_option(CLI::App& app, const Setting& setting, const std::string& placeholder, const Store& store) {
    app.add_option_function<std::string>(
           setting.name, [=](const std::string& text) { store(setting.parse_value(text)); }, setting.help)
        ->type_name(placeholder);
}

template <class Enum>
void add_choice_option(CLI::App& app, const char* name, Enum& target, const std::vector<std::string>& choices,
                       const char* help) {
    add_validated_option(app, {.name = name, .type = Setting::Type::choice, .choices = choices, .help = help},
                         CLI::detail::join(choices, "|"), [&target, choices](const Value& value) {
                             target = static_cast<Enum>(std::ranges::find(choices, std::get<std::string>(value)) -
                                                        choices.begin());
                         });
}

template <class Store>
void add_text_option(CLI::App& app, const std::string& name, const char* placeholder, const char* help,
                     const Store& store) {
    const auto validate_and_store = [=](const std::string& text) {
        if (text.empty()) {
            throw InputError(name + " needs a value");
        }
        if (text.starts_with("--") || text == "-h") {
            throw InputError(format_text("{} needs a value, but is followed by the option {}", name, quote_text(text)));
        }
        store(text);
    };
    app.add_option_function<std::string>(name, validate_and_store, help)->type_name(placeholder);
}

void add_path_option(CLI::App& app, const std::string& name, Path& target, const char* placeholder, const char* help) {
    const bool can_stream = name == "--stats" || name == "--text" || name == "--png";
    add_text_option(app, name, placeholder, help, [=, &target](const std::string& text) {
        if (text == "-" && !can_stream) {
            throw InputError(name + " cannot write to standard output ('-'); specify a path");
        }
        target = text == "-" ? standard_output_path : text;
    });
}

Size parse_size(const std::string& text) {
    const std::size_t separator_index = text.find_first_of("xX");
    if (separator_index == std::string::npos) {
        throw InputError("--size must be WIDTHxHEIGHT, such as 1920x1080, not " + quote_text(text));
    }
    const Setting dimension{
        .name = "--size width or height", .type = Setting::Type::integer, .min = 2, .max = max_image_side};
    const auto parse_dimension = [&](const std::string& part) {
        return static_cast<int>(std::get<double>(dimension.parse_value(part)));
    };
    return {parse_dimension(text.substr(0, separator_index)), parse_dimension(text.substr(separator_index + 1))};
}

std::uint64_t parse_seed(std::string_view text) {
    std::uint64_t seed = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
    if (error != std::errc() || end != text.end() || seed > std::numeric_limits<std::int64_t>::max()) {
        throw InputError("--seed must be an integer from 0 to 2^63 - 1, not " + quote_text(text));
    }
    return seed;
}

void add_scene_options(CLI::App& app, Options& options) {
    const auto add_assignment = [&options](const std::string& text) { options.assignments.push_back(text); };
    // The callback receives every value unmodified; CLI11's list parsing would split a value such as [1, 2].
    app.add_option("--set", "Override a parameter, or materials.NAME.KEY; `motes params ENGINE` lists them")
        ->type_name("KEY=VALUE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each(add_assignment);
    add_text_option(app, "--seed", "N", "Override the scene's seed",
                    [&](const std::string& text) { options.seed = parse_seed(text); });
    add_text_option(app, "--view", "NAME", "One of the engine's views",
                    [&](const std::string& text) { options.view = text; });
    add_choice_option(app, "--device", options.device, device_choice_names, "Where the world runs (default: auto)");
    add_validated_option(
        app,
        {.name = "--threads",
         .type = Setting::Type::integer,
         .min = 1,
         .max = max_thread_count,
         .help = "CPU threads (default: one a core)"},
        "N", [&](const Value& value) { options.cpu_config.thread_count = static_cast<int>(std::get<double>(value)); });
}

void add_run_options(CLI::App& run, Options& options) {
    const auto to_integer = [](const Value& value) { return static_cast<Tick>(std::get<double>(value)); };
    add_validated_option(run,
                         {.name = "--ticks",
                          .type = Setting::Type::integer,
                          .max = max_tick,
                          .help = "Ticks to advance (default: the scene's own)"},
                         "N", [=, &options](const Value& value) { options.tick_count = to_integer(value); });
    add_path_option(run, "--video", options.video_path, "FILE", "Record an .mp4, .webm or .gif");
    add_path_option(run, "--png", options.png_path, "FILE", "A picture of the final state");
    add_text_option(run, "--size", "WxH", "Of the video and picture (default: 1280x720)",
                    [&](const std::string& text) { options.video_settings.size = parse_size(text); });
    add_validated_option(
        run,
        {.name = "--fps",
         .type = Setting::Type::integer,
         .min = 1,
         .max = max_fps,
         .help = "Frames a second (default: 30)"},
        "N", [=, &options](const Value& value) { options.video_settings.fps = static_cast<int>(to_integer(value)); });
    add_validated_option(
        run, {.name = "--ticks-per-frame", .min = 0.01, .max = 1e9, .help = "Default: as fast as the window runs"}, "N",
        [&](const Value& value) { options.ticks_per_frame = std::get<double>(value); });
    add_choice_option(run, "--quality", options.video_settings.quality, {quality_names.begin(), quality_names.end()},
                      "Of the video (default: good)");
    add_path_option(run, "--stats", options.stats_path, "FILE",
                    "The stats as CSV, a row per tick; - is standard output");
    add_path_option(run, "--dump", options.dump_directory, "DIR", "The final state as NumPy arrays");
    add_path_option(run, "--save", options.save_path, "FILE",
                    "The final state as a .motes file, to be continued exactly");
    add_path_option(run, "--text", options.text_path, "FILE",
                    "The final state as text, for an engine that has a text form");
    run.add_flag("--trace", options.should_trace, "Print every tick as text, likewise");
    run.add_flag("--json", options.should_print_json, "Print the result as one JSON object");
}

void reject_unknown_arguments(const CLI::App& app) {
    for (const std::string& argument : app.remaining()) {
        if (argument == "--") {
            continue;
        }
        if (!argument.starts_with('-')) {
            throw InputError("unexpected argument " + quote_text(argument) + "; see motes --help");
        }
        const std::string name = argument.substr(0, argument.find('='));
        if (app.get_parent() == nullptr && app.get_subcommand("run")->get_option_no_throw(name) != nullptr) {
            throw InputError(name + " is an option of `motes run SCENE`, not of the window");
        }
        std::vector<std::string> option_names;
        for (const CLI::Option* option :
             app.get_options([](const CLI::Option* candidate) { return candidate->nonpositional(); })) {
            option_names.push_back(option->get_name());
        }
        throw make_unknown_name_error("option", name, option_names);
    }
}

} // namespace

Scene Options::load_configured_scene(const EngineList& engines) const {
    Scene result =
        load_scene(scene_source.empty() && command == Command::window ? engines.front().name : scene_source, engines);
    result.apply_overrides(assignments);
    result.seed = seed.value_or(result.seed);
    result.ticks = tick_count.value_or(result.ticks);
    if (view) {
        result.select_view(*view);
    }
    if ((should_trace || !text_path.empty()) && !result.engine->text_format) {
        throw InputError(format_text("{}: engine {} has no text format", should_trace ? "--trace" : "--text",
                                     quote_text(result.engine->name)));
    }
    return result;
}

std::optional<Options> parse_options(int argc, const char* const* argv) {
    Options options;
    const char* const scene_help = "A bundled scene, an engine, a .toml scene, a .motes save or a .txt board";
    CLI::App app("Motes, a physics sandbox. With no command, it opens the window.", "motes");
    app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", "motes " MOTES_VERSION);
    app.add_option("SCENE", options.scene_source, scene_help)->type_name("");
    add_scene_options(app, options);
    add_path_option(app, "--captures", options.capture_directory, "DIR",
                    "Where F9 and F12 put their files (default: Motes, in your Videos folder)");
    add_path_option(app, "--frame-log", options.frame_log_path, "FILE",
                    "Add a row for each frame shown: seconds, tick, commands done");

    add_validated_option(app,
                         {.name = "--history",
                          .type = Setting::Type::integer,
                          .max = 1e6,
                          .help = "Memory for rewinding (default: 1536, or a third of what is free)"},
                         "MIB", [&](const Value& value) {
                             options.history_bytes = static_cast<std::size_t>(std::get<double>(value)) << 20U;
                         });

    const auto add_command = [&](const char* name, Options::Command command, const char* help) {
        return app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
    };
    CLI::App* run = add_command("run", Options::Command::run, "Run a scene with no window");
    run->add_option("SCENE", options.scene_source, scene_help)->type_name("")->required();
    add_scene_options(*run, options);
    add_run_options(*run, options);
    add_command("scenes", Options::Command::scenes, "List the bundled scenes");
    add_command("params", Options::Command::parameters, "List an engine's parameters and tools")
        ->add_option("ENGINE", options.engine_name)
        ->type_name("")
        ->required();
    add_command("devices", Options::Command::devices, "List the CPU and any CUDA cards");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(escape_control_characters(error.what()) + "; see motes --help");
    }
    reject_unknown_arguments(app);
    for (const CLI::App* command : app.get_subcommands()) {
        reject_unknown_arguments(*command);
    }
    return options;
}

} // namespace motes
