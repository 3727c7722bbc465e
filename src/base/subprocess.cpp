#include "base/subprocess.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace motes {
namespace {

std::string read_contents(int descriptor) {
    std::string text(std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor, text.data(), text.size(), 0), 0));
    return text;
}

} // namespace

Process::Process(std::vector<std::string> arguments) {
    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) {
        argv.push_back(argument.data());
    }
    argv.push_back(nullptr);

    std::array<int, 2> pipe_ends{};
    if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
    }
    stdin_descriptor_ = pipe_ends[1];
    fcntl(stdin_descriptor_, F_SETPIPE_SZ, 1 << 20); // A frame then needs a few writes, not hundreds.

    // Output goes to memory files, because a full pipe with no reader would block the child.
    stdout_descriptor_ = memfd_create("output", MFD_CLOEXEC);
    stderr_descriptor_ = memfd_create("errors", MFD_CLOEXEC);

    posix_spawn_file_actions_t file_actions;
    posix_spawn_file_actions_init(&file_actions);
    posix_spawn_file_actions_adddup2(&file_actions, pipe_ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&file_actions, stdout_descriptor_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&file_actions, stderr_descriptor_, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&pid_, argv[0], &file_actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&file_actions);
    close(pipe_ends[0]);
    if (error != 0) {
        close(stdin_descriptor_);
        close(stdout_descriptor_);
        close(stderr_descriptor_);
        throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
    }
}

Process::~Process() {
    if (stdin_descriptor_ >= 0) {
        wait_for_exit();
    }
    close(stdout_descriptor_);
    close(stderr_descriptor_);
}

bool Process::write_input(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written_bytes = ::write(stdin_descriptor_, bytes.data(), bytes.size());
        if (written_bytes < 0 && errno != EINTR) {
            return false;
        }
        bytes = bytes.subspan(std::max<ssize_t>(written_bytes, 0));
    }
    return true;
}

void Process::terminate() const {
    kill(-pid_, SIGTERM);
}

Process::Result Process::wait_for_exit() {
    close(std::exchange(stdin_descriptor_, -1));
    int status = -1;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_contents(stdout_descriptor_),
            read_contents(stderr_descriptor_)};
}

} // namespace motes
