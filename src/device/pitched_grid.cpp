#include "device/pitched_grid.hpp"

#include <algorithm>
#include <vector>

namespace motes {
namespace {

/// Calls `function` with consecutive parts of `grids`, each of at most `max_bytes` or one row.
void for_each_part(std::span<const PitchedGrid> grids, std::size_t max_bytes, const auto& function) {
    for (const PitchedGrid& grid : grids) {
        for (std::size_t row = 0; row < grid.row_count && grid.row_bytes > 0;) {
            const std::size_t row_count = std::clamp<std::size_t>(max_bytes / grid.row_bytes, 1, grid.row_count - row);
            function(PitchedGrid(grid.data + row * grid.pitch_bytes, grid.row_bytes, row_count, grid.pitch_bytes));
            row += row_count;
        }
    }
}

} // namespace

void download_grids(Stream& stream, std::span<const PitchedGrid> grids, const ChunkSink& sink) {
    if (stream.get_device().is_cpu()) {
        for_each_part(grids, 0, [&](const PitchedGrid& row) { sink({row.data, row.row_bytes}); });
        return;
    }
    int buffer_index = 0;
    std::size_t enqueued_bytes = 0;
    std::span<const std::byte> pending_chunk;
    std::unique_ptr<Event> pending_event;
    const auto swap_buffers = [&] {
        std::unique_ptr<Event> event = stream.record_event();
        if (!pending_chunk.empty()) {
            pending_event->wait();
            sink(pending_chunk);
        }
        pending_event = std::move(event);
        pending_chunk = {stream.get_staging_buffer(buffer_index), std::exchange(enqueued_bytes, 0)};
        buffer_index = 1 - buffer_index;
    };
    for_each_part(grids, Stream::staging_bytes, [&](const PitchedGrid& part) {
        const std::size_t byte_count = part.row_bytes * part.row_count;
        if (enqueued_bytes + byte_count > Stream::staging_bytes) {
            swap_buffers();
        }
        stream.enqueue_download({stream.get_staging_buffer(buffer_index) + enqueued_bytes, part.data, part.row_bytes,
                                 part.row_count, part.row_bytes, part.pitch_bytes});
        enqueued_bytes += byte_count;
    });
    swap_buffers();
    swap_buffers();
}

void upload_grids(Stream& stream, std::span<const PitchedGrid> grids, const ChunkSource& source) {
    if (stream.get_device().is_cpu()) {
        for_each_part(grids, 0, [&](const PitchedGrid& row) { source({row.data, row.row_bytes}); });
        return;
    }
    std::vector<std::byte> chunk;
    for_each_part(grids, Stream::staging_bytes, [&](const PitchedGrid& part) {
        chunk.resize(part.row_bytes * part.row_count);
        source(chunk);
        stream.enqueue_upload(
            {part.data, chunk.data(), part.row_bytes, part.row_count, part.pitch_bytes, part.row_bytes});
    });
}

} // namespace motes
