#include "engines/cyclone/particle_system.hpp"

#include "base/format.hpp"

namespace motes::cyclone {
namespace {

/// Returns `count` vectors as rows of one chunk each, and a row for the remainder.
std::array<PitchedGrid, 2> split_into_rows(Vec3* vectors, std::size_t count) {
    constexpr std::size_t width = ParticleView::chunk_size;
    return {{{vectors, width, count / width, width}, {vectors + count / width * width, count % width, 1, width}}};
}

} // namespace

Field ParticleSystem::make_field(const std::string& name, Vec3Arrays vectors, float xz_limit, double limit) {
    const auto read_chunks = [=, this](const ChunkSink& sink) {
        for (int first_id = 0; first_id < count; first_id += batch_size) {
            const int size = min(count - first_id, batch_size);
            for_each_particle(PackVectors{vectors, packed.data(), first_id}, first_id, size);
            download_grids(*stream, split_into_rows(packed.data(), size), sink);
        }
    };
    const auto write_chunks = [=, this](const FieldShape& /*shape*/, const ChunkSource& source) {
        invalid_count.fill_zero();
        for (int first_id = 0; first_id < count; first_id += batch_size) {
            const int size = min(count - first_id, batch_size);
            upload_grids(*stream, split_into_rows(packed.data(), size), source);
            const UnpackVectors unpack{vectors, packed.data(), first_id, xz_limit, invalid_count.data()};
            for_each_particle(unpack, first_id, size);
        }
        if (const int total = invalid_count.download_range(0, 1).front(); total > 0) {
            reject_field(name, format_text("has x or z outside -{0} to {0} in {1} of its rows", xz_limit, total));
        }
    };
    const FieldLayout layout = make_layout<float>(name, {static_cast<std::size_t>(count), 3});
    return {layout, {.is_dumped = true, .min = -limit, .max = limit}, read_chunks, write_chunks};
}

} // namespace motes::cyclone
