#pragma once

#include "device/stream.hpp"

#include <cstddef>
#include <map>
#include <random>
#include <set>

namespace motes::testing {

/// Emulates a CUDA device on the host. It runs the real kernels over the real grid, with blocks and threads in shuffled
/// order. Its memory is initially poisoned, and the host can access that memory only by copying. A stream runs each
/// command as late as it may, so a missing wait gives a wrong result.
/// The emulator tests neither the code that nvcc generates nor performance.
class CudaEmulator final : public Device {
public:
    /// The limits of a GeForce with few multiprocessors.
    static constexpr DeviceLimits default_limits{3, std::size_t{99} * 1024, std::size_t{100} * 1024};

    explicit CudaEmulator(std::size_t capacity_bytes = std::size_t{1} << 30U, DeviceLimits limits = default_limits)
        : Device({.thread_count = 1}, limits), capacity_bytes_(capacity_bytes) {}

    /// Makes every later call throw, as after a real CUDA error.
    void inject_device_failure() { has_failed_ = true; }

    /// Makes every later launch skip its first block.
    void inject_wrong_result() { skipped_block_count_ = 1; }

    bool is_cpu() const override { return false; }
    std::string get_description() const override { return "CUDA emulator"; }
    std::size_t get_free_bytes() const override;
    void* allocate_memory(std::size_t byte_count) override;
    void release_memory(void* memory) noexcept override;
    std::shared_ptr<Stream> create_stream() override;

private:
    class MemoryAccessGuard;
    class EmulatedStream;

    void throw_if_failed() const;
    void check_allocation_bounds(const void* memory, std::size_t byte_count) const;
    void run_kernel(const KernelLaunch& launch);

    std::set<EmulatedStream*> streams_;
    std::size_t capacity_bytes_;
    std::map<const char*, std::size_t> allocations_;
    std::minstd_rand shuffle_random_{1};
    bool has_failed_ = false;
    int skipped_block_count_ = 0;
};

} // namespace motes::testing
