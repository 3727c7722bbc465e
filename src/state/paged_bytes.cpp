#include "state/paged_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace motes {

PagedBytes::~PagedBytes() {
    release_blocks();
}

void PagedBytes::release_blocks() {
    first_block_ = std::vector<std::byte>();
    pooled_block_count_ = 0;
    for (Block& block : blocks_) {
        block.storage = block.storage == Storage::memory ? Storage::disk : block.storage;
        if (block.memory != nullptr) {
            pool_->release_page(std::move(block.memory));
        }
    }
}

std::span<const std::byte> PagedBytes::get_block_memory(std::size_t index) const {
    return {index == 0 ? first_block_.data() : blocks_[index].memory.get(),
            std::min(block_bytes, total_bytes_ - index * block_bytes)};
}

void PagedBytes::move_to_disk() {
    if (get_memory_bytes() == 0) {
        return;
    }
    if (const std::unique_lock lock(mutex_); file_ == nullptr) {
        file_ = std::make_unique<TemporaryFile>();
    }
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        if (const std::shared_lock lock(mutex_); blocks_[index].storage == Storage::memory) {
            file_->write_at(index * block_bytes, get_block_memory(index));
        }
    }
    const std::unique_lock lock(mutex_);
    release_blocks();
}

void PagedBytes::append_chunk(std::span<const std::byte> chunk) {
    while (!chunk.empty()) {
        const std::span part = chunk.first(std::min(chunk.size(), block_bytes - total_bytes_ % block_bytes));
        append_to_block(part);
        total_bytes_ += part.size();
        chunk = chunk.subspan(part.size());
    }
}

void PagedBytes::append_to_block(std::span<const std::byte> part) {
    const std::size_t offset = total_bytes_ % block_bytes;
    Block& block = offset == 0 ? blocks_.emplace_back() : blocks_.back();
    if (block.storage == Storage::zero) {
        if (part.front() == std::byte{0} && std::memcmp(part.data(), part.data() + 1, part.size() - 1) == 0) {
            return;
        }
        if (get_memory_bytes() + block_bytes > memory_limit_) {
            file_ = file_ == nullptr ? std::make_unique<TemporaryFile>() : std::move(file_);
            block.storage = Storage::disk;
        } else if (blocks_.size() == 1) {
            first_block_.resize(offset);
            block.storage = Storage::memory;
        } else {
            block = {Storage::memory, pool_->acquire_page()};
            ++pooled_block_count_;
            std::memset(block.memory.get(), 0, offset);
        }
    }
    if (block.storage == Storage::disk) {
        file_->write_at(total_bytes_, part);
    } else if (blocks_.size() == 1) {
        first_block_.reserve(std::min(block_bytes, std::bit_ceil(offset + part.size())));
        first_block_.append_range(part);
    } else {
        std::memcpy(block.memory.get() + offset, part.data(), part.size());
    }
}

void PagedBytes::read_at(std::size_t offset, std::span<std::byte> destination) const {
    const std::shared_lock lock(mutex_);
    while (!destination.empty()) {
        const std::size_t block_offset = offset % block_bytes;
        const std::span part = destination.first(std::min(destination.size(), block_bytes - block_offset));
        switch (blocks_[offset / block_bytes].storage) {
        case Storage::zero: std::memset(part.data(), 0, part.size()); break;
        case Storage::memory:
            std::memcpy(part.data(), &get_block_memory(offset / block_bytes)[block_offset], part.size());
            break;
        case Storage::disk: file_->read_at(offset, part); break;
        }
        offset += part.size();
        destination = destination.subspan(part.size());
    }
}

std::size_t PagedBytes::get_memory_bytes() const {
    const std::shared_lock lock(mutex_);
    return first_block_.capacity() + pooled_block_count_ * block_bytes;
}

std::size_t PagedBytes::get_disk_bytes() const {
    const std::shared_lock lock(mutex_);
    return std::min(total_bytes_, std::ranges::count(blocks_, Storage::disk, &Block::storage) * block_bytes);
}

} // namespace motes
