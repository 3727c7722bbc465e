#include "tests/support/cuda_emulator.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <new>
#include <numeric>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <vector>

namespace motes::testing {
namespace {

/// A float of these bytes is NaN.
constexpr std::byte poison_byte{0xff};

/// AddressSanitizer reports any access to this many bytes after an allocation.
constexpr std::size_t red_zone_bytes = 4096;

constexpr int max_grid_height = 65535;
constexpr int max_thread_count = 1024;
constexpr std::size_t max_static_shared_bytes = std::size_t{48} * 1024;

std::size_t get_extent_bytes(const MemoryCopy& copy, std::size_t pitch) {
    return (copy.row_count - 1) * pitch + copy.row_bytes;
}

} // namespace

/// Device memory is accessible only while a guard exists; at any other time an access crashes.
class CudaEmulator::MemoryAccessGuard {
public:
    explicit MemoryAccessGuard(const CudaEmulator& device) : device_(device) { set_protection(PROT_READ | PROT_WRITE); }
    MemoryAccessGuard(const MemoryAccessGuard&) = delete;
    MemoryAccessGuard& operator=(const MemoryAccessGuard&) = delete;
    ~MemoryAccessGuard() { set_protection(PROT_NONE); }

private:
    void set_protection(int protection) const {
        for (const auto& [start, byte_count] : device_.allocations_) {
            mprotect(const_cast<char*>(start), byte_count, protection);
        }
    }

    const CudaEmulator& device_;
};

class CudaEmulator::EmulatedStream final : public Stream {
public:
    explicit EmulatedStream(CudaEmulator& device) : Stream(device.shared_from_this()), emulator_(device) {
        emulator_.streams_.insert(this);
    }

    ~EmulatedStream() override { emulator_.streams_.erase(this); }

    void enqueue_zero(void* memory, std::size_t byte_count) override {
        emulator_.check_allocation_bounds(memory, byte_count);
        enqueue_command([=] { std::memset(memory, 0, byte_count); });
    }

    void enqueue_upload(const MemoryCopy& copy) override {
        emulator_.check_allocation_bounds(copy.destination, get_extent_bytes(copy, copy.destination_pitch));
        const auto* source = static_cast<const std::byte*>(copy.source);
        enqueue_command([staged_copy = MemoryCopy(copy),
                         staged = std::vector(source, source + get_extent_bytes(copy, copy.source_pitch))] mutable {
            staged_copy.source = staged.data();
            staged_copy.copy_rows();
        });
    }

    void enqueue_download(const MemoryCopy& copy) override {
        emulator_.check_allocation_bounds(copy.source, get_extent_bytes(copy, copy.source_pitch));
        enqueue_command([=] { copy.copy_rows(); });
    }

    void enqueue_kernel(const KernelLaunch& launch) override {
        if (launch.grid_size.x < 1 || launch.grid_size.y < 1 || launch.grid_size.y > max_grid_height ||
            launch.block_size.get_thread_count() > max_thread_count ||
            launch.static_shared_bytes > max_static_shared_bytes ||
            launch.static_shared_bytes + launch.dynamic_shared_bytes > emulator_.get_limits().max_block_shared_bytes) {
            throw std::logic_error(std::string("CUDA would reject the grid, block or shared memory size of ") +
                                   launch.name);
        }
        enqueue_command([this, staged_launch = KernelLaunch(launch),
                         arguments = std::vector(std::from_range, launch.arguments)] mutable {
            staged_launch.arguments = arguments;
            emulator_.run_kernel(staged_launch);
        });
    }

    std::unique_ptr<Event> record_event() override {
        return std::make_unique<EmulatedEvent>(*this, completed_count_ + commands_.size());
    }

    void synchronize() override { EmulatedEvent(*this, completed_count_ + commands_.size()).wait(); }

