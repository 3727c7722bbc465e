#include "cli/dump_directory.hpp"

#include "base/format.hpp"
#include "cli/output_paths.hpp"
#include "storage/npy.hpp"

#include <algorithm>
#include <list>

namespace motes {
namespace {

namespace fs = std::filesystem;

/// Checks the contents of `path`, because an unrelated file may have the name of a dump file.
bool is_dump_file(const Path& path, const ExportFile& file) {
    if (!fs::is_regular_file(path)) {
        return false;
    }
    const std::string prefix = read_prefix(path);
    return file.first_line.empty() ? is_own_npy_header(prefix) : prefix.starts_with(file.first_line + '\n');
}

Path create_numbered_directory(const Path& path) {
    const Path base = path.filename().empty() ? path.parent_path() : path;
    for (int number = 2;; ++number) {
        const Path candidate = format_text(
            "{}-{}", base.filename() == "." || base.filename() == ".." ? (base / "dump").string() : base.string(),
            number);
        if (!fs::exists(candidate) && fs::create_directory(candidate)) {
            return candidate;
        }
    }
}

} // namespace

DumpDirectory::DumpDirectory(Path path, const EngineList& engines)
    : path_(std::move(path)), engines_(engines), was_created_(!fs::exists(path_)) {
    create_directory_tree(path_);
    const AtomicFile writability_probe(path_ / "dump");
}

DumpDirectory::~DumpDirectory() {
    if (std::error_code ignored_error; was_created_) {
        fs::remove(path_, ignored_error);
    }
}

std::vector<Path> DumpDirectory::list_previous_dump_files() const {
    std::vector<Path> paths;
    for (const EngineDescriptor& engine : engines_) {
        for (const ExportFile& file : engine.export_files) {
            if (is_dump_file(path_ / file.name, file)) {
                paths.push_back(path_ / file.name);
            }
        }
    }
    return paths;
}

Path DumpDirectory::write_dumps(FieldList dumps, OverwritePolicy overwrite_policy,
                                const std::vector<Path>& protected_files) const {
    std::erase_if(dumps, [](const Field& field) { return !field.options.is_dumped; });
    std::vector<Path> stale_files = list_previous_dump_files();
    const bool is_occupied = !stale_files.empty() || std::ranges::any_of(dumps, [&](const Field& dump) {
        return fs::exists(path_ / get_dump_file_name(dump));
    });
    const Path directory =
        overwrite_policy == OverwritePolicy::keep_existing && is_occupied ? create_numbered_directory(path_) : path_;
    std::list<AtomicFile> files;
    for (const Field& dump : dumps) {
        write_dump(dump, files.emplace_back(directory / get_dump_file_name(dump)));
        files.back().close();
    }
    for (AtomicFile& file : files) {
        file.commit(OverwritePolicy::replace);
    }
    if (overwrite_policy == OverwritePolicy::replace) {
        for (const Path& path : stale_files) {
            if (!std::ranges::contains(dumps, path.filename().string(), get_dump_file_name) &&
                std::ranges::none_of(protected_files, [&](const Path& other) { return is_same_file(path, other); })) {
                fs::remove(path);
            }
        }
    }
    return directory;
}

} // namespace motes
