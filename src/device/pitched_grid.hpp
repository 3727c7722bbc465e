#pragma once

#include "device/stream.hpp"

#include <functional>
#include <span>

namespace motes {

/// Receives a sequence of bytes as consecutive chunks, each a whole number of elements.
using ChunkSink = std::function<void(std::span<const std::byte> chunk)>;

/// Fills each chunk with the next bytes of a sequence.
using ChunkSource = std::function<void(std::span<std::byte> chunk)>;

/// Rows in device memory, with padding between them.
struct PitchedGrid {
    std::byte* data;
    std::size_t row_bytes; ///< At most `Stream::staging_bytes`.
    std::size_t row_count;
    std::size_t pitch_bytes;

    /// `width` and `pitch` are in elements.
    template <class T>
    PitchedGrid(T* first_row, std::size_t width, std::size_t height, std::size_t pitch)
        : data(reinterpret_cast<std::byte*>(first_row)), row_bytes(width * sizeof(T)), row_count(height),
          pitch_bytes(pitch * sizeof(T)) {}
};

/// Sends the rows of `grids` to `sink` in order, without their padding, in chunks of whole rows. The next chunk is
/// copied while `sink` runs, so `sink` must not call this function for the same stream.
void download_grids(Stream& stream, std::span<const PitchedGrid> grids, const ChunkSink& sink);

/// Fills the rows of `grids` from `source` in order, in chunks of whole rows. The padding is unchanged.
void upload_grids(Stream& stream, std::span<const PitchedGrid> grids, const ChunkSource& source);

} // namespace motes
