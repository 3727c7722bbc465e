#include "base/files.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>

namespace motes {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Mode "e" sets close-on-exec, so that ffmpeg does not inherit the descriptor.
File open_file(const Path& path, const std::string& mode) {
    return {std::fopen(path.c_str(), (mode + "e").c_str()), std::fclose};
}

/// Reopening /dev/stdout by name would truncate the file that it is redirected to.
File duplicate_inherited_descriptor(int descriptor) {
    const bool is_inherited = fcntl(descriptor, F_GETFD) == 0;
    if (!is_inherited || (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return {nullptr, std::fclose};
    }
    return {fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "w"), std::fclose};
}

/// Creates the first of "stem`suffix`.ext", "stem-2`suffix`.ext", ... that does not exist, and sets `path` to it.
File create_unique_file(Path& path, std::string_view suffix) {
    const Path requested = path;
    for (int number = 1;; ++number) {
        path.replace_filename(format_text("{}{}{}{}", requested.stem().string(),
                                          number == 1 ? "" : format_text("-{}", number), suffix,
                                          requested.extension().string()));
        if (File file = open_file(path, "w+x"); file != nullptr || errno != EEXIST) {
            return file;
        }
    }
}

/// Prefetches for a sequential reader, so that disk reads overlap with processing. Linux's own read-ahead window is too
/// short for that, and it also truncates each larger request.
void read_ahead(int descriptor, std::size_t start, std::size_t size) {
    constexpr std::size_t window_bytes = std::size_t{32} << 20U;
    constexpr std::size_t request_bytes = std::size_t{128} << 10U;
    if (start == 0 || start / window_bytes != (start + size) / window_bytes) {
        for (std::size_t offset = start; offset < start + 2 * window_bytes; offset += request_bytes) {
            posix_fadvise(descriptor, static_cast<off_t>(offset), request_bytes, POSIX_FADV_WILLNEED);
        }
    }
}

std::string format_io_error(std::string_view verb, const Path& path) {
    const int error_number = errno;
    const char* remedy =
        error_number == ENOSPC || error_number == EDQUOT ? "; free some space or choose another directory" : "";
    return format_text("cannot {} {}: {}{}", verb, escape_control_characters(path.string()),
                       std::strerror(error_number), remedy);
}

} // namespace

std::string get_extension(const Path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char character) { return std::tolower(character); });
    return extension;
}

std::string read_file(const Path& path, std::size_t max_bytes) {
    const File file = open_file(path, "r");
    std::string text;
    std::array<char, 1U << 16U> chunk{};
    while (file != nullptr && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (text.size() > max_bytes) {
            throw InputError(format_text("{}: larger than the limit of {} MiB",
                                         escape_control_characters(path.string()), max_bytes >> 20U));
        }
    }
    if (file == nullptr || std::ferror(file.get()) != 0) {
        throw InputError(format_io_error("read", path));
    }
    return text;
}

Path get_xdg_directory(XdgDirectory directory) {
    constexpr std::array<std::pair<const char*, const char*>, 4> directories{{{"XDG_CONFIG_HOME", ".config"},
                                                                              {"XDG_DATA_HOME", ".local/share"},
                                                                              {"XDG_STATE_HOME", ".local/state"},
                                                                              {"XDG_CACHE_HOME", ".cache"}}};
    const auto get_variable = [](const char* name) {
        return Path(std::getenv(name) == nullptr ? "" : std::getenv(name));
    };
    const auto [name, default_path] = directories.at(static_cast<std::size_t>(directory));
    return (get_variable(name).is_absolute() ? get_variable(name) : get_variable("HOME") / default_path) / "motes";
}

void create_directory_tree(const Path& directory) {
    std::error_code error;
    if (std::filesystem::create_directories(directory, error); error) {
        throw InputError(format_text("cannot create directory {}: {}", escape_control_characters(directory.string()),
                                     error.message()));
    }
}

std::string append_timestamp(const std::string& name) {
    // An existing timestamp is removed, because a save inherits the name of the save that it was loaded from.
    const std::string timestamp = format_local_time("-%Y-%m-%d-%H%M%S", std::time(nullptr));
    const auto matches_pattern = [](unsigned char character, unsigned char pattern) {
        return std::isdigit(pattern) != 0 ? std::isdigit(character) != 0 : character == pattern;
    };
    return std::string(name.begin(), std::ranges::search(name, timestamp, matches_pattern).begin()) + timestamp;
}

