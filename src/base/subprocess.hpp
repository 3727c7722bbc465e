#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <sys/types.h>
#include <vector>

namespace motes {

/// A child process, started without a shell. It has its own process group, so Ctrl-C does not interrupt it.
class Process {
public:
    struct Result {
        int exit_status; ///< 128 plus the signal number if a signal ended it.
        std::string output;
        std::string error_output;
    };

    /// Throws std::system_error if the program cannot be started.
    explicit Process(std::vector<std::string> arguments);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Writes to the child's standard input. Returns false if the child has closed it.
    bool write_input(std::span<const std::byte> bytes) const;

    /// Closes the child's standard input, and waits for the child to exit.
    Result wait_for_exit();

    /// Sends SIGTERM. Any thread may call this while another blocks in `wait_for_exit`.
    void terminate() const;

private:
    pid_t pid_ = 0;
    int stdin_descriptor_ = -1;
    int stdout_descriptor_ = -1;
    int stderr_descriptor_ = -1;
};

} // namespace motes
