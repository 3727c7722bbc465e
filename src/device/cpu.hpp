#pragma once

#include "kernels/simd/dispatch.hpp"

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace motes {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

std::string_view get_isa_name(Isa isa);

/// Returns the instruction sets that this processor supports, from narrowest to widest.
std::vector<Isa> get_supported_isas();

/// Returns the number of cores that this process may use.
int get_available_thread_count();

/// Returns how much main memory this process can still allocate.
std::size_t get_available_memory_bytes();

/// Aligns to a cache line, or to a huge page for at least that size. Free with std::free. Throws std::bad_alloc.
void* allocate_aligned(std::size_t byte_count);

struct CpuConfig {
    int thread_count = get_available_thread_count();
    Isa isa = get_supported_isas().back();

    /// Calls `body` with each index from 0 to `count` - 1, in any order. `body` must not throw.
    void parallel_for(int count, const std::function<void(int)>& body) const;
};

} // namespace motes