TemporaryFile::TemporaryFile() : file_(nullptr, std::fclose) {
    create_directory_tree(get_xdg_directory(XdgDirectory::cache));
    Path path = get_xdg_directory(XdgDirectory::cache) / "scratch";
    file_ = create_unique_file(path, "");
    if (file_ == nullptr || unlink(path.c_str()) != 0) {
        throw std::runtime_error(format_io_error("write", path));
    }
}

void TemporaryFile::write_at(std::size_t offset, std::span<const std::byte> bytes) const {
    if (pwrite(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes)) {
        throw std::runtime_error(format_io_error("write in", get_xdg_directory(XdgDirectory::cache)));
    }
}

void TemporaryFile::read_at(std::size_t offset, std::span<std::byte> destination) const {
    read_ahead(fileno(file_.get()), offset, destination.size());
    const ssize_t size = pread(fileno(file_.get()), destination.data(), destination.size(), static_cast<off_t>(offset));
    if (size < 0) {
        throw std::runtime_error(format_io_error("read from", get_xdg_directory(XdgDirectory::cache)));
    }
    std::ranges::fill(destination.subspan(size), std::byte{0});
}

std::optional<int> find_descriptor(Path path) {
    constexpr int max_link_count = 40;
    std::error_code error;
    const Path descriptor_directory = std::filesystem::canonical("/dev/fd", error);
    for (int link_index = 0; link_index < max_link_count && !error; ++link_index) {
        const Path directory = std::filesystem::canonical(std::filesystem::absolute(path).parent_path(), error);
        if (!error && directory == descriptor_directory) {
            const std::string name = path.filename();
            int descriptor = -1;
            std::from_chars(name.data(), name.data() + name.size(), descriptor);
            return descriptor;
        }
        path = directory / std::filesystem::read_symlink(path, error);
    }
    return std::nullopt;
}

void reserve_standard_descriptors() {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY); // Takes the lowest free descriptor. Writes to it still fail.
        }
    }
}

AtomicFile::AtomicFile(const Path& target) : target_(target), path_(target), file_(nullptr, std::fclose) {
    std::error_code ignored; // The open call below reports the same error in more detail.
    const std::filesystem::file_status status = std::filesystem::status(target, ignored);
    if (const std::optional<int> descriptor = find_descriptor(target)) {
        is_temporary_ = false;
        file_ = duplicate_inherited_descriptor(*descriptor);
    } else if (exists(status) && !is_regular_file(status)) {
        is_temporary_ = false;
        file_ = open_file(target, "w");
    } else if (!exists(status) || access(target.c_str(), W_OK) == 0) {
        // For a symbolic link, the link's target is replaced.
        path_ = target_ = exists(status) && is_symlink(target) ? canonical(target) : target;
        file_ = create_unique_file(path_, ".part");
    }
    if (file_ == nullptr) {
        throw InputError(format_io_error("write", target));
    }
    copy_permissions(target_);
}

void AtomicFile::copy_permissions(const Path& source) const {
    if (struct stat attributes{}; is_temporary_ && stat(source.c_str(), &attributes) == 0) {
        // Only root can change the owner, and FAT has no modes, so these calls may fail.
        if (fchown(fileno(file_.get()), attributes.st_uid, attributes.st_gid) != 0) {
            std::ignore = fchown(fileno(file_.get()), static_cast<uid_t>(-1), attributes.st_gid);
        }
        fchmod(fileno(file_.get()), attributes.st_mode & ACCESSPERMS);
    }
}

AtomicFile::~AtomicFile() {
    if (is_temporary_) {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
}

void AtomicFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        throw_write_error();
    }
}

void AtomicFile::close() {
    if (file_ != nullptr && (std::fflush(file_.get()) != 0 || (is_temporary_ && fsync(fileno(file_.get())) != 0) ||
                             std::fclose(file_.release()) != 0)) {
        throw_write_error();
    }
}

Path AtomicFile::commit(OverwritePolicy policy) {
    close();
    Path name = target_;
    if (is_temporary_) {
        if ((policy == OverwritePolicy::keep_existing && create_unique_file(name, "") == nullptr) ||
            std::rename(path_.c_str(), name.c_str()) != 0) {
            throw_write_error();
        }
        is_temporary_ = false;
    }
    return name;
}

Path write_file(const Path& path, std::string_view bytes, OverwritePolicy policy) {
    AtomicFile file(path);
    file.write(bytes);
    return file.commit(policy);
}

void AtomicFile::throw_write_error() const {
    throw std::runtime_error(format_io_error("write", target_));
}

} // namespace motes
