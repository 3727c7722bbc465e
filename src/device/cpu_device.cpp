#include "base/format.hpp"
#include "device/stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

namespace motes {
namespace {

/// Waking another thread costs more than this many blocks do.
constexpr int blocks_per_task = 16;

class CompletedEvent final : public Event {
    void wait() override {}
};

class CpuStream final : public Stream {
public:
    using Stream::Stream;

    void enqueue_zero(void* memory, std::size_t byte_count) override {
        get_cpu_config().parallel_for(static_cast<int>(divide_up(byte_count, huge_page_bytes)), [&](int page) {
            const std::size_t offset = static_cast<std::size_t>(page) * huge_page_bytes;
            std::memset(static_cast<char*>(memory) + offset, 0, std::min(huge_page_bytes, byte_count - offset));
        });
    }

    void enqueue_upload(const MemoryCopy& copy) override { copy.copy_rows(); }
    void enqueue_download(const MemoryCopy& copy) override { copy.copy_rows(); }

    void enqueue_kernel(const KernelLaunch& launch) override {
        std::vector<int> thread_order(launch.block_size.get_thread_count());
        std::ranges::iota(thread_order, 0);
        const GridSize grid = launch.grid_size;
        get_cpu_config().parallel_for(divide_up(grid.x * grid.y, blocks_per_task), [&](int task) {
            std::vector<std::byte> static_shared(launch.static_shared_bytes);
            std::vector<std::byte> dynamic_shared(launch.dynamic_shared_bytes);
            const int end_block = std::min((task + 1) * blocks_per_task, grid.x * grid.y);
            for (int block = task * blocks_per_task; block < end_block; ++block) {
                launch.run_block(launch.arguments.data(),
                                 {{block % grid.x, block / grid.x}, grid, dynamic_shared.data()}, thread_order,
                                 static_shared.data());
            }
        });
    }

    std::unique_ptr<Event> record_event() override { return std::make_unique<CompletedEvent>(); }
    void synchronize() override {}
};

class CpuDevice final : public Device {
public:
    using Device::Device;

    bool is_cpu() const override { return true; }

    std::string get_description() const override {
        const auto [thread_count, isa] = get_cpu_config();
        return format_text("CPU, {}, {} thread{}", get_isa_name(isa), thread_count, thread_count == 1 ? "" : "s");
    }

    std::size_t get_free_bytes() const override { return get_available_memory_bytes(); }
    void* allocate_memory(std::size_t byte_count) override { return allocate_aligned(byte_count); }
    void release_memory(void* memory) noexcept override { std::free(memory); }
    std::shared_ptr<Stream> create_stream() override { return std::make_shared<CpuStream>(shared_from_this()); }
};

} // namespace

std::shared_ptr<Device> create_cpu_device(CpuConfig cpu_config) {
    return std::make_shared<CpuDevice>(cpu_config);
}

} // namespace motes
