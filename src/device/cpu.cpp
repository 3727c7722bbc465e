#include "device/cpu.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <new>
#include <omp.h>
#include <optional>
#include <string>
#include <sys/mman.h>

namespace motes {
namespace {

// Idle OpenMP threads would otherwise spin on the cores that drawing and ffmpeg need. The runtime is
// linked statically so that this runs before it reads the environment.
[[gnu::constructor(101)]] void configure_openmp_wait_policy() {
    setenv("OMP_WAIT_POLICY", "passive", 0);
    setenv("GOMP_SPINCOUNT", "3000", 0);
}

/// Returns the number after the token `label` in a procfs or sysfs file, or its first number if `label` is empty.
std::optional<std::size_t> read_kernel_value(const std::string& path, std::string_view label = {}) {
    std::ifstream file(path);
    for (std::string token; token != label && file >> token;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

} // namespace

std::string_view get_isa_name(Isa isa) {
    constexpr std::array<std::string_view, 3> names{"baseline", "AVX2", "AVX-512"};
    return names.at(static_cast<std::size_t>(isa));
}

std::vector<Isa> get_supported_isas() {
    std::vector<Isa> isas{Isa::baseline};
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v3")) {
        isas.push_back(Isa::avx2);
    }
    if (__builtin_cpu_supports("x86-64-v4")) {
        isas.push_back(Isa::avx512);
    }
#endif
    return isas;
}

int get_available_thread_count() {
    return omp_get_num_procs();
}

std::size_t get_available_memory_bytes() {
    constexpr std::size_t unknown = std::numeric_limits<std::size_t>::max();
    const auto kibibytes = read_kernel_value("/proc/meminfo", "MemAvailable:");
    // In a container, /proc/meminfo describes the host.
    const std::size_t limit_bytes = read_kernel_value("/sys/fs/cgroup/memory.max").value_or(unknown);
    const std::size_t used_bytes = read_kernel_value("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
    return std::min(kibibytes ? *kibibytes * 1024 : unknown, limit_bytes - std::min(used_bytes, limit_bytes));
}

void* allocate_aligned(std::size_t byte_count) {
    constexpr std::size_t cache_line_bytes = 64;
    // A pass accesses many planes at once, which overflows the TLB unless pages are huge.
    const bool uses_huge_pages = byte_count >= huge_page_bytes;
    void* memory = nullptr;
    if (posix_memalign(&memory, uses_huge_pages ? huge_page_bytes : cache_line_bytes, byte_count) != 0) {
        throw std::bad_alloc();
    }
    if (uses_huge_pages) {
        madvise(memory, byte_count, MADV_HUGEPAGE);
    }
    return memory;
}

void CpuConfig::parallel_for(int count, const std::function<void(int)>& body) const {
#pragma omp parallel for num_threads(thread_count) schedule(guided) if (count > 1)
    for (int index = 0; index < count; ++index) {
        body(index);
    }
}

} // namespace motes
