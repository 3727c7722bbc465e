#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace motes {

using Path = std::filesystem::path;

/// Returns the extension in lower case, including the dot.
std::string get_extension(const Path& path);

/// Throws InputError if the file cannot be read or is larger than `max_bytes`.
std::string read_file(const Path& path, std::size_t max_bytes);

/// An XDG base directory. `get_xdg_directory` returns its "motes" subdirectory, which may not exist yet.
enum class XdgDirectory : std::uint8_t { config, data, state, cache };
Path get_xdg_directory(XdgDirectory directory);

/// Creates `directory` and its parents. Throws InputError on failure.
void create_directory_tree(const Path& directory);

/// Returns, for example, "name-2027-01-31-235959".
std::string append_timestamp(const std::string& name);

/// An unlinked file in the cache directory, which the system frees however the process ends.
class TemporaryFile {
public:
    TemporaryFile();

    /// Both functions are thread-safe. Unwritten bytes read as zero, and use no disk space.
    void write_at(std::size_t offset, std::span<const std::byte> bytes) const;
    void read_at(std::size_t offset, std::span<std::byte> destination) const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Returns the file descriptor that `path` names, if it is /dev/stdout, /dev/fd/3 or a link to such a path.
std::optional<int> find_descriptor(Path path);

/// Occupies descriptors 0 to 2 if they are closed, so that no output file receives what is printed.
void reserve_standard_descriptors();

/// Selects what happens when an output file already exists.
enum class OverwritePolicy : std::uint8_t { replace, keep_existing };

/// A file that is written under a temporary name and then renamed, so that a failure never damages the target. The
/// destructor removes it unless `commit` or `keep_temporary_file` was called.
class AtomicFile {
public:
    /// Throws InputError if `target` cannot be written. A device, pipe or descriptor is written in place.
    /// A file that is replaced keeps its permissions.
    explicit AtomicFile(const Path& target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// Returns "name.part.ext", which another process may write to.
    const Path& get_temporary_path() const { return path_; }

    void write(std::string_view bytes);

    /// Does nothing if `source` does not exist.
    void copy_permissions(const Path& source) const;

    /// Flushes, syncs and closes the file. Throws on a write error.
    void close();

    /// Renames the file and returns its final path, which is "name-2.ext" or similar if an existing file was kept.
    Path commit(OverwritePolicy policy);

    void keep_temporary_file() { is_temporary_ = false; }

private:
    [[noreturn]] void throw_write_error() const;

    Path target_;
    Path path_;
    bool is_temporary_ = true;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Writes `bytes` through an AtomicFile, and returns the final path.
Path write_file(const Path& path, std::string_view bytes, OverwritePolicy policy);

} // namespace motes
