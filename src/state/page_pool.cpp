#include "state/page_pool.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace motes {

PagePool::Page PagePool::acquire_page() {
    const std::scoped_lock lock(mutex_);
    if (free_pages_.empty()) {
        return allocate_page();
    }
    Page page = std::move(free_pages_.back());
    free_pages_.pop_back();
    return page;
}

void PagePool::release_page(Page page) {
    if (const std::scoped_lock lock(mutex_); free_pages_.size() < max_free_count_) {
        free_pages_.push_back(std::move(page));
    }
}

void PagePool::reserve_pages(std::size_t max_free_bytes, std::size_t incoming_bytes) {
    preallocation_task_ = {};
    const std::scoped_lock lock(mutex_);
    max_free_count_ = max_free_bytes / page_bytes;
    while (free_pages_.size() > max_free_count_) {
        free_pages_.pop_back();
    }
    free_pages_.reserve(max_free_count_);
    if (const std::size_t missing_count =
            max_free_count_ - std::min(max_free_count_, free_pages_.size() + incoming_bytes / page_bytes);
        missing_count > 0) {
        preallocation_task_ = std::async(std::launch::async, [this, missing_count] {
            for (std::size_t index = 0; index < missing_count; ++index) {
                Page page = allocate_page();
                std::memset(page.get(), 0, page_bytes);
                release_page(std::move(page));
            }
        });
    }
}

PagePool::Page PagePool::allocate_page() {
    return {static_cast<std::byte*>(allocate_aligned(page_bytes)), std::free};
}

} // namespace motes