    /// Runs commands until `target_count` have completed or none is left.
    void run_commands(std::size_t target_count) {
        if (commands_.empty()) {
            return;
        }
        const MemoryAccessGuard guard(emulator_);
        for (; completed_count_ < target_count && !commands_.empty(); ++completed_count_) {
            commands_.front()();
            commands_.pop_front();
        }
    }

    void discard_commands() { commands_.clear(); }

private:
    class EmulatedEvent final : public Event {
    public:
        EmulatedEvent(EmulatedStream& stream, std::size_t command_count)
            : stream_(stream), command_count_(command_count) {}

        void wait() override {
            stream_.emulator_.throw_if_failed();
            stream_.run_commands(command_count_);
        }

    private:
        EmulatedStream& stream_;
        std::size_t command_count_;
    };

    void enqueue_command(std::function<void()> command) {
        emulator_.throw_if_failed();
        commands_.push_back(std::move(command));
    }

    CudaEmulator& emulator_;
    std::deque<std::function<void()>> commands_;
    std::size_t completed_count_ = 0;
};

std::size_t CudaEmulator::get_free_bytes() const {
    std::size_t free_bytes = capacity_bytes_;
    for (const auto& [start, byte_count] : allocations_) {
        free_bytes -= byte_count;
    }
    return free_bytes;
}

void* CudaEmulator::allocate_memory(std::size_t byte_count) {
    throw_if_failed();
    if (byte_count > get_free_bytes()) {
        throw std::bad_alloc();
    }
    auto* memory = static_cast<char*>(
        mmap(nullptr, byte_count + red_zone_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::memset(memory, std::to_integer<int>(poison_byte), byte_count);
    ASAN_POISON_MEMORY_REGION(memory + byte_count, red_zone_bytes);
    mprotect(memory, byte_count, PROT_NONE);
    allocations_[memory] = byte_count;
    return memory;
}

void CudaEmulator::release_memory(void* memory) noexcept {
    for (EmulatedStream* stream : streams_) {
        if (has_failed_) {
            stream->discard_commands();
        }
        stream->run_commands(SIZE_MAX);
    }
    const std::size_t byte_count = allocations_.extract(static_cast<char*>(memory)).mapped();
    ASAN_UNPOISON_MEMORY_REGION(memory, byte_count + red_zone_bytes);
    munmap(memory, byte_count + red_zone_bytes);
}

std::shared_ptr<Stream> CudaEmulator::create_stream() {
    throw_if_failed();
    return std::make_shared<EmulatedStream>(*this);
}

void CudaEmulator::run_kernel(const KernelLaunch& launch) {
    const GridSize grid = launch.grid_size;
    std::vector<int> block_order(static_cast<std::size_t>(grid.x) * grid.y - skipped_block_count_);
    std::vector<int> thread_order(launch.block_size.get_thread_count());
    std::ranges::iota(block_order, skipped_block_count_);
    std::ranges::iota(thread_order, 0);
    std::ranges::shuffle(block_order, shuffle_random_);

    std::vector<std::byte> static_shared(launch.static_shared_bytes);
    std::vector<std::byte> dynamic_shared(launch.dynamic_shared_bytes);
    for (const int block : block_order) {
        std::ranges::fill(static_shared, poison_byte);
        std::ranges::fill(dynamic_shared, poison_byte);
        std::ranges::shuffle(thread_order, shuffle_random_);
        launch.run_block(launch.arguments.data(), {{block % grid.x, block / grid.x}, grid, dynamic_shared.data()},
                         thread_order, static_shared.data());
    }
}

void CudaEmulator::throw_if_failed() const {
    if (has_failed_) {
        throw DeviceError("the CUDA emulator has an injected failure");
    }
}

void CudaEmulator::check_allocation_bounds(const void* memory, std::size_t byte_count) const {
    const auto* start = static_cast<const char*>(memory);
    const auto next = allocations_.upper_bound(start);
    if (next == allocations_.begin() || start + byte_count > std::prev(next)->first + std::prev(next)->second) {
        throw std::logic_error("a copy extends outside its device allocation");
    }
}

} // namespace motes::testing
