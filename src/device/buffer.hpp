#pragma once

#include "device/stream.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace motes {

/// An array in device memory, initially zero. Its operations are ordered by its stream, which must outlive it.
template <class T> class Buffer {
public:
    Buffer() = default;

    Buffer(Stream& stream, std::size_t size)
        : values_(static_cast<T*>(stream.get_device().allocate_memory(size * sizeof(T))), Deleter{&stream}),
          size_(size) {
        fill_zero();
    }

    Buffer(Stream& stream, std::span<const T> values) : Buffer(stream, values.size()) { upload(values); }

    /// The host may dereference this pointer only if the device is the CPU.
    T* data() const { return values_.get(); }
    std::size_t size() const { return size_; }

    void fill_zero() { get_stream().enqueue_zero(data(), size_ * sizeof(T)); }

    /// `source` may be reused as soon as this returns.
    void upload(std::span<const T> source, std::size_t offset = 0) {
        if (!source.empty()) {
            get_stream().enqueue_upload({data() + offset, source.data(), source.size_bytes()});
        }
    }

    /// `destination` is valid after a later event or `Stream::synchronize`.
    void enqueue_download(std::span<T> destination, std::size_t offset = 0) const {
        if (!destination.empty()) {
            get_stream().enqueue_download({destination.data(), data() + offset, destination.size_bytes()});
        }
    }

    /// Waits for the stream.
    void download(std::span<T> destination, std::size_t offset = 0) const {
        enqueue_download(destination, offset);
        get_stream().synchronize();
    }

    /// Waits for the stream.
    std::vector<T> download_range(std::size_t offset, std::size_t count) const {
        std::vector<T> values(count);
        download(values, offset);
        return values;
    }

private:
    struct Deleter {
        Stream* stream;
        void operator()(T* memory) const { stream->get_device().release_memory(memory); }
    };

    Stream& get_stream() const { return *values_.get_deleter().stream; }

    std::unique_ptr<T, Deleter> values_;
    std::size_t size_ = 0;
};

/// Reallocates `buffer`, and discards its contents, if it has fewer than `size` elements.
template <class T> void reserve_buffer(Stream& stream, Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() < size) {
        buffer = Buffer<T>(stream, size);
    }
}

/// Pinned host memory, for data that is downloaded on every frame.
template <class T> class PinnedBuffer {
public:
    /// Discards the previous contents.
    std::span<T> resize_uninitialized(Device& device, std::size_t size) {
        if (size > capacity_) {
            memory_ = device.allocate_pinned(size * sizeof(T));
            capacity_ = size;
        }
        return {static_cast<T*>(memory_.get()), size};
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t capacity_ = 0;
};

} // namespace motes
