#pragma once

#include "base/files.hpp"
#include "state/page_pool.hpp"

#include <cstddef>
#include <memory>
#include <shared_mutex>
#include <span>
#include <vector>

namespace motes {

/// A growable sequence of bytes. All-zero blocks use no storage, and blocks beyond `memory_limit` bytes are stored in
/// an unlinked file in the cache directory.
class PagedBytes {
public:
    explicit PagedBytes(std::size_t memory_limit, std::shared_ptr<PagePool> pool = std::make_shared<PagePool>())
        : memory_limit_(memory_limit / block_bytes * block_bytes), pool_(std::move(pool)) {}
    PagedBytes(const PagedBytes&) = delete;
    PagedBytes& operator=(const PagedBytes&) = delete;
    ~PagedBytes();

    void append_chunk(std::span<const std::byte> chunk);

    /// Moves all blocks to disk; other threads may read concurrently. On a write error, throws and keeps the blocks in
    /// memory.
    void move_to_disk();

    void read_at(std::size_t offset, std::span<std::byte> destination) const;

    std::size_t get_total_bytes() const { return total_bytes_; }
    std::size_t get_memory_bytes() const;
    std::size_t get_disk_bytes() const;

    static constexpr std::size_t block_bytes = PagePool::page_bytes;

private:
    enum class Storage : std::uint8_t { zero, memory, disk };

    struct Block {
        Storage storage = Storage::zero;
        PagePool::Page memory{nullptr, nullptr}; ///< Null for block 0, which is in `first_block_`.
    };

    void append_to_block(std::span<const std::byte> part);
    std::span<const std::byte> get_block_memory(std::size_t index) const;
    void release_blocks();

    mutable std::shared_mutex mutex_;
    std::size_t memory_limit_;
    std::shared_ptr<PagePool> pool_;
    std::size_t total_bytes_ = 0;
    std::size_t pooled_block_count_ = 0;
    std::vector<Block> blocks_;
    std::vector<std::byte> first_block_; ///< Grows on demand, so that a small state needs no huge page.
    std::unique_ptr<TemporaryFile> file_;
};

} // namespace motes
