#include "cli/output_paths.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "scene/scene_catalog.hpp"
#include "storage/image_extensions.hpp"
#include "storage/save_file.hpp"

#include <cctype>
#include <fstream>

namespace motes {
namespace {

namespace fs = std::filesystem;

/// Returns whether `extension` implies a format. Other extensions, such as .txt or .dat, are allowed for a new file.
bool is_format_extension(std::string_view extension) {
    constexpr std::array<std::string_view, 7> other_extensions{".toml", save_extension, ".npy", ".npz",
                                                               ".json", ".xlsx",        ".pdf"};
    return std::ranges::contains(other_extensions, extension) || is_image_extension(extension) ||
           std::ranges::contains(video_extensions, extension);
}

bool is_board_file(const Path& path, const EngineDescriptor& engine) {
    try {
        validate_action(engine.text_format->make_paste_action(read_file(path, max_scene_bytes), std::nullopt), engine,
                        engine.create_tools({}));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// `has_expected_format` inspects an existing file whose extension is not `expected_extension`.
void check_file_format(std::string_view option, const Path& path, std::string_view expected_extension,
                       const std::function<bool()>& has_expected_format) {
    if (path.empty() || find_descriptor(path)) {
        return;
    }
    std::error_code error;
    const bool has_contents = fs::is_regular_file(path, error) && fs::file_size(path, error) > 0;
    const std::string extension = get_extension(has_contents ? fs::canonical(path) : path);
    if (extension == expected_extension) {
        return;
    }
    if (is_format_extension(extension)) {
        throw InputError(format_text("{} {}: {} is the extension of another format; use {}", option,
                                     escape_control_characters(path.string()), extension, expected_extension));
    }
    if (has_contents && !has_expected_format()) {
        throw InputError(format_text("{} {}: the path holds a file of another kind; delete it, or choose another path",
                                     option, escape_control_characters(path.string())));
    }
}

void check_distinct_paths(const Options& options, const Scene& scene) {
    std::vector<Path> outputs = list_output_files(options);
    if (!options.dump_directory.empty()) {
        outputs.push_back(options.dump_directory);
        for (const ExportFile& file : scene.engine->export_files) {
            outputs.push_back(options.dump_directory / file.name);
        }
    }
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        const auto is_same_as_output = [&](const Path& other) { return is_same_file(*output, other); };
        if (std::ranges::any_of(scene.source_paths, is_same_as_output)) {
            throw InputError(escape_control_characters(output->string()) +
                             " is the scene itself or one of its input files; choose another output path");
        }
        if (std::any_of(outputs.begin(), output, is_same_as_output)) {
            throw InputError(escape_control_characters(output->string()) +
                             " is the path of two outputs; use a distinct path for each");
        }
    }
}

} // namespace

std::string read_prefix(const Path& path) {
    std::string prefix(128, '\0');
    std::ifstream(path, std::ios::binary).read(prefix.data(), std::ssize(prefix));
    return prefix;
}

bool is_same_file(const Path& first, const Path& second) {
    std::error_code error;
    const auto resolve_path = [&](const Path& path) { return fs::weakly_canonical(fs::absolute(path), error); };
    return fs::equivalent(first, second, error) || (resolve_path(first) == resolve_path(second) && !error);
}

std::vector<Path> list_output_files(const Options& options) {
    std::vector<Path> files{options.video_path, options.png_path, options.text_path, options.save_path,
                            options.stats_path};
    std::erase(files, Path());
    return files;
}

void check_output_paths(const Options& options, const Scene& scene) {
    if (!options.save_path.empty() && get_extension(options.save_path) != save_extension) {
        throw InputError(format_text("--save {}: the file name must end in {}",
                                     escape_control_characters(options.save_path.string()), save_extension));
    }
    const auto standard_output_count = std::ranges::count(list_output_files(options), standard_output_path);
    if (standard_output_count + std::ranges::count(std::array{options.should_print_json, options.should_trace}, true) >
        1) {
        throw InputError("only one of --stats -, --text -, --png -, --json and --trace can write to standard output");
    }
    check_distinct_paths(options, scene);
    check_file_format("--stats", options.stats_path, ".csv",
                      [&] { return read_prefix(options.stats_path).starts_with("tick,"); });
    check_file_format("--png", options.png_path, ".png",
                      [&] { return read_prefix(options.png_path).starts_with("\x89PNG"); });
    if (scene.engine->text_format) {
        check_file_format("--text", options.text_path, scene.engine->text_format->extension,
                          [&] { return is_board_file(options.text_path, *scene.engine); });
    }
}

void check_frame_log_path(const Path& path) {
    check_file_format("--frame-log", path, ".csv",
                      [&] { return std::isdigit(static_cast<unsigned char>(read_prefix(path).front())) != 0; });
}

} // namespace motes
