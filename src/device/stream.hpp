#pragma once

#include "device/device.hpp"
#include "kernels/device/block.hpp"

#include <span>
#include <utility>

namespace motes {

/// A kernel launch with the kernel's type erased. `launch_kernel` in launch.hpp creates it.
struct KernelLaunch {
    const char* name;
    std::span<const std::byte> arguments; ///< The kernel struct.
    GridSize grid_size;
    BlockSize block_size;
    std::size_t static_shared_bytes;
    std::size_t dynamic_shared_bytes;
    const void* cuda_entry;

    /// Runs one block on the host, with its threads in `thread_order` and its static shared memory at `shared`.
    void (*run_block)(const void* arguments, const BlockContext& context, std::span<const int> thread_order,
                      void* shared);
};

/// A copy of `row_count` rows of `row_bytes` each. The pitches are in bytes, and unused for a single row.
struct MemoryCopy {
    void* destination;
    const void* source;
    std::size_t row_bytes;
    std::size_t row_count = 1;
    std::size_t destination_pitch = 0;
    std::size_t source_pitch = 0;

    /// Performs the copy on the host.
    void copy_rows() const;
};

/// Marks a position in a stream.
class Event {
public:
    Event() = default;
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    virtual ~Event() = default;

    /// Waits for the commands that were enqueued before the event, and throws DeviceError if one failed.
    virtual void wait() = 0;
};

/// A queue of commands that a device runs in order, asynchronously to the host. Use it from one thread at a time.
/// Every member can throw DeviceError, also for an earlier command.
class Stream {
public:
    static constexpr std::size_t staging_bytes = std::size_t{4} << 20U;

    explicit Stream(std::shared_ptr<Device> device) : device_(std::move(device)) {}
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    virtual ~Stream() = default;

    Device& get_device() const { return *device_; }
    const CpuConfig& get_cpu_config() const { return device_->get_cpu_config(); }

    virtual void enqueue_zero(void* memory, std::size_t byte_count) = 0;

    /// The source must not be pinned. It may be reused as soon as this returns.
    virtual void enqueue_upload(const MemoryCopy& copy) = 0;

    /// The destination is valid after a later event or `synchronize`.
    virtual void enqueue_download(const MemoryCopy& copy) = 0;
    virtual void enqueue_kernel(const KernelLaunch& launch) = 0;

    /// The event must not outlive the stream.
    virtual std::unique_ptr<Event> record_event() = 0;
    virtual void synchronize() = 0;

    /// Returns pinned buffer 0 or 1, of `staging_bytes`, for a double-buffered download.
    std::byte* get_staging_buffer(int index);

private:
    std::shared_ptr<Device> device_;
    std::shared_ptr<void> staging_memory_;
};

} // namespace motes
