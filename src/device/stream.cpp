#include "device/stream.hpp"

#include <cstring>

namespace motes {

void MemoryCopy::copy_rows() const {
    for (std::size_t row = 0; row < row_count; ++row) {
        std::memcpy(static_cast<std::byte*>(destination) + row * destination_pitch,
                    static_cast<const std::byte*>(source) + row * source_pitch, row_bytes);
    }
}

std::byte* Stream::get_staging_buffer(int index) {
    if (staging_memory_ == nullptr) {
        staging_memory_ = device_->allocate_pinned(2 * staging_bytes);
    }
    return static_cast<std::byte*>(staging_memory_.get()) + index * staging_bytes;
}

} // namespace motes
