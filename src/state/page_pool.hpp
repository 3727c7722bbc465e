#pragma once

#include "device/cpu.hpp"

#include <cstddef>
#include <future>
#include <memory>
#include <mutex>
#include <vector>

namespace motes {

/// A pool of huge pages that are reused and preallocated in the background. The first touch of a page can cost ten
/// times as much as filling it, which would stall every keyframe.
class PagePool {
public:
    static constexpr std::size_t page_bytes = huge_page_bytes;

    using Page = std::unique_ptr<std::byte, void (*)(void*)>;

    // Both functions are thread-safe.
    Page acquire_page();
    void release_page(Page page);

    /// Limits the free list to `max_free_bytes`, and preallocates the pages that `incoming_bytes` of pending releases
    /// will not supply.
    void reserve_pages(std::size_t max_free_bytes, std::size_t incoming_bytes);

private:
    static Page allocate_page();

    std::mutex mutex_;
    std::vector<Page> free_pages_;
    std::size_t max_free_count_ = 0;
    std::future<void> preallocation_task_;
};

} // namespace motes
