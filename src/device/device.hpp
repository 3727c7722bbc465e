#pragma once

#include "device/cpu.hpp"

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

namespace motes {

class Stream;

/// The device has failed, and the contents of its memory are lost.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The limits from which kernels derive their grid and tile sizes. Every CUDA GPU meets the defaults.
struct DeviceLimits {
    int multiprocessor_count = 1;
    std::size_t max_block_shared_bytes = std::size_t{48} * 1024;
    std::size_t multiprocessor_shared_bytes = std::size_t{64} * 1024;
};

/// Owns memory, and creates the streams that operate on it.
class Device : public std::enable_shared_from_this<Device> {
public:
    explicit Device(CpuConfig cpu_config, DeviceLimits limits = {}) : cpu_config_(cpu_config), limits_(limits) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    /// Configures the work that runs on the host, whichever device holds the world.
    const CpuConfig& get_cpu_config() const { return cpu_config_; }
    const DeviceLimits& get_limits() const { return limits_; }

    /// Returns true if the host may access this device's memory directly, and its streams run commands immediately.
    virtual bool is_cpu() const = 0;
    virtual std::string get_description() const = 0;
    virtual std::size_t get_free_bytes() const = 0;

    /// Throws std::bad_alloc on failure. The contents are undefined.
    virtual void* allocate_memory(std::size_t byte_count) = 0;

    /// Waits for the enqueued commands first.
    virtual void release_memory(void* memory) noexcept = 0;

    /// Allocates host memory into which a download is asynchronous. Throws std::bad_alloc on failure.
    virtual std::shared_ptr<void> allocate_pinned(std::size_t byte_count) {
        return {allocate_aligned(byte_count), std::free};
    }

    /// The stream keeps this device alive.
    virtual std::shared_ptr<Stream> create_stream() = 0;

private:
    CpuConfig cpu_config_;
    DeviceLimits limits_;
};

std::shared_ptr<Device> create_cpu_device(CpuConfig cpu_config = {});

} // namespace motes
